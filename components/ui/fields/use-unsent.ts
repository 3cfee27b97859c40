import { useState } from 'react'
import { create } from 'zustand'

const useKept = create<Record<string, unknown>>(() => ({}))

/**
 * Like `useState`, for a dialog's fields: the value outlives the dialog, so that Esc loses nothing. It may hold a secret, so
 * it stays in this page's memory. Setting undefined goes back to `initial`.
 */
export function useUnsent<Value>(key: string, initial: Value): [Value, (value: Value | undefined) => void]
export function useUnsent(key: string, initial: unknown): [unknown, (value: unknown) => void] {
  const [first] = useState(initial)
  return [useKept((kept) => kept[key]) ?? first, (value) => useKept.setState({ [key]: value })]
}

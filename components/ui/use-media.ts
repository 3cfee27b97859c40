import { useState, useSyncExternalStore } from 'react'
import { create } from 'zustand'

const useHolds = create(() => 0)

/** Keeps every `useMedia` as it is until the result is called. Another layout would close a dialog, and lose what is typed in it. */
export function holdLayout(): () => void {
  useHolds.setState((holds) => holds + 1)
  return () => useHolds.setState((holds) => holds - 1)
}

export function useMedia(query: string): boolean {
  const matches = useSyncExternalStore(
    (changed) => {
      const list = matchMedia(query)
      list.addEventListener('change', changed)
      return () => list.removeEventListener('change', changed)
    },
    () => matchMedia(query).matches,
    () => false,
  )
  const [shown, setShown] = useState(matches)
  const isDue = useHolds((holds) => holds === 0 && shown !== matches)
  if (isDue) setShown(matches)
  return shown
}

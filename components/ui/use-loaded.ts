import { useEffect, useEffectEvent, useState } from 'react'
import { messageOf } from '@/lib/base/input-error'

interface Loaded<Data> {
  data?: Data
  error?: string
}

/** Loads again whenever `key` changes, after `delayMs` of quiet. A null key loads nothing. */
export function useLoaded<Data>(key: string | null, load: () => Promise<Data>, delayMs = 0): Loaded<Data> {
  const [state, setState] = useState<Loaded<Data> & { key?: string }>({})
  const start = useEffectEvent(load)
  useEffect(() => {
    if (key === null) return
    let current = true
    const settle = (result: Loaded<Data>) => current && setState({ key, ...result })
    const timer = setTimeout(() => {
      start().then(
        (data) => settle({ data }),
        (error: unknown) => settle({ error: messageOf(error) }),
      )
    }, delayMs)
    return () => {
      current = false
      clearTimeout(timer)
    }
  }, [key, delayMs])
  return state.key === key ? state : {}
}

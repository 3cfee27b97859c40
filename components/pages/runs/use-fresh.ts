import { useEffect, useEffectEvent, useState } from 'react'
import { create } from 'zustand'
import { api } from '@/components/api/client'
import { messageOf } from '@/lib/base/input-error'

const POLL_MS = 1500
/** After a load, the next waits this many times as long, so that a stream of new runs does not keep the server busy. */
const REST_FACTOR = 4

const useVersion = create<{ version?: number; error?: string }>(() => ({}))

export const checkForChanges = (): Promise<void> =>
  api<{ version: number }>('runs/version').then(
    ({ version }) => useVersion.setState({ version, error: undefined }),
    (error: unknown) => useVersion.setState({ error: messageOf(error) }),
  )

/** Polls the version of the run list. Returns the error message while polling fails. */
export function useWatch(): string | undefined {
  useEffect(() => {
    const timer = setInterval(() => void (document.hidden || checkForChanges()), POLL_MS)
    return () => clearInterval(timer)
  }, [])
  return useVersion((state) => state.error)
}

export interface Fresh<Data> {
  data?: Data
  error?: string
  /** `data` is still that of an earlier path. */
  stale: boolean
}

/** Loads a path, and again when the answer is no longer current. `seen` is the version known when it was asked for. */
export function useFresh<Data>(
  path: string,
  isCurrent: (data: Data, version: number, seen?: number) => boolean,
): Fresh<Data> {
  const [state, setState] = useState<{ path?: string; data?: Data; error?: string }>({})
  const stillHolds = useEffectEvent(isCurrent)
  useEffect(() => {
    const controller = new AbortController()
    const { signal } = controller
    let last: { data?: Data; seen?: number } = {}
    let restUntil = Infinity
    async function load() {
      restUntil = Infinity
      const [start, seen] = [performance.now(), useVersion.getState().version]
      const { data, error } = await api<Data>(path, { signal }).then(
        (data) => ({ data, error: undefined }),
        (error: unknown) => ({ data: undefined, error: messageOf(error) }),
      )
      if (signal.aborted) return
      last = { data, seen }
      restUntil = performance.now() + (performance.now() - start) * REST_FACTOR
      setState((old) => ({ path, data: data ?? (old.path === path ? old.data : undefined), error }))
    }
    void load()
    const unsubscribe = useVersion.subscribe(({ version = 0, error }) => {
      if (error !== undefined || performance.now() < restUntil) return
      if (!last.data || !stillHolds(last.data, version, last.seen)) void load()
    })
    return () => {
      controller.abort()
      unsubscribe()
    }
  }, [path])
  const stale = state.path !== path
  return { data: state.data, error: stale ? undefined : state.error, stale }
}

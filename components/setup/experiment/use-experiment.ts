import { useEffect, useRef, useState } from 'react'
import { api, ApiError } from '@/components/api/client'
import { messageOf } from '@/lib/base/input-error'
import type { Experiment } from '@/lib/experiments/experiment'

const POLL_MS = 300
const RETRY_MS = 2000

/** A stored experiment, growing while it runs. `refresh` follows it again after a resume. */
export function useExperiment<Spec, Result>(id: string | null) {
  const [state, setState] = useState<{ id?: string; experiment?: Experiment<Spec, Result>; error?: string }>({})
  const again = useRef<() => void>(undefined)
  useEffect(() => {
    if (id === null) return
    const controller = new AbortController()
    const { signal } = controller
    let timer: ReturnType<typeof setTimeout>
    const poll = async (known?: Experiment<Spec, Result>) => {
      try {
        const from = known ? `?from=${known.trials.length}` : ''
        const fresh = await api<Experiment<Spec, Result>>(`experiments/${encodeURIComponent(id)}${from}`, { signal })
        const trials = known && fresh.trials.length === 0 ? known.trials : [...(known?.trials ?? []), ...fresh.trials]
        const experiment = { ...known, ...fresh, trials }
        if (signal.aborted) return
        setState({ id, experiment })
        if (!experiment.stop) timer = setTimeout(() => void poll(experiment), POLL_MS)
      } catch (error) {
        if (signal.aborted) return
        setState({ id, experiment: known, error: messageOf(error) })
        if (error instanceof ApiError && error.status === 0) timer = setTimeout(() => void poll(known), RETRY_MS)
      }
    }
    again.current = () => void poll()
    void poll()
    return () => {
      controller.abort()
      clearTimeout(timer)
    }
  }, [id])
  const { experiment, error } = state.id === id ? state : { experiment: undefined, error: undefined }
  return { experiment, error, refresh: () => again.current?.() }
}

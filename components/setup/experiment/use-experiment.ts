import { skipToken, useQuery } from '@tanstack/react-query'
import { ApiError, call, type Output } from '@/components/api/call'
import { queryClient } from '@/components/api/queries'
import type { Experiment } from '@/lib/experiments/experiment'

const POLL_MS = 300
const RETRY_MS = 2000

type Stored = Output<'GET /api/experiments/{id}'>
type Followed<Data> = { experiment?: Data; error?: string; refresh: () => void }

/** A stored experiment, growing while it runs. `refresh` follows it again after a resume or a change. */
export function useExperiment<Spec, Result>(id: string | null): Followed<Experiment<Spec, Result>>
export function useExperiment(id: string | null): Followed<Stored> {
  const queryKey = ['GET /api/experiments/{id}', id]
  async function load(id: string, signal: AbortSignal): Promise<Stored> {
    const last = queryClient.getQueryData<Stored>(queryKey)
    // A stopped experiment's set-up may have changed since, so it is loaded whole.
    const known = last?.stop ? undefined : last
    const query = { from: known?.trials.length }
    const fresh = await call('GET /api/experiments/{id}', { params: { id }, query }, signal)
    const trials = known && fresh.trials.length === 0 ? known.trials : [...(known?.trials ?? []), ...fresh.trials]
    return { ...known, ...fresh, trials }
  }
  const { data, error, refetch } = useQuery(
    {
      queryKey,
      queryFn: id === null ? skipToken : ({ signal }) => load(id, signal),
      refetchInterval: ({ state: { data, error } }) =>
        error ? error instanceof ApiError && error.status === 0 && RETRY_MS : !data?.stop && POLL_MS,
    },
    queryClient,
  )
  return { experiment: data, error: error?.message, refresh: () => void refetch() }
}

import { keepPreviousData, queryOptions, useQuery } from '@tanstack/react-query'
import { ApiError, call, type Input, type JsonRoute, type Output } from './call'
import { queryClient, wait } from './queries'

const POLL_MS = 1500
/** After a load, the next waits this many times as long, so that a stream of new runs does not keep the server busy. */
const REST_FACTOR = 4
const WATCHED = 'watched'

type Watched = { isDue: (version: number) => boolean }

const VERSION = queryOptions({
  queryKey: ['GET /api/runs/version'],
  async queryFn({ signal }) {
    const { version } = await call('GET /api/runs/version', {}, signal)
    for (const [queryKey, data] of queryClient.getQueriesData<Watched>({ queryKey: [WATCHED] })) {
      const { error } = queryClient.getQueryState(queryKey) ?? {}
      const isRefused = error instanceof ApiError && error.status === 400
      if (data?.isDue(version) ?? !isRefused) void queryClient.refetchQueries({ queryKey }, { cancelRefetch: false })
    }
    return version
  },
  refetchInterval: POLL_MS,
})

/** Polls one number for changes to the runs, and reloads each watched answer that is out of date. */
export const useRunsVersion = () => useQuery(VERSION, queryClient)

/**
 * A route's answer, kept current while `useRunsVersion` polls. `seen` is the version known when it was asked for. It is
 * `stale` while the data is still that of an earlier input.
 */
export function useWatched<Key extends JsonRoute>(
  key: Key,
  input: Input<Key>,
  isCurrent: (data: Output<Key>, version: number, seen?: number) => boolean,
  debounceMs = 0,
): { data?: Output<Key>; error?: string; stale: boolean } {
  async function queryFn({ signal }: { signal: AbortSignal }) {
    if (debounceMs) await wait(debounceMs)
    const start = performance.now()
    const seen = queryClient.getQueryData(VERSION.queryKey)
    const answer = await call(key, input, signal)
    const restUntil = performance.now() + (performance.now() - start) * REST_FACTOR
    return { answer, isDue: (version: number) => performance.now() >= restUntil && !isCurrent(answer, version, seen) }
  }
  const { data, error, isPending, isPlaceholderData } = useQuery(
    { queryKey: [WATCHED, key, input], queryFn, placeholderData: keepPreviousData, staleTime: Infinity },
    queryClient,
  )
  return { data: data?.answer, error: error?.message, stale: isPending || isPlaceholderData }
}

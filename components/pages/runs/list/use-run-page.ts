import type { RunFilter } from '@/lib/trace/listing/run-filter'
import { useWatched } from '@/components/api/watch-runs'

export const RUNS_PER_PAGE = 50
/** A page that is only scrolled past is not asked for. */
const SCROLL_QUIET_MS = 60

export type ListQuery = RunFilter & { sort?: string }

/** The page of the list that holds the row at `index`. All of its rows share one request. */
export function useRunPage(query: ListQuery, index: number) {
  const offset = index - (index % RUNS_PER_PAGE)
  return useWatched(
    'GET /api/runs',
    { query: { ...query, limit: RUNS_PER_PAGE, offset } },
    ({ runs }, version, seen) => version === seen && runs.every(({ status }) => status !== 'running'),
    offset && SCROLL_QUIET_MS,
  )
}

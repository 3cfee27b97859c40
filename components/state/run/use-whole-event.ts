import { useApi } from '@/components/api/queries'
import type { RunEvent } from '@/lib/trace/events'
import { useRunState } from './run-view'

/** An event of the run on screen, with none of its text clipped. */
export function useWholeEvent(event: RunEvent | undefined): { data?: RunEvent; error?: string } {
  const id = useRunState((state) => state.id)
  return useApi('GET /api/runs/{id}/events/{seq}', id && event ? { params: { id, seq: event.seq } } : null)
}

import { pause } from '../../base/pause'
import { EVENTS_PER_READ, type RunHead } from '../../store/run-store'
import type { Store } from '../../store/store'
import type { RunEvent } from '../../trace/events'

/** A shorter run is as quickly stored whole, and a longer change would hold the database for too long. */
const FEWEST_KEPT = 100
const MOST_CHANGED = 2000

/**
 * Where a grown run first differs from its stored form, not counting its first event, which sums up the rest. Zero if so
 * much differs that it is to be stored whole.
 */
export async function keptEvents(
  store: Store,
  id: string,
  head: RunHead,
  events: readonly RunEvent[],
): Promise<number> {
  const fewest = Math.max(FEWEST_KEPT, events.length - MOST_CHANGED, head.eventCount - MOST_CHANGED)
  if (head.digest === null || Math.min(head.eventCount, events.length) < fewest) return 0
  let kept = 1
  while (kept < head.eventCount) {
    const stored = await store.events(id, kept, EVENTS_PER_READ)
    const differing = stored.findIndex((event) => JSON.stringify(event) !== JSON.stringify(events[event.seq]))
    kept += differing < 0 ? stored.length : differing
    if (differing >= 0 || stored.length === 0) break
    await pause()
  }
  return kept < fewest ? 0 : kept
}

import { LRUCache } from 'lru-cache'
import type { Store } from '../../../store/store'
import type { RunEvent } from '../../../trace/events'

const MOST_RUNS = 8
const KEPT_MS = 600_000

/** The store, with the runs that were last put also in memory. A growing run is compared with its stored form at each step. */
export function withRecentRuns(store: Store): Store {
  const recent = new LRUCache<string, { revision: string; events: readonly RunEvent[] }>({
    max: MOST_RUNS,
    ttl: KEPT_MS,
    ttlAutopurge: true,
  })
  return {
    ...store,
    async put(events, run) {
      const outcome = await store.put(events, run)
      if (outcome === 'replaced') recent.set(run.listing.id, { revision: run.revision, events })
      return outcome
    },
    async events(id, from = 0, limit = Infinity) {
      const held = recent.get(id)
      const head = await store.head(id)
      if (!held || held.revision !== head?.revision || held.events.length !== head.eventCount)
        return store.events(id, from, Math.min(limit, head?.eventCount ?? 0))
      // Copies, since whoever reads events may change them.
      return held.events
        .slice(from, from + limit)
        .map((event) => (event.seq > 0 ? { ...event } : structuredClone(event)))
    },
  }
}

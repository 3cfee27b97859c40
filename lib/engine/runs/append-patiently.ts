import { ConflictError } from '../../base/input-error'
import type { AppendedRun } from '../../store/run-store'
import type { Store } from '../../store/store'
import type { RunEvent } from '../../trace/events'
import { LEASE_MS } from '../lease'
import { patiently } from '../patiently'

type Row = Omit<AppendedRun, 'leaseUntil'>

/** Whether the run ends in just these events. */
async function endsIn(store: Store, id: string, events: readonly RunEvent[]): Promise<boolean> {
  const stored = await store.events(id, events[0]?.seq, events.length + 1)
  return JSON.stringify(stored) === JSON.stringify(events)
}

export const appendLeased = (store: Store, events: readonly RunEvent[], row: Row, isRunning: boolean) =>
  store.append(events, { ...row, leaseUntil: isRunning ? store.now() + LEASE_MS : null })

/**
 * For the process that holds a run: it waits out a short loss of the database. A commit whose answer was lost is found in the
 * store. If another process has closed the turn since, this one has lost it, and must not run the call that it recorded.
 */
export function appendPatiently(store: Store, events: readonly RunEvent[], row: Row, isRunning: boolean) {
  return patiently(async (isRetry) => {
    try {
      await appendLeased(store, events, row, isRunning)
    } catch (error) {
      if (!(isRetry && error instanceof ConflictError && (await endsIn(store, row.listing.id, events)))) throw error
    }
  })
}

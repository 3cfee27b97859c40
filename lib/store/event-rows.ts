import { RunEvent } from '../trace/events'
import { blocksOf, linesOf } from './compress'
import type { Value } from './connect'
import type { Database } from './database'

// A row of `events` is one event as JSON text, or, in an imported run, a compressed block of those from its `seq` on.

function* linesOfEvents(events: readonly RunEvent[]): Generator<string> {
  for (const event of events) yield JSON.stringify(event)
}

export function* compressedRows(run: number, from: number, events: readonly RunEvent[]): Generator<Value[]> {
  for (const [first, block] of blocksOf(linesOfEvents(events))) yield [run, from + first, block]
}

/** Stored events were checked when written. A set-up is parsed again so that it gains the defaults of newer settings. */
function readEvent(line: string): RunEvent {
  const event: RunEvent = JSON.parse(line)
  return event.type === 'run-started' || event.type === 'setup-changed' ? RunEvent.parse(event) : event
}

export function readEvents(database: Database, id: string, from: number, limit: number): RunEvent[] {
  const rows = database.all<{ seq: number; body: string | Uint8Array }>(
    `SELECT seq, body FROM runs JOIN events USING (run) WHERE id = ? AND seq < ?
      AND seq >= (SELECT MAX(seq) FROM events WHERE run = runs.run AND seq <= ?) ORDER BY seq`,
    id,
    from + limit,
    from,
  )
  const skipped = from - (rows[0]?.seq ?? from)
  return rows
    .flatMap(({ body }) => (typeof body === 'string' ? body : linesOf(body)))
    .slice(skipped, skipped + limit)
    .map(readEvent)
}

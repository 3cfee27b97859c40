import { RunEvent } from '../../../trace/events'
import { blocksOf, linesOf } from '../compress'
import type { Value } from '../connect'
import type { Database } from '../database'

// A row of `events` is one event as JSON text, or, in an imported run, a compressed block of those from its `seq` on.

/** In characters. Anything can be done with a smaller run in well under a quarter of a second. */
export const LARGE_RUN = 500_000

export interface RunEvents {
  run: number
  events: readonly RunEvent[]
  /** Grows by the characters of each event that is made into a row. */
  size: number
}

function* linesOfEvents(given: RunEvents): Generator<string> {
  for (const event of given.events) {
    const line = JSON.stringify(event)
    given.size += line.length
    yield line
  }
}

export function* compressedRows(given: RunEvents, from = 0): Generator<Value[]> {
  for (const [first, block] of blocksOf(linesOfEvents(given))) yield [given.run, from + first, block]
}

export const plainRows = (given: RunEvents, from: number): Value[][] =>
  Array.from(linesOfEvents(given), (line, index) => [given.run, from + index, line])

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

import type { RunEvent } from '../../../trace/events'
import { blocksOf, linesOf } from '../compress'
import type { Value } from '../statement'
import type { Database, Dialect } from '../database'

// A row of `events` is one event, or, in an imported run, a compressed block of those from its `seq` on.

/** In characters. Anything can be done with a smaller run in well under a quarter of a second. */
export const LARGE_RUN = 500_000

export interface EventRow {
  seq: number
  body: string | Uint8Array
}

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

export const singleRows = ({ eventBody }: Dialect, given: RunEvents, from: number): Value[][] =>
  Array.from(linesOfEvents(given), (line, index) => [given.run, from + index, eventBody(line)])

export const linesOfRow = ({ body }: EventRow): string[] => (typeof body === 'string' ? [body] : linesOf(body))

/** The schemas are loaded with the first read, so that a command which reads no event starts sooner. */
let reader: Promise<(line: string) => RunEvent> | undefined

export async function readEvents(database: Database, id: string, from: number, limit: number): Promise<RunEvent[]> {
  const rows = await database.all<EventRow>(
    `SELECT seq, body FROM runs JOIN events USING (run) WHERE id = ? AND seq < ?
      AND seq >= (SELECT MAX(seq) FROM events WHERE run = runs.run AND seq <= ?) ORDER BY seq`,
    id,
    from + limit,
    from,
  )
  const readEvent = await (reader ??= import('./read-event').then((loaded) => loaded.readEvent))
  const skipped = from - (rows[0]?.seq ?? from)
  return rows
    .flatMap(linesOfRow)
    .slice(skipped, skipped + limit)
    .map(readEvent)
}

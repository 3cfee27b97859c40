import type { RunEvent } from '../../../trace/events'
import type { RunIndex } from '../../run-store'
import { linesOf } from '../compress'
import type { Write } from '../connect'
import type { Database } from '../database'
import { insertRows } from '../insert-rows'
import { compressedRows } from './event-rows'
import { addToIndex, removeFromIndex } from './search-index'

type Grown = { run: number; events: readonly RunEvent[]; kept: number } & Pick<RunIndex, 'textsFrom'>

/**
 * Brings the stored events and words of a run up to date, where only its first event and those from `kept` on have
 * changed. Gives its new size in characters.
 */
export function rewriteEnd(database: Database, write: Write, { run, events, kept, textsFrom }: Grown): number {
  const starts = database.all<{ seq: number }>(
    'SELECT seq FROM events WHERE run = ? AND seq <= ? ORDER BY seq',
    run,
    kept,
  )
  const [second, last] = [starts[1]?.seq ?? 0, starts.at(-1)?.seq ?? 0]
  const removed = database
    .all<{ body: string | Uint8Array }>('SELECT body FROM events WHERE run = ? AND (seq = 0 OR seq >= ?)', run, last)
    .flatMap(({ body }) => (typeof body === 'string' ? body : linesOf(body)))
  write('DELETE FROM events WHERE run = ? AND (seq = 0 OR seq >= ?)', run, last)

  const head = { run, events: events.slice(0, second), size: 0 }
  const end = { run, events: events.slice(last), size: 0 }
  insertRows(write, 'events', [...compressedRows(head), ...compressedRows(end, last)])
  removeFromIndex(write, run, kept)
  addToIndex(write, run, kept, [...textsFrom(kept)])

  const [{ characters } = { characters: 0 }] = database.all<{ characters: number }>(
    'SELECT characters FROM runs WHERE run = ?',
    run,
  )
  return characters - removed.join('').length + head.size + end.size
}

import type { RunEvent } from '../../../../trace/events'
import type { RunIndex } from '../../../run-store'
import type { Transaction } from '../../database'
import { insertRows } from '../../insert-rows'
import { compressedRows, type EventRow, linesOfRow } from '../event-rows'

type Grown = { run: number; events: readonly RunEvent[]; kept: number } & Pick<RunIndex, 'textsFrom'>

/**
 * Brings the stored events and words of a run up to date, where only its first event and those from `kept` on have
 * changed. Gives its new size in characters.
 */
export async function rewriteEnd(tx: Transaction, { run, events, kept, textsFrom }: Grown): Promise<number> {
  const starts = await tx.all<{ seq: number }>(
    'SELECT seq FROM events WHERE run = ? AND seq <= ? ORDER BY seq',
    run,
    kept,
  )
  const second = starts[1]?.seq ?? 0
  const last = starts.at(-1)?.seq ?? 0
  const removed = await tx.all<EventRow>(
    'DELETE FROM events WHERE run = ? AND (seq = 0 OR seq >= ?) RETURNING seq, body',
    run,
    last,
  )

  const head = { run, events: events.slice(0, second), size: 0 }
  const end = { run, events: events.slice(last), size: 0 }
  insertRows(tx, 'events', [...compressedRows(head), ...compressedRows(end, last)])
  const { search } = tx.dialect
  tx.run(...search.remove(run, kept))
  insertRows(tx, search.into, search.rowsOf(run, kept, [...textsFrom(kept)]))

  const stored = await tx.one<{ characters: number }>('SELECT characters FROM runs WHERE run = ?', run)
  return (stored?.characters ?? 0) - removed.flatMap(linesOfRow).join('').length + head.size + end.size
}

import type { RunEvent } from '../trace/events'
import type { Value, Write } from './connect'
import type { Database } from './database'
import { compressedRows } from './event-rows'
import { insertRows, streamRows } from './insert-rows'
import { INDEX, indexRow, removeFromIndex } from './search-index'
import type { Description } from './store'

// A whole run is written before it is listed, and the one it replaces is removed after, so that neither holds the lock long.

/** After this, whoever was writing a run is taken to be dead. */
const WRITING_MS = 3_600_000
const CHARACTERS_PER_ROW = 300_000
const EVENTS_PER_DELETE = 200

interface Unlisted {
  run: number
  events: readonly RunEvent[]
  description: Description
}

/** Notes keys as being written to, so that what is written can be swept if its writer dies. */
export function reserve(write: Write, runs: Unlisted[]): void {
  const until = Date.now() + WRITING_MS
  insertRows(
    write,
    'unlisted',
    runs.map(({ run }) => [run, until]),
  )
}

function* eventRows(runs: Unlisted[]): Generator<Value[]> {
  for (const { run, events } of runs) yield* compressedRows(run, 0, events)
}

function* indexRows(runs: Unlisted[]): Generator<Value[]> {
  for (const { run, events, description } of runs) {
    const texts: string[] = []
    let [row, size] = [0, 0]
    for (const text of description.settled?.textsFrom(0) ?? []) {
      texts.push(text)
      // The index has room for one row an event.
      if ((size += text.length) < CHARACTERS_PER_ROW || row === events.length - 1) continue
      yield indexRow(run, row++, texts.splice(0))
      size = 0
    }
    if (size > 0) yield indexRow(run, row, texts)
  }
}

/** Writes the events and text of runs under their reserved keys, which nothing lists yet. */
export async function writeUnlisted(database: Database, runs: Unlisted[]): Promise<void> {
  await streamRows(database, 'events', eventRows(runs))
  await streamRows(database, INDEX, indexRows(runs))
}

/** Keeps what was written under a key. False if it took so long that some may have been swept. */
export const claim = (write: Write, run: number): boolean =>
  write('DELETE FROM unlisted WHERE run = ? AND until >= ?', run, Date.now()) > 0

/** Marks the events and text under a key as due for `sweep`. */
export function discard(write: Write, run: number): void {
  write('INSERT INTO unlisted VALUES (?, 0) ON CONFLICT (run) DO UPDATE SET until = 0', run)
}

export function* sweep(database: Database, write: Write): Generator<void> {
  for (const { run } of database.all<{ run: number }>('SELECT run FROM unlisted WHERE until < ?', Date.now())) {
    const some = `SELECT seq FROM events WHERE run = ? LIMIT ${EVENTS_PER_DELETE}`
    while (write(`DELETE FROM events WHERE run = ? AND seq IN (${some})`, run, run) > 0) yield
    removeFromIndex(write, run)
    write('DELETE FROM unlisted WHERE run = ?', run)
  }
}

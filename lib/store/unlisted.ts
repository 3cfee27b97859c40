import type { RunEvent } from '../trace/events'
import type { Database, Write } from './database'
import { addToIndex, removeFromIndex } from './search-index'

// A whole run is written before it is listed, and the one it replaces is removed after, so that neither holds the lock long.

/** After this, whoever was writing a run is taken to be dead. */
const WRITING_MS = 3_600_000
const CHARACTERS_PER_ROW = 300_000
const EVENTS_PER_DELETE = 200

/** Writes a run's events and text under a key that nothing lists yet. */
export function* writeUnlisted(write: Write, run: number, events: readonly RunEvent[], text: string): Generator<void> {
  write('INSERT INTO unlisted VALUES (?, ?)', run, Date.now() + WRITING_MS)
  for (const [seq, event] of events.entries()) {
    write('INSERT INTO events VALUES (?, ?, ?)', run, seq, JSON.stringify(event))
    yield
  }
  // The index has room for one row an event.
  const size = Math.max(CHARACTERS_PER_ROW, Math.ceil(text.length / events.length))
  for (let [row, start] = [0, 0]; start < text.length; row++) {
    const end = text.indexOf('\n', start + size) + 1 || text.length
    addToIndex(write, run, row, text.slice(start, end))
    start = end
    yield
  }
}

/** Keeps what was written under a key. False if it took so long that some may have been swept. */
export const claim = (write: Write, run: number): boolean =>
  write('DELETE FROM unlisted WHERE run = ? AND until >= ?', run, Date.now()) > 0

/** Marks the events and text under a key as due for `sweep`. */
export function discard(write: Write, run: number): void {
  write('INSERT INTO unlisted VALUES (?, 0)', run)
}

export function* sweep(database: Database, write: Write): Generator<void> {
  for (const { run } of database.all<{ run: number }>('SELECT run FROM unlisted WHERE until < ?', Date.now())) {
    const some = `SELECT seq FROM events WHERE run = ? LIMIT ${EVENTS_PER_DELETE}`
    while (write(`DELETE FROM events WHERE run = ? AND seq IN (${some})`, run, run) > 0) yield
    removeFromIndex(write, run)
    write('DELETE FROM unlisted WHERE run = ?', run)
  }
}

import type { Value, Write } from '../connect'
import type { Database } from '../database'
import { compressedRows, type RunEvents } from './event-rows'
import { releaseImages } from './images'
import { deleteInSlices } from '../in-slices'
import { insertRows, streamRows } from '../insert-rows'
import { INDEX, indexRow, removeFromIndex } from './search-index'
import type { RunIndex } from '../../run-store'

// A whole run is staged: written in many transactions under a key that no run has yet, and then published in a short one.
// What was staged and not published, and the events of a replaced or deleted run, are swept afterwards.

/** The keys that have events but no run. Once `until` is past, those are swept. */
const STAGING = 'unlisted'

/** A writer that has not renewed its lease for this long is taken to be dead. */
const LEASE_MS = 30_000
const RENEW_MS = 3000
const CHARACTERS_PER_ROW = 300_000
const EVENTS_PER_DELETE = 50

type Staged = RunEvents & Pick<RunIndex, 'textsFrom'>

/** Notes keys as being written to, so that what is written can be swept if its writer dies. */
export function reserve(write: Write, runs: Pick<Staged, 'run'>[]): void {
  const until = Date.now() + LEASE_MS
  insertRows(
    write,
    STAGING,
    runs.map(({ run }) => [run, until]),
  )
}

/** Renews the lease on reserved keys. The function given ends it, and sweeps what is not published by then. */
export function holdLease(database: Database, runs: Pick<Staged, 'run'>[]): () => Promise<void> {
  const renew = (write: Write, until: number) =>
    write(
      `UPDATE ${STAGING} SET until = ? WHERE until >= ? AND run IN (SELECT value FROM json_each(?))`,
      until,
      Date.now(),
      JSON.stringify(runs.map(({ run }) => run)),
    )
  const timer = setInterval(() => {
    try {
      database.write((write) => renew(write, Date.now() + LEASE_MS))
    } catch {
      // The writer meets the same fault, or finds that its lease has run out.
    }
  }, RENEW_MS).unref()
  return () => {
    clearInterval(timer)
    return deleteInSlices(database, function* (write) {
      renew(write, 0)
      yield* sweep(database, write)
    })
  }
}

function* eventRows(runs: Staged[]): Generator<Value[]> {
  for (const run of runs) yield* compressedRows(run)
}

function* indexRows(runs: Staged[]): Generator<Value[]> {
  for (const { run, events, textsFrom } of runs) {
    const texts: string[] = []
    let [row, size] = [0, 0]
    for (const text of textsFrom(0)) {
      texts.push(text)
      // The index has room for one row an event.
      if ((size += text.length) < CHARACTERS_PER_ROW || row === events.length - 1) continue
      yield indexRow(run, row++, texts.splice(0))
      size = 0
    }
    if (size > 0) yield indexRow(run, row, texts)
  }
}

/** Writes the events and text of runs under their reserved keys. */
export async function writeStaged(database: Database, runs: Staged[]): Promise<void> {
  // Side by side, so that this thread compresses events while the other indexes. Both must end before a failure is swept.
  const writing = [streamRows(database, 'events', eventRows(runs)), streamRows(database, INDEX, indexRows(runs))]
  await Promise.allSettled(writing)
  await Promise.all(writing)
}

/** Keeps what was written under a key. False if it took so long that some may have been swept. */
export const claim = (write: Write, run: number): boolean =>
  write(`DELETE FROM ${STAGING} WHERE run = ? AND until >= ?`, run, Date.now()) > 0

/** Marks the events and text under a key as due for `sweep`. */
export function discard(write: Write, run: number): void {
  write(`INSERT INTO ${STAGING} VALUES (?, 0) ON CONFLICT (run) DO UPDATE SET until = 0`, run)
}

export const isSweepDue = (database: Database): boolean =>
  database.all(`SELECT 1 FROM ${STAGING} WHERE until < ? LIMIT 1`, Date.now()).length > 0

/** Changing the search index takes room, so on a full disk a key stays due until there is some. */
export function* sweep(database: Database, write: Write): Generator<void> {
  for (const { run } of database.all<{ run: number }>(`SELECT run FROM ${STAGING} WHERE until < ?`, Date.now())) {
    const some = `SELECT seq FROM events WHERE run = ? LIMIT ${EVENTS_PER_DELETE}`
    while (write(`DELETE FROM events WHERE run = ? AND seq IN (${some})`, run, run) > 0) yield
    yield* releaseImages(database, write, run)
    if (database.isLowOnDisk()) continue
    removeFromIndex(write, run)
    write(`DELETE FROM ${STAGING} WHERE run = ?`, run)
    yield
  }
}

import type { Value } from '../../statement'
import type { Database, SearchIndex, Transaction, WriteOptions } from '../../database'
import { compressedRows, type RunEvents } from '../event-rows'
import { releaseImages } from '../images'
import { deleteInSlices } from '../../in-slices'
import { insertRows, streamRows } from '../../insert-rows'
import { chunksOf } from '../../../../base/chunks-of'
import type { RunIndex } from '../../../run-store'

// A whole run is staged: written in many transactions under a key that no run has yet, and then published in a short one.
// What was staged and not published, and the events of a replaced or deleted run, are swept afterwards.

/** The keys that have events but no run. Once `until` is past, those are swept. */
const STAGING = 'unlisted'

/** A writer that has not renewed its lease for this long is taken to be dead. */
const LEASE_MS = 30_000
const RENEW_MS = 3000
const CHARACTERS_PER_ROW = 300_000
const EVENTS_PER_DELETE = 50
const RUNS_PER_SWEEP = 50

type Staged = RunEvents & Pick<RunIndex, 'textsFrom'>

/** Notes keys as being written to, so that what is written can be swept if its writer dies. */
export function reserve(tx: Transaction, runs: number[]): void {
  const until = tx.now() + LEASE_MS
  insertRows(
    tx,
    STAGING,
    runs.map((run) => [run, until]),
  )
}

/** Renews the lease on reserved keys. The function given ends it, and sweeps what is not published by then. */
export function holdLease(database: Database, runs: number[]): () => Promise<void> {
  const sql = `UPDATE ${STAGING} SET until = ? WHERE until >= ? AND run IN ?`
  const renew = (until: number, options?: WriteOptions) =>
    database.write((tx) => tx.run(sql, until, database.now(), runs), options)
  // If it fails, the writer meets the same fault, or finds that its lease has run out.
  const timer = setInterval(() => void renew(database.now() + LEASE_MS).catch(() => {}), RENEW_MS).unref()
  return async () => {
    clearInterval(timer)
    await renew(0, { freeing: true })
    await sweep(database)
  }
}

function* eventRows(runs: Staged[]): Generator<Value[]> {
  for (const run of runs) yield* compressedRows(run)
}

function* indexRows({ rowsOf }: SearchIndex, runs: Staged[]): Generator<Value[]> {
  for (const { run, events, textsFrom } of runs) {
    const texts: string[] = []
    let row = 0
    let size = 0
    for (const text of textsFrom(0)) {
      texts.push(text)
      // The index has room for one row an event.
      if ((size += text.length) < CHARACTERS_PER_ROW || row === events.length - 1) continue
      yield* rowsOf(run, row++, texts.splice(0))
      size = 0
    }
    if (size > 0) yield* rowsOf(run, row, texts)
  }
}

/** Writes the events and text of runs under their reserved keys. */
export async function writeStaged(database: Database, runs: Staged[]): Promise<void> {
  // Side by side, so that this thread compresses events while the other indexes. Both must end before a failure is swept.
  const { search } = database.dialect
  const writing = [
    streamRows(database, 'events', eventRows(runs)),
    streamRows(database, search.into, indexRows(search, runs)),
  ]
  await Promise.allSettled(writing)
  await Promise.all(writing)
}

/** Keeps what was written under these keys. Gives those that did not take so long that some may have been swept. */
export async function claim(tx: Transaction, runs: number[]): Promise<Set<number>> {
  const sql = `DELETE FROM ${STAGING} WHERE run IN ? AND until >= ? RETURNING run`
  return new Set((await tx.all<{ run: number }>(sql, runs, tx.now())).map(({ run }) => run))
}

/** Marks the events and text under these keys as due for `sweep`. */
export function discard(tx: Transaction, runs: number[]): void {
  insertRows(
    tx,
    STAGING,
    runs.map((run) => [run, 0]),
    'ON CONFLICT (run) DO UPDATE SET until = 0',
  )
}

/** Changing the search index takes room, so on a full disk a key stays due until there is some. */
export async function sweep(database: Database): Promise<void> {
  const due = await database.all<{ run: number }>(`SELECT run FROM ${STAGING} WHERE until < ?`, database.now())
  const chunks = chunksOf(
    due.map(({ run }) => run),
    RUNS_PER_SWEEP,
  )
  const some = `SELECT run, seq FROM events WHERE run IN ? LIMIT ${EVENTS_PER_DELETE}`
  if (chunks.length > 0)
    await deleteInSlices(database, async (tx) => {
      const [runs = []] = chunks
      if (await tx.change(`DELETE FROM events WHERE (run, seq) IN (${some})`, runs)) return true
      if (await releaseImages(tx, runs)) return true
      if (!database.isLowOnDisk()) {
        for (const run of runs) tx.run(...tx.dialect.search.remove(run, 0))
        tx.run(`DELETE FROM ${STAGING} WHERE run IN ?`, runs)
      }
      chunks.shift()
      return chunks.length > 0
    })
}

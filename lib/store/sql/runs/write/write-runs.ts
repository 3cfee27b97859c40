import { ConflictError, UnavailableError } from '../../../../base/input-error'
import type { RunEvent } from '../../../../trace/events'
import type { AppendedRun, RunIndex, RunStore } from '../../../run-store'
import { overtakenBuilds } from '../../conversations'
import type { Database, Transaction } from '../../database'
import { inBatches, type Waiting } from '../../in-batches'
import { insertRows } from '../../insert-rows'
import { compressedRows, singleRows } from '../event-rows'
import { holdImages } from '../images'
import { readLabels } from '../label-sql'
import { hasRepeatedCalls, replaceModelCalls } from '../model-calls'
import { reindexRuns } from './reindex-runs'
import { STALE } from '../rollups/rollup-rows'
import { findRun, findRuns, newKeys, noteChange, type Stored } from '../run-rows'

interface Append extends Waiting<void> {
  events: readonly RunEvent[]
  row: AppendedRun
}

const APPENDS_PER_BATCH = 100
const json = JSON.stringify

/** For runs that have just been added to. Those whose turn has neither started nor stopped have no `labels`. */
async function reindex(tx: Transaction, runs: ({ stored: Stored } & Partial<RunIndex>)[]): Promise<void> {
  const changed = runs.flatMap(({ labels, ...run }) => (labels ? { ...run, labels } : []))
  if (changed.length === 0) return
  noteChange(tx)
  await reindexRuns(tx, changed)
  const { search } = tx.dialect
  for (const { stored, textsFrom } of changed) {
    if (!textsFrom) continue
    const { run, indexedCount } = stored
    insertRows(tx, search.into, search.rowsOf(run, indexedCount, [...textsFrom(indexedCount)]))
    tx.run('UPDATE runs SET indexed_count = event_count WHERE run = ?', run)
  }
}

export function createRun(
  tx: Transaction,
  run: number,
  { listing, owner = '' }: AppendedRun,
  { revision, digest }: Pick<Stored, 'revision' | 'digest'> = { revision: null, digest: null },
): Stored {
  const id = listing.id
  const createdAt = Math.floor(listing.createdAt)
  insertRows(tx, 'runs (run, id, owner, revision, digest, created_at, event_count, listing)', [
    [run, id, owner, revision, digest, createdAt, 0, ''],
  ])
  return { run, id, owner, revision, digest, createdAt, eventCount: 0, indexedCount: 0, labels: '', annotations: null }
}

/** False, with nothing written, unless the run has `from` events. */
async function addEvents(
  tx: Transaction,
  stored: Stored,
  events: readonly RunEvent[],
  row: AppendedRun,
  from = events[0]?.seq ?? 0,
): Promise<boolean> {
  const { listing, leaseUntil, digests } = row
  const { run, id, eventCount } = stored
  if (eventCount !== from) return false
  // Where a run's events were amended, a listing that was made from its source alone would be wrong.
  if (digests && (stored.digest !== digests.before || (await hasRepeatedCalls(tx, run)))) return false
  if (row.builtFrom && (await overtakenBuilds(tx, [{ id, builtFrom: row.builtFrom }])).size > 0) return false
  const added = { run, id, events, size: 0 }
  insertRows(tx, 'events', digests ? [...compressedRows(added, from)] : singleRows(tx.dialect, added, from))
  tx.run(
    `UPDATE runs SET event_count = ?, characters = characters + ?, lease_until = ?, listing = ?,
        cancel_requested = CASE WHEN lease_until IS NULL THEN 0 ELSE cancel_requested END
      WHERE run = ?`,
    eventCount + events.length,
    added.size,
    leaseUntil,
    json(listing),
    run,
  )
  if (digests) {
    tx.run('UPDATE runs SET digest = ? WHERE run = ?', digests.after, run)
    await replaceModelCalls(tx, [], [added])
    holdImages(tx, added)
  }
  return true
}

/** As `addEvents`, and brings the run's index up to date. */
export async function extendRun(
  tx: Transaction,
  stored: Stored,
  events: readonly RunEvent[],
  row: AppendedRun,
  from: number,
): Promise<boolean> {
  const isAdded = await addEvents(tx, stored, events, row, from)
  if (isAdded) await reindex(tx, [{ stored, ...row }])
  return isAdded
}

/** Gives those that were written. */
async function appendAll(tx: Transaction, appends: Append[]): Promise<Set<Append>> {
  const stored = await findRuns(
    tx,
    appends.map(({ row }) => row.listing.id),
  )
  const fresh = appends.filter(({ row, events }) => !stored.has(row.listing.id) && !events[0]?.seq)
  let key = fresh.length > 0 ? await newKeys(tx, fresh.length) : 0
  for (const { row } of fresh) stored.set(row.listing.id, createRun(tx, key++, row))
  const written = new Map<Append, Stored>()
  for (const append of appends) {
    const run = stored.get(append.row.listing.id)
    if (run && (await addEvents(tx, run, append.events, append.row))) written.set(append, run)
  }
  await reindex(
    tx,
    Array.from(written, ([{ row }, run]) => ({ stored: run, ...row })),
  )
  return new Set(written.keys())
}

/** A batch has each run once. */
function batchSize(waiting: readonly Append[]): number {
  const ids = new Set<string>()
  for (const { row } of waiting) {
    if (ids.has(row.listing.id) || ids.size === APPENDS_PER_BATCH) break
    ids.add(row.listing.id)
  }
  return ids.size
}

export function runWriter(database: Database): Pick<RunStore, 'append' | 'staleRuns' | 'saveRollup'> {
  async function writeBatch(appends: Append[]): Promise<void> {
    try {
      const durable = appends.some(({ row }) => row.durable)
      const written = await database.write((tx) => appendAll(tx, appends), { durable })
      for (const append of appends)
        if (written.has(append)) append.resolve()
        else
          append.reject(new ConflictError(`Run ${append.row.listing.id} was just changed by another tab or process.`))
    } catch (error) {
      // A lost connection may have committed them all.
      if (appends.length === 1 || error instanceof UnavailableError)
        return appends.forEach((each) => each.reject(error))
      // One run's fault must not stop the others.
      await Promise.all(appends.map((append) => writeBatch([append])))
    }
  }
  const enqueue = inBatches(batchSize, writeBatch)

  return {
    append: (events, row) => new Promise((resolve, reject) => enqueue({ events, row, resolve, reject })),

    staleRuns: () => database.ids(`SELECT id FROM runs WHERE run IN (SELECT run FROM ${STALE})`),

    saveRollup: (eventCount, { listing, labels, rollup }) =>
      database.write(async (tx) => {
        const stored = await findRun(tx, listing.id)
        if (!stored || stored.indexedCount > eventCount) return
        // An earlier version of Turnscope may have listed it, with fewer labels.
        const sql = 'UPDATE runs SET listing = ? WHERE run = ? AND event_count = ? AND listing != ?'
        const text = json({ ...listing, createdAt: listing.untimed ? stored.createdAt : listing.createdAt })
        const isRelisted = (await tx.change(sql, text, stored.run, eventCount, text)) > 0
        await reindexRuns(tx, [{ stored, rollup, labels: isRelisted ? labels : readLabels(stored.labels) }])
        if (isRelisted) noteChange(tx)
      }),
  }
}

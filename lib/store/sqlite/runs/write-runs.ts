import { ConflictError } from '../../../base/input-error'
import type { RunListing } from '../../../trace/listing/listing'
import type { Write } from '../connect'
import type { Database } from '../database'
import { holdImages } from './images'
import { insertRows } from '../insert-rows'
import { findRun, newKeys, noteChange, relabel, setRollup, STALE, type Stored } from './run-rows'
import { addToIndex } from './search-index'
import { compressedRows, plainRows } from './event-rows'
import { hasRepeatedCalls, replaceModelCalls } from './model-calls'
import type { RunEvent } from '../../../trace/events'
import type { AppendedRun, RunIndex, RunStore } from '../../run-store'

const json = JSON.stringify

function reindex(write: Write, stored: Stored, { labels, rollup, textsFrom }: Partial<RunIndex>): void {
  const { run, indexedCount } = stored
  if (!labels) return
  noteChange(write)
  relabel(write, stored, labels)
  if (rollup) setRollup(write, stored, rollup)
  if (!textsFrom) return
  addToIndex(write, run, indexedCount, [...textsFrom(indexedCount)])
  write('UPDATE runs SET indexed_count = event_count WHERE run = ?', run)
}

export function createRun(database: Database, write: Write, { id, createdAt }: RunListing): Stored | undefined {
  write(
    `INSERT INTO runs (run, id, created_at, event_count, listing) VALUES (?, ?, ?, 0, '')`,
    newKeys(database, write, 1),
    id,
    Math.floor(createdAt),
  )
  return findRun(database, id)
}

/** `from` is how many events the run must have. */
export function extendRun(
  database: Database,
  write: Write,
  stored: Stored | undefined,
  events: readonly RunEvent[],
  row: AppendedRun,
  from = events[0]?.seq ?? 0,
): void {
  const { listing, leaseUntil, digests } = row
  // Where a run's events were amended, a listing that was made from its source alone would be wrong.
  const isAmended = stored && digests && (stored.digest !== digests.before || hasRepeatedCalls(database, stored.run))
  if (stored?.eventCount !== from || isAmended)
    throw new ConflictError(`Run ${listing.id} was just changed by another tab or process.`)
  const { run, id, eventCount } = stored
  const added = { run, id, events, size: 0 }
  insertRows(write, 'events', digests ? [...compressedRows(added, eventCount)] : plainRows(added, eventCount))
  write(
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
    write('UPDATE runs SET digest = ? WHERE run = ?', digests.after, run)
    replaceModelCalls(database, write, [], [added])
    holdImages(write, added)
  }
  reindex(write, stored, row)
}

export function runWriter(database: Database): Pick<RunStore, 'append' | 'staleRuns' | 'saveRollup'> {
  const find = (id: string) => findRun(database, id)

  return {
    append: async (events, row) =>
      database.write(
        (write) =>
          extendRun(database, write, find(row.listing.id) ?? createRun(database, write, row.listing), events, row),
        row.durable,
      ),

    staleRuns: async () => database.ids(`SELECT id FROM runs WHERE run IN (SELECT run FROM ${STALE})`),

    saveRollup: async (eventCount, { listing, labels, rollup }) =>
      database.write((write) => {
        const stored = find(listing.id)
        if (!stored || stored.indexedCount > eventCount) return
        setRollup(write, stored, rollup)
        // An earlier version of Turnscope may have listed it, with fewer labels.
        const sql = 'UPDATE runs SET listing = ?1 WHERE run = ?2 AND event_count = ?3 AND listing != ?1'
        const createdAt = listing.untimed ? stored.createdAt : listing.createdAt
        if (!write(sql, json({ ...listing, createdAt }), stored.run, eventCount)) return
        relabel(write, stored, labels)
        noteChange(write)
      }),
  }
}

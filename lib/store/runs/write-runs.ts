import { setImmediate } from 'node:timers/promises'
import { ConflictError } from '../../base/input-error'
import type { RunListing } from '../../trace/listing/listing'
import type { Write } from '../sqlite/connect'
import type { Database } from '../sqlite/database'
import { deleteInSlices } from '../sqlite/in-slices'
import { holdImages } from './images'
import { insertRows } from '../sqlite/insert-rows'
import { findRun, newKeys, noteChange, relabel, settle, type Stored, unlist } from './run-rows'
import { addToIndex, purgeStep } from './search-index'
import { removeConversation } from '../conversation-store'
import { compressedRows, plainRows } from './event-rows'
import { hasRepeatedCalls, replaceModelCalls } from './model-calls'
import { removeHeldTrace } from '../sqlite/version-1'
import type { Description, Store } from '../store'
import { discard, isSweepDue, sweep } from './staging'

const json = JSON.stringify

function describe(write: Write, stored: Stored, description?: Description): void {
  const { run, indexedCount } = stored
  if (!description) return
  const { labels, settled } = description
  noteChange(write)
  relabel(write, stored, labels)
  if (!settled) return
  settle(write, stored, settled.facts)
  addToIndex(write, run, indexedCount, [...settled.textsFrom(indexedCount)])
  write('UPDATE runs SET indexed_count = event_count WHERE run = ?', run)
}

export function runWriter(
  database: Database,
): Pick<Store, 'append' | 'behind' | 'catchUp' | 'deleteRuns' | 'sweep' | 'purge'> {
  const find = (id: string) => findRun(database, id)

  function create(write: Write, { id, createdAt }: RunListing): Stored | undefined {
    write(
      `INSERT INTO runs (run, id, created_at, event_count, listing) VALUES (?, ?, ?, 0, '')`,
      newKeys(database, write, 1),
      id,
      Math.floor(createdAt),
    )
    return find(id)
  }

  function extend(write: Write, stored: Stored | undefined, ...[events, row]: Parameters<Store['append']>): void {
    const { listing, leaseUntil, description, digests } = row
    // Where a run's events were amended, a listing that was made from its source alone would be wrong.
    const isAmended = stored && digests && (stored.digest !== digests.before || hasRepeatedCalls(database, stored.run))
    if (stored?.eventCount !== (events[0]?.seq ?? 0) || isAmended)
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
    describe(write, stored, description)
  }

  const isPurgeDue = () => database.all('SELECT 1 FROM changes WHERE purge_due').length > 0

  async function sweepDue(): Promise<void> {
    if (isSweepDue(database)) await deleteInSlices(database, (write) => sweep(database, write))
  }

  /** Rewriting the index takes room. On a full disk it waits for a later `sweep`. */
  async function purge(): Promise<void> {
    if (database.isCramped()) return
    await sweepDue()
    for (let first = true; purgeStep(database, first); first = false) await setImmediate()
    while (database.shrink()) await setImmediate()
  }

  return {
    append: async (events, row) =>
      database.write(
        (write) => extend(write, find(row.listing.id) ?? create(write, row.listing), events, row),
        row.durable,
      ),

    behind: async () =>
      database
        .all<{ id: string }>('SELECT id FROM runs WHERE run IN (SELECT run FROM runs_behind)')
        .map(({ id }) => id),

    catchUp: async (id, eventCount, facts) =>
      database.write((write) => {
        const stored = find(id)
        if (stored && stored.indexedCount <= eventCount) settle(write, stored, facts)
      }),

    deleteRuns: (ids) =>
      deleteInSlices(database, function* (write) {
        let count = 0
        for (const id of ids) {
          const stored = find(id)
          removeConversation(write, id)
          removeHeldTrace(write, id)
          if (!stored) continue
          unlist(write, stored)
          discard(write, stored.run)
          replaceModelCalls(database, write, [stored.run], [])
          noteChange(write)
          count++
          yield
        }
        if (count > 0) write('UPDATE changes SET purge_due = 1')
        yield* sweep(database, write)
        return count
      }),

    async sweep() {
      if (!database.isCramped()) await (isPurgeDue() ? purge() : sweepDue())
    },

    purge,
  }
}

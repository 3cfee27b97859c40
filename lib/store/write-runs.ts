import { ConflictError } from '../text/input-error'
import type { RunEvent } from '../trace/events'
import type { RunListing } from '../trace/listing'
import type { Write } from './connect'
import type { Database } from './database'
import { inSlices } from './in-slices'
import { insertRows } from './insert-rows'
import { findRun, findRuns, newKeys, noteChange, relabel, settle, type Stored, unlist } from './run-rows'
import { addToIndex, purgeStep, removeFromIndex } from './search-index'
import { removeTrace } from './span-store'
import type { Description, Store } from './store'
import { sweep } from './unlisted'

const json = JSON.stringify

function addEvents(write: Write, stored: Stored, events: readonly RunEvent[], description?: Description): void {
  const { run, eventCount, indexedCount } = stored
  const rows = events.map((event, index) => [run, eventCount + index, json(event)])
  insertRows(write, 'events', rows)
  if (!description) return
  const { labels, settled } = description
  noteChange(write)
  relabel(write, stored, labels)
  if (!settled) return
  settle(write, stored, settled.facts)
  addToIndex(write, run, indexedCount, [...settled.textsFrom(indexedCount)])
  write('UPDATE runs SET indexed_count = event_count WHERE run = ?', run)
}

function remove(write: Write, runs: Stored[]): void {
  for (const stored of runs) {
    unlist(write, stored)
    write('DELETE FROM events WHERE run = ?', stored.run)
    removeFromIndex(write, stored.run)
  }
}

export function runWriter(database: Database): Pick<Store, 'append' | 'behind' | 'catchUp' | 'deleteRuns' | 'purge'> {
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
    const { listing, leaseUntil, description } = row
    if (stored?.eventCount !== (events[0]?.seq ?? 0))
      throw new ConflictError(`Run ${listing.id} was just changed by another tab or process.`)
    write(
      `UPDATE runs SET event_count = ?, lease_until = ?, listing = ?,
        cancel_requested = CASE WHEN lease_until IS NULL THEN 0 ELSE cancel_requested END
      WHERE run = ?`,
      stored.eventCount + events.length,
      leaseUntil,
      json(listing),
      stored.run,
    )
    addEvents(write, stored, events, description)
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

    deleteRuns: async (ids) =>
      database.write((write) => {
        const found = [...findRuns(database, ids).values()]
        remove(write, found)
        for (const id of ids) removeTrace(write, id)
        noteChange(write)
        return found.length
      }),

    async purge(first) {
      if (first) await inSlices(database, (write) => sweep(database, write))
      const more = purgeStep(database, first)
      if (!more) database.emptyLog()
      return more
    },
  }
}

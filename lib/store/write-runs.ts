import { ConflictError } from '../text/input-error'
import type { RunEvent } from '../trace/events'
import type { RunListing } from '../trace/listing'
import type { Money, RunFacts } from '../trace/run-facts'
import type { Label } from '../trace/run-filter'
import type { Database, Value, Write } from './database'
import { inSlices } from './in-slices'
import { addToIndex, purgeStep, removeFromIndex } from './search-index'
import { removeTrace } from './span-store'
import type { Description, Store } from './store'
import { claim, discard, sweep, writeUnlisted } from './unlisted'

const FACT_TABLES = ['run_totals', 'run_stops', 'run_tools', 'run_observations', 'runs_behind']

interface Stored {
  run: number
  revision: string | null
  createdAt: number
  eventCount: number
  indexedCount: number
  labels: string
}

const json = JSON.stringify
const moneyOf = ({ tokens, usd, exampleUsd, unpriced }: Money) => [tokens, usd, exampleUsd, unpriced]

const insert = (write: Write, table: string, ...values: Value[]) =>
  write(`INSERT INTO ${table} VALUES (${values.map(() => '?').join(', ')})`, ...values)

const noteChange = (write: Write) => write('UPDATE changes SET version = version + 1')

function relabel(write: Write, stored: Stored, labels: Label[]): void {
  const [had, has] = [new Set(stored.labels.split('\n').filter(Boolean)), new Set(labels.map((label) => json(label)))]
  for (const label of has)
    if (!had.delete(label))
      write('INSERT INTO labels VALUES (?, 1) ON CONFLICT (label) DO UPDATE SET runs = labels.runs + 1', label)
  for (const label of had)
    if (!write('UPDATE labels SET runs = runs - 1 WHERE label = ? AND runs > 1', label))
      write('DELETE FROM labels WHERE label = ?', label)
  write('UPDATE runs SET labels = ? WHERE run = ?', [...has].join('\n'), stored.run)
}

function writeFacts(write: Write, { run, createdAt }: Stored, facts: RunFacts): void {
  for (const table of FACT_TABLES) write(`DELETE FROM ${table} WHERE run = ?`, run)
  insert(write, 'run_totals', run, facts.estimated, ...moneyOf(facts))
  for (const { reason, tool, turns } of facts.stops)
    insert(write, 'run_stops', run, createdAt, reason, json(tool), turns)
  for (const { tool, calls, failures, timed, ms, sized, size, ...money } of facts.tools)
    insert(write, 'run_tools', run, json(tool), calls, failures, timed, ms, sized, size, ...moneyOf(money))
  for (const { seq, tool, size, sends, ...money } of facts.observations)
    insert(write, 'run_observations', run, seq, json(tool), size, sends, ...moneyOf(money))
}

function describe(write: Write, stored: Stored, { labels, settled }: Description): void {
  noteChange(write)
  relabel(write, stored, labels)
  if (settled?.facts) writeFacts(write, stored, settled.facts)
  else if (settled) write('INSERT INTO runs_behind VALUES (?) ON CONFLICT DO NOTHING', stored.run)
}

function addEvents(write: Write, stored: Stored, events: readonly RunEvent[], description?: Description): void {
  const { run, eventCount, indexedCount } = stored
  for (const [index, event] of events.entries())
    write('INSERT INTO events VALUES (?, ?, ?)', run, eventCount + index, json(event))
  if (description) describe(write, stored, description)
  if (!description?.settled) return
  addToIndex(write, run, indexedCount, description.settled.textFrom(indexedCount))
  write('UPDATE runs SET indexed_count = event_count WHERE run = ?', run)
}

function unlist(write: Write, stored: Stored): void {
  relabel(write, stored, [])
  for (const table of [...FACT_TABLES, 'runs']) write(`DELETE FROM ${table} WHERE run = ?`, stored.run)
}

function remove(write: Write, runs: Stored[]): void {
  for (const stored of runs) {
    unlist(write, stored)
    write('DELETE FROM events WHERE run = ?', stored.run)
    removeFromIndex(write, stored.run)
  }
}

export function runWriter(
  database: Database,
): Pick<Store, 'append' | 'put' | 'behind' | 'catchUp' | 'deleteRuns' | 'purge'> {
  const find = (id: string) =>
    database.all<Stored>(
      `SELECT run, revision, created_at AS "createdAt", event_count AS "eventCount", indexed_count AS "indexedCount", labels
      FROM runs WHERE id = ?`,
      id,
    )[0]
  const findAll = (ids: readonly string[]) => [...new Set(ids)].flatMap((id) => find(id) ?? [])

  function newKey(write: Write): number {
    noteChange(write)
    return database.all<{ version: number }>('SELECT version FROM changes')[0]?.version ?? 0
  }

  function create(
    write: Write,
    { id, createdAt }: RunListing,
    revision: string | null,
    key = newKey(write),
  ): Stored | undefined {
    write(
      `INSERT INTO runs (run, id, revision, created_at, event_count, listing) VALUES (?, ?, ?, ?, 0, '')`,
      key,
      id,
      revision,
      Math.floor(createdAt),
    )
    return find(id)
  }

  function* putSteps(write: Write, text: string, ...[events, row]: Parameters<Store['put']>) {
    const { listing, revision, formerIds, description } = row
    const { id } = listing
    const old = find(id)
    if (old?.revision === revision) return 'unchanged'
    if (old?.revision === null)
      throw new ConflictError(`Run ${id} was made here, and an import does not replace it. Delete it first.`)
    const key = newKey(write)
    yield* writeUnlisted(write, key, events, text)

    const now = find(id)
    const wasAddedTo = now?.revision === null || (now && now.run === old?.run && now.eventCount !== old.eventCount)
    if (wasAddedTo || !claim(write, key))
      throw new ConflictError(`Run ${id} changed while it was being stored. Import it again.`)
    const replaced = findAll([id, ...formerIds]).filter((stored) => stored.revision !== null)
    for (const stored of replaced) {
      unlist(write, stored)
      discard(write, stored.run)
    }
    const stored = create(write, listing, revision, key)
    if (!stored) throw new Error('A run that was just stored is missing.')
    const counts = [events.length, events.length]
    write(
      'UPDATE runs SET event_count = ?, indexed_count = ?, listing = ? WHERE run = ?',
      ...counts,
      json(listing),
      key,
    )
    describe(write, stored, description)
    yield* sweep(database, write)
    return replaced.length > 0 ? 'replaced' : 'added'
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
        (write) => extend(write, find(row.listing.id) ?? create(write, row.listing, null), events, row),
        row.durable,
      ),

    async put(events, row) {
      const text = row.description.settled?.textFrom(0) ?? ''
      return inSlices(database, (write) => putSteps(write, text, events, row))
    },

    behind: async () =>
      database
        .all<{ id: string }>('SELECT id FROM runs WHERE run IN (SELECT run FROM runs_behind)')
        .map(({ id }) => id),

    catchUp: async (id, eventCount, facts) =>
      database.write((write) => {
        const stored = find(id)
        if (stored && stored.indexedCount <= eventCount) writeFacts(write, stored, facts)
      }),

    deleteRuns: async (ids) =>
      database.write((write) => {
        const found = findAll(ids)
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

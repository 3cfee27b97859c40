import { ConflictError } from '../text/input-error'
import type { RunEvent } from '../trace/events'
import type { RunListing } from '../trace/listing'
import type { Money, RunFacts } from '../trace/run-facts'
import type { Label } from '../trace/run-filter'
import type { Database, Value, Write } from './database'
import { addToIndex, purgeStep, removeFromIndex } from './search-index'
import { removeTrace } from './span-store'
import type { Description, Store } from './store'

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

function addEvents(write: Write, stored: Stored, events: readonly RunEvent[], description?: Description): void {
  const { run, eventCount, indexedCount } = stored
  for (const [index, event] of events.entries())
    write('INSERT INTO events VALUES (?, ?, ?)', run, eventCount + index, json(event))
  if (!description) return
  noteChange(write)
  relabel(write, stored, description.labels)
  if (!description.settled) return
  const { facts, textFrom } = description.settled
  if (facts) writeFacts(write, stored, facts)
  else write('INSERT INTO runs_behind VALUES (?) ON CONFLICT DO NOTHING', run)
  addToIndex(write, run, indexedCount, textFrom(indexedCount))
  write('UPDATE runs SET indexed_count = event_count WHERE run = ?', run)
}

function remove(write: Write, runs: Stored[]): void {
  for (const stored of runs) {
    relabel(write, stored, [])
    for (const table of ['events', ...FACT_TABLES, 'runs']) write(`DELETE FROM ${table} WHERE run = ?`, stored.run)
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

  function create(write: Write, { id, createdAt }: RunListing, revision: string | null): Stored | undefined {
    noteChange(write)
    write(
      `INSERT INTO runs (run, id, revision, created_at, event_count, listing) SELECT version, ?, ?, ?, 0, '' FROM changes`,
      id,
      revision,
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
        (write) => extend(write, find(row.listing.id) ?? create(write, row.listing, null), events, row),
        row.durable,
      ),

    put: async (events, { listing, revision, formerIds, description }) =>
      database.write((write) => {
        const old = find(listing.id)
        if (old?.revision === revision) return 'unchanged'
        if (old?.revision === null)
          throw new ConflictError(
            `Run ${listing.id} was made here, and an import does not replace it. Delete it first.`,
          )
        const replaced = findAll([listing.id, ...formerIds]).filter((stored) => stored.revision !== null)
        remove(write, replaced)
        extend(write, create(write, listing, revision), events, { listing, leaseUntil: null, description })
        return replaced.length > 0 ? 'replaced' : 'added'
      }),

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
      const more = purgeStep(database, first)
      if (!more) database.emptyLog()
      return more
    },
  }
}

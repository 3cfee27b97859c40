import { ConflictError } from '../base/input-error'
import type { RunEvent } from '../trace/events'
import type { RunListing } from '../trace/listing/listing'
import type { RunRollup } from '../trace/listing/rollup'
import type { Label } from '../trace/listing/run-filter'
import type { Write } from './sqlite/connect'
import type { Database } from './sqlite/database'
import { findRun, noteChange, relabel, settle } from './runs/run-rows'

export const PRICE_TABLES = [
  'CREATE TABLE own_prices (target TEXT PRIMARY KEY, version BIGINT NOT NULL, body TEXT NOT NULL)',
  // One row each. The list is apart, since the other is read for every request.
  'CREATE TABLE price_state (version BIGINT NOT NULL, backfilled TEXT NOT NULL, repriced BIGINT NOT NULL)',
  `INSERT INTO price_state VALUES (0, '', 0)`,
  'CREATE TABLE price_list (date TEXT NOT NULL, body TEXT NOT NULL)',
]

export interface PriceState {
  /** Grows with each change to the fetched list or an own price. */
  version: number
  /** Names the prices that all stored runs were last offered. */
  backfilled: string
  /** Grows whenever a run that was made here is given a price, since such a run has no revision. */
  repriced: number
}

export interface Repriced {
  eventCount: number
  /** Each takes the place of the event with its `seq`. */
  events: RunEvent[]
  listing: RunListing
  labels: Label[]
  facts: RunRollup
}

/** Own prices and the list are opaque JSON, of the types that the caller stored. */
export interface PriceStore {
  state(): Promise<PriceState>
  own<Own>(): Promise<(Own & { version: number })[]>
  /** A null price removes it. Throws `ConflictError` if `expected` is given and is not its version, or null for none. */
  setOwn(key: string, price: object | null, expected?: number | null): Promise<void>
  list<List>(): Promise<List | undefined>
  /** Does nothing if a later list is stored. */
  saveList(list: { date: string }): Promise<void>
  /** The runs whose cost is unknown, experiments' included. */
  unpricedRuns(): Promise<{ id: string; labels: Label[] }[]>
  /** For a run that was made here. Throws `ConflictError` if it is running, has grown or is gone. */
  reprice(run: Repriced): Promise<void>
  markBackfilled(name: string): Promise<void>
}

const json = JSON.stringify
const countChange = (write: Write) => write('UPDATE price_state SET version = version + 1')

export function priceStore(database: Database): PriceStore {
  return {
    state: async () =>
      database.all<PriceState>('SELECT * FROM price_state')[0] ?? { version: 0, backfilled: '', repriced: 0 },
    own: async () =>
      database
        .all<{ version: number; body: string }>('SELECT version, body FROM own_prices ORDER BY target')
        .map(({ version, body }) => ({ ...JSON.parse(body), version })),
    setOwn: async (key, price, expected) =>
      database.write((write) => {
        const target = json(key)
        const [held] = database.all<{ version: number }>('SELECT version FROM own_prices WHERE target = ?', target)
        if (expected !== undefined && expected !== (held?.version ?? null))
          throw new ConflictError('This price was changed in another tab or on the command line.')
        countChange(write)
        write('DELETE FROM own_prices WHERE target = ?', target)
        if (price) write('INSERT INTO own_prices SELECT ?, version, ? FROM price_state', target, json(price))
      }),
    list: async () =>
      database.all<{ body: string }>('SELECT body FROM price_list').map(({ body }) => JSON.parse(body))[0],
    saveList: async (list) =>
      database.write((write) => {
        write('DELETE FROM price_list WHERE date <= ?', list.date)
        write('INSERT INTO price_list SELECT ?, ? WHERE NOT EXISTS (SELECT 1 FROM price_list)', list.date, json(list))
        countChange(write)
      }),
    unpricedRuns: async () =>
      database
        .all<{ id: string; labels: string }>(
          'SELECT id, labels FROM runs WHERE run IN (SELECT run FROM runs WHERE instr(labels, ?) > 0)',
          json(['price', 'none'] satisfies Label),
        )
        .map(({ id, labels }) => ({ id, labels: labels.split('\n').map((line): Label => JSON.parse(line)) })),
    reprice: async ({ eventCount, events, listing, labels, facts }) =>
      database.write((write) => {
        const stored = findRun(database, listing.id)
        const sql = 'UPDATE runs SET listing = ? WHERE id = ? AND event_count = ? AND lease_until IS NULL'
        if (stored?.revision !== null || !write(sql, json(listing), listing.id, eventCount))
          throw new ConflictError(`Run ${listing.id} changed while it was being priced.`)
        for (const event of events)
          write('UPDATE events SET body = ? WHERE run = ? AND seq = ?', json(event), stored.run, event.seq)
        relabel(write, stored, labels)
        settle(write, stored, facts)
        noteChange(write)
        write('UPDATE price_state SET repriced = repriced + 1')
      }),
    markBackfilled: async (name) =>
      void database.write((write) => write('UPDATE price_state SET backfilled = ?', name)),
  }
}

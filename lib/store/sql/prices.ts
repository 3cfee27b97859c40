import { ConflictError } from '../../base/input-error'
import type { Label } from '../../trace/listing/run-filter'
import type { Database, Transaction } from './database'
import { batched } from './in-batches'
import { readLabels } from './runs/label-sql'
import { reindexRuns } from './runs/write/reindex-runs'
import { findRun, noteChange } from './runs/run-rows'
import type { PriceState, PriceStore } from '../price-store'

export const PRICE_TABLES = [
  'CREATE TABLE own_prices (target TEXT PRIMARY KEY, version BIGINT NOT NULL, body TEXT NOT NULL)',
  // One row each. The list is apart, since the other is read for every request.
  'CREATE TABLE price_state (version BIGINT NOT NULL, backfilled TEXT NOT NULL, repriced BIGINT NOT NULL)',
  `INSERT INTO price_state VALUES (0, '', 0)`,
  'CREATE TABLE price_list (date TEXT NOT NULL, body TEXT NOT NULL)',
]

const json = JSON.stringify
const countChange = (tx: Transaction) => tx.run('UPDATE price_state SET version = version + 1')
const stateOf = async (database: Database) =>
  (await database.one<PriceState>('SELECT * FROM price_state')) ?? { version: 0, backfilled: '', repriced: 0 }

/** Own prices and the list are the same for all projects, and are kept in the `shared` one's database. */
export const priceStore = (database: Database, shared: Database): PriceStore => ({
  state: batched<void, PriceState>(async () => {
    const [own, all = own] = await Promise.all([stateOf(database), shared === database ? undefined : stateOf(shared)])
    return () => ({ ...own, version: all.version })
  }),
  async own() {
    const rows = await shared.all<{ version: number; body: string }>(
      'SELECT version, body FROM own_prices ORDER BY target',
    )
    return rows.map(({ version, body }) => ({ ...JSON.parse(body), version }))
  },
  setOwn: (key, price, expected) =>
    shared.write(async (tx) => {
      const target = json(key)
      const held = await tx.one<{ version: number }>('SELECT version FROM own_prices WHERE target = ?', target)
      if (expected !== undefined && expected !== (held?.version ?? null))
        throw new ConflictError('This price was changed in another tab or on the command line.')
      countChange(tx)
      tx.run('DELETE FROM own_prices WHERE target = ?', target)
      if (price) tx.run('INSERT INTO own_prices SELECT ?, version, ? FROM price_state', target, json(price))
    }),
  list: async <List>() => (await shared.bodies<List>('SELECT body FROM price_list'))[0],
  saveList: (list) =>
    shared.write((tx) => {
      tx.run('DELETE FROM price_list WHERE date <= ?', list.date)
      tx.run('INSERT INTO price_list SELECT ?, ? WHERE NOT EXISTS (SELECT 1 FROM price_list)', list.date, json(list))
      countChange(tx)
    }),
  async unpricedRuns() {
    const rows = await database.all<{ id: string; labels: string }>(
      'SELECT id, labels FROM runs WHERE run IN (SELECT run FROM runs WHERE instr(labels, ?) > 0) ORDER BY run',
      json(['price', 'none'] satisfies Label),
    )
    return rows.map(({ id, labels }) => ({ id, labels: readLabels(labels) }))
  },
  reprice: ({ eventCount, events, listing, labels, rollup }) =>
    database.write(async (tx) => {
      const stored = await findRun(tx, listing.id)
      const sql = 'UPDATE runs SET listing = ? WHERE id = ? AND event_count = ? AND lease_until IS NULL'
      if (stored?.revision !== null || !(await tx.change(sql, json(listing), listing.id, eventCount)))
        throw new ConflictError(`Run ${listing.id} changed while it was being priced.`)
      for (const event of events)
        tx.run(
          'UPDATE events SET body = ? WHERE run = ? AND seq = ?',
          tx.dialect.eventBody(json(event)),
          stored.run,
          event.seq,
        )
      await reindexRuns(tx, [{ stored, labels, rollup }])
      noteChange(tx)
      tx.run('UPDATE price_state SET repriced = repriced + 1')
    }),
  markBackfilled: async (name) => void (await database.change('UPDATE price_state SET backfilled = ?', name)),
})

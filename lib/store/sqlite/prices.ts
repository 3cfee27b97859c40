import { ConflictError } from '../../base/input-error'
import type { Label } from '../../trace/listing/run-filter'
import type { Write } from './connect'
import type { Database } from './database'
import { findRun, noteChange, readLabels, relabel, setRollup } from './runs/run-rows'
import type { PriceState, PriceStore } from '../price-store'

export const PRICE_TABLES = [
  'CREATE TABLE own_prices (target TEXT PRIMARY KEY, version BIGINT NOT NULL, body TEXT NOT NULL)',
  // One row each. The list is apart, since the other is read for every request.
  'CREATE TABLE price_state (version BIGINT NOT NULL, backfilled TEXT NOT NULL, repriced BIGINT NOT NULL)',
  `INSERT INTO price_state VALUES (0, '', 0)`,
  'CREATE TABLE price_list (date TEXT NOT NULL, body TEXT NOT NULL)',
]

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
        .map(({ id, labels }) => ({ id, labels: readLabels(labels) })),
    reprice: async ({ eventCount, events, listing, labels, rollup }) =>
      database.write((write) => {
        const stored = findRun(database, listing.id)
        const sql = 'UPDATE runs SET listing = ? WHERE id = ? AND event_count = ? AND lease_until IS NULL'
        if (stored?.revision !== null || !write(sql, json(listing), listing.id, eventCount))
          throw new ConflictError(`Run ${listing.id} changed while it was being priced.`)
        for (const event of events)
          write('UPDATE events SET body = ? WHERE run = ? AND seq = ?', json(event), stored.run, event.seq)
        relabel(write, stored, labels)
        setRollup(write, stored, rollup)
        noteChange(write)
        write('UPDATE price_state SET repriced = repriced + 1')
      }),
    markBackfilled: async (name) => void database.change('UPDATE price_state SET backfilled = ?', name),
  }
}

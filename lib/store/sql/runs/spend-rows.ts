import { UNTIMED } from '../../../trace/listing/rollup'
import { activeRangeOf } from '../../../trace/listing/run-filter'
import type { RunStore, SpendRow } from '../../run-store'
import type { Database } from '../database'
import { labelValue } from './label-sql'
import { rowsOfRuns } from './rows-of-runs'

export const SPEND_TABLES = ['model_spend', 'tool_spend'].map(
  (table) => `CREATE TABLE ${table} (
    run INTEGER NOT NULL, at BIGINT NOT NULL, name TEXT NOT NULL, price TEXT NOT NULL, estimated INTEGER NOT NULL,
    tokens BIGINT NOT NULL, usd DOUBLE PRECISION NOT NULL, PRIMARY KEY (run, at, name, price)
  ) WITHOUT ROWID`,
)

type MeasuresRow = [number, number, number, number, number, number, stops: string | null]

export function spendReader(database: Database): Pick<RunStore, 'spendRows' | 'runMeasures' | 'adviceRollups'> {
  const { jsonRows } = database.dialect
  /** SQLite's own JSON keeps only 15 digits of a number. That is ample for money, and times are whole. */
  const spendSql = (key: string, from: string) =>
    `SELECT ${jsonRows('run, at, json(name), price, estimated, tokens, usd')} AS rows FROM (
      SELECT run, at, ${key} AS name, price, estimated, tokens, usd FROM ${from} WHERE run IN ? AND at >= ? AND at < ? ORDER BY run, at
    ) AS spend`
  const failures = '(SELECT COALESCE(SUM(failures), 0) FROM run_tools WHERE run = totals.run)'
  const stops = "(SELECT string_agg(reason, ' ') FROM run_stops WHERE run = totals.run)"
  const measures = `SELECT ${jsonRows(`run, tokens, usd, example_usd, unpriced, ${failures}, ${stops}`)} AS rows
    FROM (SELECT * FROM run_totals WHERE run IN ? ORDER BY run) AS totals`
  const advice = `SELECT ${jsonRows('id, json(advice)')} AS rows
    FROM (SELECT id, advice FROM run_advice JOIN runs USING (run) WHERE run IN ? ORDER BY run) AS advised`

  return {
    spendRows(filter, by, signal) {
      const { from, to } = activeRangeOf(filter)
      const range = [(filter.since ?? filter.until) ? Math.max(from, UNTIMED + 1) : from, to]
      if (by === 'model' || by === 'tool')
        return rowsOfRuns<SpendRow>(
          database,
          filter,
          (keys) => [spendSql('name', `${by}_spend`), keys, ...range],
          signal,
        )
      const [value, ...values] = labelValue(by)
      const sql = spendSql(`COALESCE(${value}, '""')`, 'model_spend JOIN runs USING (run)')
      return rowsOfRuns<SpendRow>(database, filter, (keys) => [sql, ...values, keys, ...range], signal)
    },
    adviceRollups: (filter, signal) => rowsOfRuns(database, filter, (keys) => [advice, keys], signal),
    async runMeasures(filter, signal) {
      const rows = await rowsOfRuns<MeasuresRow>(database, filter, (keys) => [measures, keys], signal)
      return rows.map(([run, tokens, usd, exampleUsd, unpriced, failures, stops]) => {
        return { run, tokens, usd, exampleUsd, unpriced, failures, stops: stops?.split(' ') ?? [] }
      })
    },
  }
}

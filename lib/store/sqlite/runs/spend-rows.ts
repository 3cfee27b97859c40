import { UNTIMED } from '../../../trace/listing/rollup'
import { activeRangeOf } from '../../../trace/listing/run-filter'
import type { RunMeasures, RunStore, SpendRow } from '../../run-store'
import type { Database } from '../database'
import { labelValue } from './label-sql'
import { rowsOfRuns } from './rows-of-runs'

export const SPEND_TABLES = ['model_spend', 'tool_spend'].map(
  (table) => `CREATE TABLE ${table} (
    run INTEGER NOT NULL, at BIGINT NOT NULL, name TEXT NOT NULL, price TEXT NOT NULL, estimated INTEGER NOT NULL,
    tokens BIGINT NOT NULL, usd DOUBLE PRECISION NOT NULL, PRIMARY KEY (run, at, name, price)
  ) WITHOUT ROWID`,
)

/** SQLite's own JSON keeps only 15 digits of a number. That is ample for money, and times are whole. */
const spendSql = (key: string, from: string) =>
  `SELECT json_group_array(json_array(run, at, json(${key}), price, estimated, tokens, usd)) AS rows
  FROM ${from} WHERE run IN (SELECT value FROM json_each(?)) AND at >= ? AND at < ?`

const MEASURES = `SELECT json_group_array(json_object(
    'run', run, 'tokens', tokens, 'usd', usd, 'exampleUsd', example_usd, 'unpriced', unpriced,
    'failures', (SELECT TOTAL(failures) FROM run_tools WHERE run = totals.run),
    'stops', (SELECT json_group_array(reason) FROM run_stops WHERE run = totals.run)
  )) AS rows FROM run_totals AS totals WHERE run IN (SELECT value FROM json_each(?))`

const ADVICE = `SELECT json_group_array(json_array(id, json(advice))) AS rows
  FROM run_advice JOIN runs USING (run) WHERE run IN (SELECT value FROM json_each(?))`

export function spendReader(database: Database): Pick<RunStore, 'spendRows' | 'runMeasures' | 'adviceRollups'> {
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
      const sql = spendSql(`COALESCE(${value}, '""')`, 'model_spend CROSS JOIN runs USING (run)')
      return rowsOfRuns<SpendRow>(database, filter, (keys) => [sql, ...values, keys, ...range], signal)
    },
    adviceRollups: (filter, signal) => rowsOfRuns(database, filter, (keys) => [ADVICE, keys], signal),
    runMeasures: (filter, signal) => rowsOfRuns<RunMeasures>(database, filter, (keys) => [MEASURES, keys], signal),
  }
}

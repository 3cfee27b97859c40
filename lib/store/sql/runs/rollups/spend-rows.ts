import { UNTIMED } from '../../../../trace/listing/rollup'
import { activeRangeOf } from '../../../../trace/listing/run-filter'
import { BY_OWNER, isDimension } from '../../../../trace/listing/spend'
import type { RunQuery, RunStore, SpendRow } from '../../../run-store'
import type { Database } from '../../database'
import type { Statement } from '../../statement'
import { experimentRunsCondition } from '../find/run-conditions'
import { labelValue } from '../label-sql'
import { jsonRowsOf, rowsOfRuns } from '../find/rows-of-runs'

type MeasuresRow = [number, number, number, number, number, number, stops: string | null]

/** For the runs that a condition on `run` picks. SQLite's own JSON keeps 15 digits: ample for money, and times are whole. */
function spendStatement({ dialect }: Database, filter: RunQuery, by: string, [among, ...chosen]: Statement): Statement {
  const { from, to } = activeRangeOf(filter)
  const [value, ...values]: Statement =
    by === BY_OWNER ? [`'"' || owner || '"'`] : isDimension(by) ? ['name'] : labelValue(by)
  return [
    `SELECT ${dialect.jsonRows('run, at, json(name), price, estimated, tokens, usd')} AS rows FROM (
      SELECT run, at, COALESCE(${value}, '""') AS name, price, estimated, tokens, usd
      FROM ${isDimension(by) ? `${by}_spend` : 'model_spend JOIN runs USING (run)'}
      WHERE ${among} AND at >= ? AND at < ? ORDER BY run, at
    ) AS spend`,
    ...values,
    ...chosen,
    (filter.since ?? filter.until) ? Math.max(from, UNTIMED + 1) : from,
    to,
  ]
}

/** Of some models or tools, for a filter that asks only about time and experiments. */
export function spendRowsNamed(database: Database, filter: RunQuery, by: string, names: string[]): Promise<SpendRow[]> {
  const isListed = `EXISTS (SELECT 1 FROM runs WHERE run = ${by === 'tool' ? 'tool' : 'model'}_spend.run AND ${experimentRunsCondition(filter)})`
  const among: Statement = [`name IN ? AND ${isListed}`, names.map((name) => JSON.stringify(name))]
  return jsonRowsOf(database, spendStatement(database, filter, by, among))
}

export function spendReader(database: Database): Pick<RunStore, 'spendRows' | 'runMeasures' | 'adviceRollups'> {
  const { jsonRows } = database.dialect
  const failures = '(SELECT COALESCE(SUM(failures), 0) FROM run_tools WHERE run = totals.run)'
  const stops = "(SELECT string_agg(reason, ' ') FROM run_stops WHERE run = totals.run)"
  const measures = `SELECT ${jsonRows(`run, tokens, usd, example_usd, unpriced, ${failures}, ${stops}`)} AS rows
    FROM (SELECT * FROM run_totals WHERE run IN ? ORDER BY run) AS totals`
  const advice = `SELECT ${jsonRows('id, json(advice)')} AS rows
    FROM (SELECT id, advice FROM run_advice JOIN runs USING (run) WHERE run IN ? ORDER BY run) AS advised`

  return {
    spendRows: (filter, by, signal) =>
      rowsOfRuns(database, filter, (keys) => spendStatement(database, filter, by, ['run IN ?', keys]), signal),
    adviceRollups: (filter, signal) => rowsOfRuns(database, filter, (keys) => [advice, keys], signal),
    async runMeasures(filter, signal) {
      const rows = await rowsOfRuns<MeasuresRow>(database, filter, (keys) => [measures, keys], signal)
      return rows.map(([run, tokens, usd, exampleUsd, unpriced, failures, stops]) => {
        return { run, tokens, usd, exampleUsd, unpriced, failures, stops: stops?.split(' ') ?? [] }
      })
    },
  }
}

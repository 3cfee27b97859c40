import { type Money, type RunRollup, type SpendRollup, UNTIMED } from '../../../../trace/listing/rollup'
import type { RunIndex } from '../../../run-store'
import type { Transaction } from '../../database'
import { insertRows } from '../../insert-rows'
import type { Value } from '../../statement'

/** The runs whose rollup is stale. */
export const STALE = 'runs_behind'

export const ROLLUP_TABLES = [
  // When a run paid, other than in the quarter of an hour in which it started.
  `CREATE TABLE later_spend (
    run INTEGER NOT NULL, at BIGINT NOT NULL, created_at BIGINT NOT NULL, PRIMARY KEY (run, at)
  ) WITHOUT ROWID`,
  'CREATE INDEX later_spend_by_time ON later_spend (at, created_at, run)',
  'CREATE INDEX run_observations_by_cost ON run_observations (usd DESC, tokens DESC, run, seq)',
]

const json = JSON.stringify
const moneyOf = ({ tokens, usd, exampleUsd, unpriced }: Money) => [tokens, usd, exampleUsd, unpriced]

const spendRows =
  (of: SpendRollup['dimension']) =>
  ({ spend }: RunRollup) =>
    spend.flatMap((row) =>
      row.dimension === of ? [[row.at, json(row.name), row.price, row.estimated, row.tokens, row.usd]] : [],
    )

/** Each table's rows for one run, after its key. */
const ROLLUP_ROWS: Record<string, (rollup: RunRollup, createdAt: number) => Value[][]> = {
  run_totals: (rollup) => [[rollup.estimated, ...moneyOf(rollup)]],
  run_stops: ({ stops }, createdAt) => stops.map(({ reason, tool, turns }) => [createdAt, reason, json(tool), turns]),
  run_tools: ({ tools }) =>
    tools.map((row) => [
      json(row.tool),
      row.calls,
      row.failures,
      row.timed,
      row.ms,
      row.sized,
      row.size,
      ...moneyOf(row),
      row.inAgentsTokens,
      row.inAgentsUsd,
    ]),
  model_spend: spendRows('model'),
  tool_spend: spendRows('tool'),
  later_spend: ({ spend }, createdAt) =>
    [...new Set(spend.map(({ at }) => at))].flatMap((at) =>
      at > UNTIMED && at !== createdAt ? [[at, createdAt]] : [],
    ),
  run_advice: ({ advice }) => [[json(advice)]],
  run_observations: ({ observations }) =>
    observations.map((row) => [row.seq, json(row.tool), row.size, row.sends, ...moneyOf(row)]),
}

/** For runs that have no rollup yet, or whose rollup becomes stale. The caller changes the sums. */
export function insertRollups(
  tx: Transaction,
  runs: ({ run: number; createdAt: number } & Pick<RunIndex, 'rollup'>)[],
): void {
  for (const [table, rowsOf] of Object.entries(ROLLUP_ROWS)) {
    const rows = runs.flatMap(({ run, createdAt, rollup }) =>
      rollup === 'stale' ? [] : rowsOf(rollup, createdAt).map((row) => [run, ...row]),
    )
    insertRows(tx, table, rows)
  }
  const stale = runs.flatMap(({ run, rollup }) => (rollup === 'stale' ? [[run]] : []))
  insertRows(tx, STALE, stale, 'ON CONFLICT DO NOTHING')
}

export function removeRollups(tx: Transaction, runs: number[]): void {
  if (runs.length === 0) return
  for (const table of [...Object.keys(ROLLUP_ROWS), STALE]) tx.run(`DELETE FROM ${table} WHERE run IN ?`, runs)
}

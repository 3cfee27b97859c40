import type { Money, RunRollup, SpendRollup } from '../../../trace/listing/rollup'
import type { Label } from '../../../trace/listing/run-filter'
import type { Value } from '../statement'
import type { Queries, Transaction } from '../database'
import { insertRows } from '../insert-rows'
import type { RunIndex } from '../../run-store'
import { annotatedLabels } from './annotations'

// The rows that list a run and count it, whether it is made here or imported.

export interface Stored {
  run: number
  id: string
  owner: string
  revision: string | null
  digest: string | null
  createdAt: number
  eventCount: number
  indexedCount: number
  labels: string
  annotations: string | null
}

type WithRollup = Pick<Stored, 'run' | 'createdAt'> & Pick<RunIndex, 'rollup'>

/** The runs whose rollup is stale. */
export const STALE = 'runs_behind'

/** In characters. PostgreSQL cannot index a much longer one. */
const LONGEST_LISTED_LABEL = 800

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
  run_advice: ({ advice }) => [[json(advice)]],
  run_observations: ({ observations }) =>
    observations.map((row) => [row.seq, json(row.tool), row.size, row.sends, ...moneyOf(row)]),
}

const SELECT_RUNS = `SELECT run, id, owner, revision, digest, created_at AS "createdAt", event_count AS "eventCount",
  indexed_count AS "indexedCount", labels, annotations FROM runs`

export const findRun = (queries: Queries, id: string): Promise<Stored | undefined> =>
  queries.one(`${SELECT_RUNS} WHERE id = ?`, id)

export async function findRuns(queries: Queries, ids: readonly string[]): Promise<Map<string, Stored>> {
  const found = await queries.all<Stored>(`${SELECT_RUNS} WHERE id IN ?`, ids)
  return new Map(found.map((stored) => [stored.id, stored]))
}

export const noteChange = (tx: Transaction): void => tx.run('UPDATE changes SET version = version + 1')

/** The first of `count` keys in a row that no run has had. */
export async function newKeys(tx: Transaction, count: number): Promise<number> {
  const row = await tx.one<{ version: number }>('UPDATE changes SET version = version + ? RETURNING version', count)
  return (row?.version ?? count) - count + 1
}

export const labelLines = (labels: Label[], annotations: string | null): string[] => [
  ...new Set(annotatedLabels(labels, annotations).map((label) => json(label))),
]

export const readLabels = (lines: string): Label[] => JSON.parse(`[${lines.replaceAll('\n', ',')}]`)

const linesIn = ({ labels }: Pick<Stored, 'labels'>) => labels.split('\n').filter(Boolean)

/** Counts a run more for each line that is `added`, and one less for each that is `removed`. */
export function countLabels(tx: Transaction, added: string[], removed: string[] = []): void {
  const counts = new Map<string, number>()
  for (const line of added) counts.set(line, (counts.get(line) ?? 0) + 1)
  for (const line of removed) counts.set(line, (counts.get(line) ?? 0) - 1)
  const changed = [...counts].filter(([line, count]) => count !== 0 && line.length <= LONGEST_LISTED_LABEL)
  insertRows(tx, 'labels', changed, 'ON CONFLICT (label) DO UPDATE SET runs = labels.runs + excluded.runs')
  const fewer = changed.flatMap(([line, count]) => (count < 0 ? line : []))
  if (fewer.length > 0) tx.run('DELETE FROM labels WHERE label IN ? AND runs <= 0', fewer)
}

export function relabel(tx: Transaction, stored: Stored, labels: Label[]): void {
  const lines = labelLines(labels, stored.annotations)
  countLabels(tx, lines, linesIn(stored))
  tx.run('UPDATE runs SET labels = ? WHERE run = ?', lines.join('\n'), stored.run)
}

/** For runs that have no rollup yet, or whose rollup becomes stale. */
export function insertRollups(tx: Transaction, runs: WithRollup[]): void {
  for (const [table, rowsOf] of Object.entries(ROLLUP_ROWS)) {
    const rows = runs.flatMap(({ run, createdAt, rollup }) =>
      rollup === 'stale' ? [] : rowsOf(rollup, createdAt).map((row) => [run, ...row]),
    )
    insertRows(tx, table, rows)
  }
  for (const { run, rollup } of runs)
    if (rollup === 'stale') tx.run(`INSERT INTO ${STALE} VALUES (?) ON CONFLICT DO NOTHING`, run)
}

function removeRollups(tx: Transaction, runs: number[]): void {
  for (const table of [...Object.keys(ROLLUP_ROWS), STALE]) tx.run(`DELETE FROM ${table} WHERE run IN ?`, runs)
}

export function setRollup(tx: Transaction, stored: Stored, rollup: RunIndex['rollup']): void {
  if (rollup !== 'stale') removeRollups(tx, [stored.run])
  insertRollups(tx, [{ ...stored, rollup }])
}

/** Their events and their words stay until they are swept. */
export function removeRuns(tx: Transaction, runs: Stored[]): void {
  if (runs.length === 0) return
  const keys = runs.map(({ run }) => run)
  countLabels(tx, [], runs.flatMap(linesIn))
  removeRollups(tx, keys)
  for (const table of ['experiment_runs', 'runs']) tx.run(`DELETE FROM ${table} WHERE run IN ?`, keys)
}

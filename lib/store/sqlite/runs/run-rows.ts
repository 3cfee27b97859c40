import type { Money, RunRollup, SpendRollup } from '../../../trace/listing/rollup'
import type { Label } from '../../../trace/listing/run-filter'
import type { Value, Write } from '../connect'
import type { Database } from '../database'
import { insertRows } from '../insert-rows'
import type { RunIndex } from '../../run-store'
import { annotatedLabels } from './annotations'

// The rows that list a run and count it, whether it is made here or imported.

export interface Stored {
  run: number
  id: string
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

const SELECT_RUNS = `SELECT run, id, revision, digest, created_at AS "createdAt", event_count AS "eventCount",
  indexed_count AS "indexedCount", labels, annotations FROM runs`

export const findRun = (database: Database, id: string): Stored | undefined =>
  database.all<Stored>(`${SELECT_RUNS} WHERE id = ?`, id)[0]

export function findRuns(database: Database, ids: readonly string[]): Map<string, Stored> {
  const found = database.all<Stored>(`${SELECT_RUNS} WHERE id IN (SELECT value FROM json_each(?))`, json(ids))
  return new Map(found.map((stored) => [stored.id, stored]))
}

export const noteChange = (write: Write, count = 1): void =>
  void write('UPDATE changes SET version = version + ?', count)

/** The first of `count` keys in a row that no run has had. */
export function newKeys(database: Database, write: Write, count: number): number {
  noteChange(write, count)
  return (database.all<{ version: number }>('SELECT version FROM changes')[0]?.version ?? count) - count + 1
}

export const labelLines = (labels: Label[], annotations: string | null): string[] => [
  ...new Set(annotatedLabels(labels, annotations).map((label) => json(label))),
]

export const readLabels = (lines: string): Label[] => JSON.parse(`[${lines.replaceAll('\n', ',')}]`)

/** Counts one more run for each line. */
export function countLabels(write: Write, lines: string[]): void {
  const counts = new Map<string, number>()
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1)
  for (const count of counts)
    write(
      'INSERT INTO labels VALUES (?, ?) ON CONFLICT (label) DO UPDATE SET runs = labels.runs + excluded.runs',
      ...count,
    )
}

export function relabel(write: Write, stored: Stored, labels: Label[]): void {
  const [had, has] = [new Set(stored.labels.split('\n').filter(Boolean)), labelLines(labels, stored.annotations)]
  countLabels(
    write,
    has.filter((label) => !had.delete(label)),
  )
  for (const label of had)
    if (!write('UPDATE labels SET runs = runs - 1 WHERE label = ? AND runs > 1', label))
      write('DELETE FROM labels WHERE label = ?', label)
  write('UPDATE runs SET labels = ? WHERE run = ?', has.join('\n'), stored.run)
}

/** For runs that have no rollup yet, or whose rollup becomes stale. */
export function insertRollups(write: Write, runs: WithRollup[]): void {
  for (const [table, rowsOf] of Object.entries(ROLLUP_ROWS)) {
    const rows = runs.flatMap(({ run, createdAt, rollup }) =>
      rollup === 'stale' ? [] : rowsOf(rollup, createdAt).map((row) => [run, ...row]),
    )
    insertRows(write, table, rows)
  }
  for (const { run, rollup } of runs)
    if (rollup === 'stale') write(`INSERT INTO ${STALE} VALUES (?) ON CONFLICT DO NOTHING`, run)
}

function removeRollup(write: Write, run: number): void {
  for (const table of [...Object.keys(ROLLUP_ROWS), STALE]) write(`DELETE FROM ${table} WHERE run = ?`, run)
}

export function setRollup(write: Write, stored: Stored, rollup: RunIndex['rollup']): void {
  if (rollup !== 'stale') removeRollup(write, stored.run)
  insertRollups(write, [{ ...stored, rollup }])
}

/** Its events and its words stay until they are swept. */
export function removeRun(write: Write, stored: Stored): void {
  relabel(write, { ...stored, annotations: null }, [])
  removeRollup(write, stored.run)
  for (const table of ['experiment_runs', 'runs']) write(`DELETE FROM ${table} WHERE run = ?`, stored.run)
}

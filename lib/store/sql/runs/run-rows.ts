import type { Label } from '../../../trace/listing/run-filter'
import type { Queries, Transaction } from '../database'
import { insertRows } from '../insert-rows'
import type { SummedRun } from '../sums/change-sums'
import { summedRuns } from '../sums/summed-runs'
import { annotatedLabels } from './annotations'
import { removeRollups } from './rollups/rollup-rows'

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

/** In characters. PostgreSQL cannot index a much longer one. */
const LONGEST_LISTED_LABEL = 800

const json = JSON.stringify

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

export const linesIn = ({ labels }: Pick<Stored, 'labels'>) => labels.split('\n').filter(Boolean)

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

/** Their events and their words stay until they are swept. Gives what the caller is to take out of the sums. */
export async function removeRuns(tx: Transaction, runs: Stored[]): Promise<SummedRun[]> {
  if (runs.length === 0) return []
  const keys = runs.map(({ run }) => run)
  const summed = await summedRuns(tx, keys)
  countLabels(tx, [], runs.flatMap(linesIn))
  removeRollups(tx, keys)
  for (const table of ['experiment_runs', 'runs']) tx.run(`DELETE FROM ${table} WHERE run IN ?`, keys)
  return [...summed.values()]
}

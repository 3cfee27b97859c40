import type { SortColumn } from '../../../trace/listing/run-filter'
import type { RunQuery, RunStore } from '../../run-store'
import type { Database, Dialect } from '../database'
import { annotatedListing, type ListingRow } from './annotations'
import { runsAt, versionOf, whereOf } from './find-runs'
import { labelValue } from './label-sql'
import { rowsOfRuns } from './rows-of-runs'

const columnsOf = ({ jsonText: text, jsonNumber: number }: Dialect): Record<string, string> =>
  ({
    title: `lower(NULLIF(${text('listing', 'title')}, ''))`,
    mark: text('annotations', 'mark.verdict'),
    stop: `COALESCE(${text('listing', 'stopReason')}, NULLIF(${text('listing', 'status')}, 'stopped'))`,
    origin: `lower(COALESCE(${text('annotations', 'labels.service')}, ${text('listing', 'service')}, ${text('listing', 'scenario')}))`,
    model: text('listing', 'model'),
    modelCalls: number('listing', 'modelCalls'),
    toolCalls: number('listing', 'toolCalls'),
    tokens: number('listing', 'tokens'),
    cost: `COALESCE(${number('listing', 'costUsd')}, ${number('listing', 'knownUsd')})`,
  }) satisfies Record<Exclude<SortColumn, 'started'>, string>

type Sorted = [run: number, createdAt: number, value: string | number | null]

/** The sorting is not left to SQLite, which would hold the thread until it had read every run. */
async function sortedKeys(database: Database, filter: RunQuery, sort: string): Promise<number[]> {
  const [column, sign] = sort.startsWith('-') ? [sort.slice(1), -1] : [sort, 1]
  if (column === 'started') {
    const [where, ...values] = whereOf(database, filter)
    const sql = `SELECT string_agg(CAST(run AS TEXT), ',' ORDER BY created_at, run) AS keys FROM runs WHERE ${where}`
    const keys: number[] = JSON.parse(`[${(await database.one<{ keys: string | null }>(sql, ...values))?.keys ?? ''}]`)
    return sign > 0 ? keys : keys.toReversed()
  }
  const [value, ...values] = column.startsWith('label.')
    ? labelValue(column.slice('label.'.length))
    : [columnsOf(database.dialect)[column]]
  const sql = `SELECT ${database.dialect.jsonRows(`run, created_at, ${value}`)} AS rows FROM runs WHERE run IN ?`
  const rows = await rowsOfRuns<Sorted>(database, filter, (keys) => [sql, ...values, keys])
  const byValue = (a: Sorted[2], b: Sorted[2]) =>
    a === b ? 0 : a === null ? 1 : b === null ? -1 : a < b ? -sign : sign
  return rows.toSorted((a, b) => byValue(a[2], b[2]) || b[1] - a[1] || b[0] - a[0]).map(([run]) => run)
}

export function runSorter(database: Database): Pick<RunStore, 'sortedRuns'> {
  /** The last order that was asked for, so that scrolling through it sorts only once. */
  let last = { query: '', keys: new Array<number>() }

  return {
    async sortedRuns(filter, sort, offset, limit) {
      const query = JSON.stringify([await versionOf(database), filter, sort])
      const keys = last.query === query ? last.keys : await sortedKeys(database, filter, sort)
      last = { query, keys }
      const rows = await runsAt<ListingRow>(database, 'owner, listing, annotations', keys.slice(offset, offset + limit))
      return { runs: rows.map(annotatedListing), next: null, total: keys.length }
    },
  }
}

import type { RunFilter, SortColumn } from '../../../trace/listing/run-filter'
import type { RunStore } from '../../run-store'
import type { Database } from '../database'
import { annotatedListing, type ListingRow } from './annotations'
import { versionOf, whereOf } from './find-runs'
import { labelValue } from './label-sql'
import { rowsOfRuns } from './rows-of-runs'

const COLUMNS: Record<string, string> = {
  title: `lower(NULLIF(listing ->> 'title', ''))`,
  mark: `annotations ->> '$.mark.verdict'`,
  stop: `COALESCE(listing ->> 'stopReason', NULLIF(listing ->> 'status', 'stopped'))`,
  origin: `lower(COALESCE(annotations ->> '$.labels.service', listing ->> 'service', listing ->> 'scenario'))`,
  model: `listing ->> 'model'`,
  modelCalls: `listing ->> 'modelCalls'`,
  toolCalls: `listing ->> 'toolCalls'`,
  tokens: `listing ->> 'tokens'`,
  cost: `COALESCE(listing ->> 'costUsd', listing ->> 'knownUsd')`,
} satisfies Record<Exclude<SortColumn, 'started'>, string>

type Sorted = [run: number, createdAt: number, value: string | number | null]

/** The sorting is not left to SQLite, which would hold the thread until it had read every run. */
async function sortedKeys(database: Database, filter: RunFilter, sort: string): Promise<number[]> {
  const [column, sign] = sort.startsWith('-') ? [sort.slice(1), -1] : [sort, 1]
  if (column === 'started') {
    const [where, ...values] = whereOf(filter)
    const sql = `SELECT json_group_array(run) AS keys FROM (SELECT run FROM runs WHERE ${where} ORDER BY created_at, run)`
    const keys: number[] = JSON.parse(database.all<{ keys: string }>(sql, ...values)[0]?.keys ?? '[]')
    return sign > 0 ? keys : keys.toReversed()
  }
  const [value, ...values] = column.startsWith('label.') ? labelValue(column.slice('label.'.length)) : [COLUMNS[column]]
  const sql = `SELECT json_group_array(json_array(run, created_at, ${value})) AS rows FROM runs WHERE run IN (SELECT value FROM json_each(?))`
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
      const query = JSON.stringify([versionOf(database), filter, sort])
      const keys = last.query === query ? last.keys : await sortedKeys(database, filter, sort)
      last = { query, keys }
      const rows = database.all<ListingRow>(
        'SELECT listing, annotations FROM json_each(?) CROSS JOIN runs ON run = value ORDER BY key',
        JSON.stringify(keys.slice(offset, offset + limit)),
      )
      return { runs: rows.map(annotatedListing), next: null, total: keys.length }
    },
  }
}

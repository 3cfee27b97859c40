import type { RunPage } from '../../../../trace/listing/listing'
import type { SortColumn } from '../../../../trace/listing/run-filter'
import type { RunQuery, RunStore } from '../../../run-store'
import type { Database, Dialect } from '../../database'
import { byStart, countRuns, listingsAt, SEARCHED_AHEAD, versionOf } from './find-runs'
import { labelValue } from '../label-sql'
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
  const [value, ...values] = column.startsWith('label.')
    ? labelValue(column.slice('label.'.length))
    : [columnsOf(database.dialect)[column]]
  const sql = `SELECT ${database.dialect.jsonRows(`run, created_at, ${value}`)} AS rows FROM runs WHERE run IN ?`
  const rows = await rowsOfRuns<Sorted>(database, filter, (keys) => [sql, ...values, keys])
  const byValue = (a: Sorted[2], b: Sorted[2]) =>
    a === b ? 0 : a === null ? 1 : b === null ? -1 : a < b ? -sign : sign
  return rows.toSorted((a, b) => byValue(a[2], b[2]) || b[1] - a[1] || b[0] - a[0]).map(([run]) => run)
}

/** Counting all that a search finds would take reading each one's words, so it is counted only a little past the page. */
async function pageByStart(
  database: Database,
  filter: RunQuery,
  order: 'ASC' | 'DESC',
  offset: number,
  limit: number,
): Promise<RunPage> {
  const found = await byStart(database, filter, { order, offset, limit })
  const runs = await listingsAt(
    database,
    found.slice(0, limit).map(({ run }) => run),
  )
  if (!filter.q || (offset > 0 && found.length === 0))
    return { runs, next: null, total: await countRuns(database, filter) }
  return {
    runs,
    next: null,
    total: offset + found.length,
    ...(found.length === limit + SEARCHED_AHEAD && { atLeast: true }),
  }
}

export function runSorter(database: Database): Pick<RunStore, 'sortedRuns'> {
  /** The last order that was asked for, so that scrolling through it sorts only once. */
  let last = { query: '', keys: new Array<number>() }

  return {
    async sortedRuns(filter, sort, offset, limit) {
      if (/^-?started$/.test(sort))
        return pageByStart(database, filter, sort === 'started' ? 'ASC' : 'DESC', offset, limit)
      const query = JSON.stringify([await versionOf(database), filter, sort])
      const keys = last.query === query ? last.keys : await sortedKeys(database, filter, sort)
      last = { query, keys }
      return { runs: await listingsAt(database, keys.slice(offset, offset + limit)), next: null, total: keys.length }
    },
  }
}

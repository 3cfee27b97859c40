import type { RunFilter, SortColumn } from '../../../trace/listing/run-filter'
import type { RunStore } from '../../run-store'
import type { Statement } from '../connect'
import type { Database } from '../database'
import { annotatedListing, type ListingRow } from './annotations'
import { versionOf, whereOf } from './find-runs'
import { labelValue } from './label-sql'

const COLUMNS: Record<string, string> = {
  started: 'created_at',
  title: `NULLIF(listing ->> 'title', '') COLLATE NOCASE`,
  mark: `annotations ->> '$.mark.verdict'`,
  stop: `COALESCE(listing ->> 'stopReason', NULLIF(listing ->> 'status', 'stopped'))`,
  origin: `COALESCE(annotations ->> '$.labels.service', listing ->> 'service', listing ->> 'scenario') COLLATE NOCASE`,
  model: `listing ->> 'model'`,
  modelCalls: `listing ->> 'modelCalls'`,
  toolCalls: `listing ->> 'toolCalls'`,
  tokens: `listing ->> 'tokens'`,
  cost: `COALESCE(listing ->> 'costUsd', listing ->> 'knownUsd')`,
} satisfies Record<SortColumn, string>

function orderOf(sort: string): Statement {
  const [column, direction] = sort.startsWith('-') ? [sort.slice(1), 'DESC'] : [sort, 'ASC']
  if (column === 'started') return [`created_at ${direction}, run ${direction}`]
  const [value, ...values] = column.startsWith('label.') ? labelValue(column.slice('label.'.length)) : [COLUMNS[column]]
  return [`${value} ${direction} NULLS LAST, created_at DESC, run DESC`, ...values]
}

export function runSorter(database: Database): Pick<RunStore, 'sortedRuns'> {
  /** The last order that was asked for, so that scrolling through it sorts only once. */
  let last = { query: '', keys: new Array<number>() }

  function sortedKeys(filter: RunFilter, sort: string): number[] {
    const query = JSON.stringify([versionOf(database), filter, sort])
    if (last.query === query) return last.keys
    const [[where, ...values], [order, ...orderValues]] = [whereOf(filter), orderOf(sort)]
    const sql = `SELECT json_group_array(run) AS keys FROM (SELECT run FROM runs WHERE ${where} ORDER BY ${order})`
    const keys: number[] = JSON.parse(database.all<{ keys: string }>(sql, ...values, ...orderValues)[0]?.keys ?? '[]')
    last = { query, keys }
    return keys
  }

  return {
    async sortedRuns(filter, sort, offset, limit) {
      const keys = sortedKeys(filter, sort)
      const rows = database.all<ListingRow>(
        'SELECT listing, annotations FROM json_each(?) CROSS JOIN runs ON run = value ORDER BY key',
        JSON.stringify(keys.slice(offset, offset + limit)),
      )
      return { runs: rows.map(annotatedListing), next: null, total: keys.length }
    },
  }
}

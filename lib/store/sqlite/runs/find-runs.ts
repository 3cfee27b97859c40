import { preview } from '../../../base/format'
import { InputError } from '../../../base/input-error'
import {
  activeRangeOf,
  type Label,
  labelConditionsOf,
  LabelKind,
  type RunFilter,
  timeRangeOf,
} from '../../../trace/listing/run-filter'
import type { Value } from '../connect'
import type { Database } from '../database'
import { experimentRunsCondition } from './experiment-runs'
import { matchesQuery } from './search-index'
import type { RunStore } from '../../run-store'
import { chunksOf } from '../../../base/chunks-of'
import { pause } from '../../../base/pause'
import { annotatedListing, type ListingRow } from './annotations'
import { hasLabel, meetsLabel } from './label-sql'

type Condition = [sql: string, ...values: Value[]]

export const KEYS_PER_QUERY = 1000
/** A label such as `user` may have a value for every run. */
const MOST_LISTED_LABELS = 2000

export function whereOf(filter: RunFilter, ...more: Condition[]): Condition {
  const { from, to } = timeRangeOf(filter)
  const conditions: Condition[] = [
    ['created_at >= ? AND created_at < ?', from, to],
    [experimentRunsCondition(filter)],
    ...more,
  ]
  for (const kind of LabelKind.options)
    if (filter[kind] && kind !== 'label') conditions.push(hasLabel(kind, filter[kind]))
  conditions.push(...labelConditionsOf(filter).map(meetsLabel))
  if (filter.since ?? filter.until) {
    const active = Object.values(activeRangeOf(filter))
    const paid = 'EXISTS (SELECT 1 FROM model_spend WHERE run = runs.run AND at >= ? AND at < ? AND at > 0)'
    conditions.push([`(created_at >= ? AND created_at < ? OR ${paid})`, ...active, ...active])
  }
  if (filter.q) conditions.push(matchesQuery(filter.q))
  return [conditions.map(([sql]) => sql).join(' AND '), ...conditions.flatMap(([, ...values]) => values)]
}

function olderThan(cursor: string): Condition {
  const [, createdAt, run] = /^(-?\d{1,16})_(\d{1,16})$/.exec(cursor) ?? []
  if (!run) throw new InputError(`"${preview(cursor)}" is not a place in the list. Use the "next" of the page before.`)
  return ['(created_at, run) < (?, ?)', Number(createdAt), Number(run)]
}

/** The keys of the matching runs, in the order they were stored, with the earliest and the latest start. */
export function findKeys(database: Database, filter: RunFilter) {
  const [where, ...values] = whereOf(filter)
  // As one row: handing over 100,000 takes ten times as long.
  const [row] = database.all<{ keys: string; first: number | null; last: number | null }>(
    `SELECT json_group_array(run) AS keys, MIN(created_at) AS first, MAX(created_at) AS last FROM runs WHERE ${where}`,
    ...values,
  )
  const keys: number[] = JSON.parse(row?.keys ?? '[]')
  return { keys: keys.toSorted((a, b) => a - b), first: row?.first ?? null, last: row?.last ?? null }
}

function scrambled(key: number): number {
  const mixed = Math.imul(key ^ (key >>> 16), 0x45d9f3b)
  return Math.imul(mixed ^ (mixed >>> 16), 0x45d9f3b)
}

export const versionOf = (database: Database): number =>
  database.all<{ version: number }>('SELECT version FROM changes')[0]?.version ?? 0

export function runFinder(
  database: Database,
): Pick<RunStore, 'version' | 'listing' | 'runs' | 'count' | 'ids' | 'labels'> {
  return {
    version: async () => versionOf(database),

    listing: async (id) =>
      database.all<ListingRow>('SELECT listing, annotations FROM runs WHERE id = ?', id).map(annotatedListing)[0],

    async runs(filter, limit, before) {
      const [where, ...values] = whereOf(filter, ...(before === undefined ? [] : [olderThan(before)]))
      const rows = database.all<ListingRow & { run: number; created_at: number }>(
        `SELECT run, created_at, listing, annotations FROM runs WHERE ${where} ORDER BY created_at DESC, run DESC LIMIT ?`,
        ...values,
        limit + 1,
      )
      const last = rows.length > limit ? rows[limit - 1] : undefined
      return {
        runs: rows.slice(0, limit).map(annotatedListing),
        next: last ? `${last.created_at}_${last.run}` : null,
      }
    },

    async count(filter) {
      const [where, ...values] = whereOf(filter)
      return database.all<{ runs: number }>(`SELECT COUNT(*) AS runs FROM runs WHERE ${where}`, ...values)[0]?.runs ?? 0
    },

    async ids(filter, { upTo = Infinity, sample } = {}) {
      // A run's key is the version at which it was stored.
      const keys = findKeys(database, filter).keys.filter((key) => key <= upTo)
      const chosen = sample ? keys.toSorted((a, b) => scrambled(a) - scrambled(b)).slice(0, sample) : keys
      const sql = 'SELECT runs.id FROM json_each(?) CROSS JOIN runs ON run = value ORDER BY key'
      const ids: string[] = []
      for (const some of chunksOf(chosen, KEYS_PER_QUERY)) {
        await pause()
        ids.push(...database.ids(sql, JSON.stringify(some)))
      }
      return ids
    },

    labels: async () =>
      database
        .all<{ label: string }>(
          `SELECT label, runs FROM labels WHERE label NOT GLOB '[[]"label"*'
          UNION ALL SELECT * FROM (SELECT label, runs FROM labels WHERE label GLOB '[[]"label"*' ORDER BY runs DESC LIMIT ?)
          ORDER BY runs DESC, label`,
          MOST_LISTED_LABELS,
        )
        .map(({ label }): Label => JSON.parse(label)),
  }
}

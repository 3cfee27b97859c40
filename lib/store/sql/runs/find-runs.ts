import { preview } from '../../../base/format'
import { InputError } from '../../../base/input-error'
import { activeRangeOf, type Label, labelConditionsOf, LabelKind, timeRangeOf } from '../../../trace/listing/run-filter'
import type { Statement } from '../statement'
import type { Database } from '../database'
import { experimentRunsCondition } from './experiment-runs'
import { termsOf } from '../../../trace/listing/search-words'
import type { RunQuery, RunStore } from '../../run-store'
import { chunksOf } from '../../../base/chunks-of'
import { groupBy } from '../../../base/sum'
import { pause } from '../../../base/pause'
import { annotatedListing, type ListingRow } from './annotations'
import { hasLabel, meetsLabel } from './label-sql'

export const KEYS_PER_QUERY = 1000
/** A label such as `user` may have a value for every run. */
const MOST_LISTED_LABELS = 2000

export function whereOf({ dialect }: Database, filter: RunQuery, ...more: Statement[]): Statement {
  const { from, to } = timeRangeOf(filter)
  const conditions: Statement[] = [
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
  // The second part lets the index of owned runs be used.
  if (filter.owner) conditions.push(["owner = ? AND owner <> ''", filter.owner])
  if (filter.q) {
    // Each term is looked up alone, since they may be in different turns.
    const terms = termsOf(filter.q).map(dialect.search.matches)
    conditions.push(...(terms.length > 0 ? terms : [['FALSE'] satisfies Statement]))
  }
  return [conditions.map(([sql]) => sql).join(' AND '), ...conditions.flatMap(([, ...values]) => values)]
}

function olderThan(cursor: string): Statement {
  const [, createdAt, run] = /^(-?\d{1,16})_(\d{1,16})$/.exec(cursor) ?? []
  if (!run) throw new InputError(`"${preview(cursor)}" is not a place in the list. Use the "next" of the page before.`)
  return ['(created_at, run) < (?, ?)', Number(createdAt), Number(run)]
}

/** The keys of the matching runs, in the order they were stored, with the earliest and the latest start. */
export async function findKeys(database: Database, filter: RunQuery) {
  const [where, ...values] = whereOf(database, filter)
  // As one row: handing over 100,000 takes ten times as long.
  const row = await database.one<{ keys: string | null; first: number | null; last: number | null }>(
    `SELECT string_agg(CAST(run AS TEXT), ',') AS keys, MIN(created_at) AS first, MAX(created_at) AS last FROM runs WHERE ${where}`,
    ...values,
  )
  const keys: number[] = JSON.parse(`[${row?.keys ?? ''}]`)
  return { keys: keys.toSorted((a, b) => a - b), first: row?.first ?? null, last: row?.last ?? null }
}

/** Some columns of the runs with these keys, in their order. */
export async function runsAt<Row>(database: Database, columns: string, keys: number[]): Promise<Row[]> {
  const rows = await database.all<Row & { run: number }>(`SELECT run, ${columns} FROM runs WHERE run IN ?`, keys)
  const byKey = new Map(rows.map((row) => [row.run, row]))
  return keys.flatMap((key) => byKey.get(key) ?? [])
}

function scrambled(key: number): number {
  const mixed = Math.imul(key ^ (key >>> 16), 0x45d9f3b)
  return Math.imul(mixed ^ (mixed >>> 16), 0x45d9f3b)
}

export const versionOf = async (database: Database): Promise<number> =>
  (await database.one<{ version: number }>('SELECT version FROM changes'))?.version ?? 0

export function runFinder(
  database: Database,
): Pick<RunStore, 'version' | 'listing' | 'runs' | 'count' | 'ids' | 'labels'> {
  return {
    version: () => versionOf(database),

    listing: async (id) =>
      (await database.all<ListingRow>('SELECT owner, listing, annotations FROM runs WHERE id = ?', id)).map(
        annotatedListing,
      )[0],

    async runs(filter, limit, before) {
      const [where, ...values] = whereOf(database, filter, ...(before === undefined ? [] : [olderThan(before)]))
      const rows = await database.all<ListingRow & { run: number; created_at: number }>(
        `SELECT run, created_at, owner, listing, annotations FROM runs WHERE ${where} ORDER BY created_at DESC, run DESC LIMIT ?`,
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
      const [where, ...values] = whereOf(database, filter)
      return (
        (await database.one<{ runs: number }>(`SELECT COUNT(*) AS runs FROM runs WHERE ${where}`, ...values))?.runs ?? 0
      )
    },

    async ids(filter, { upTo = Infinity, sample } = {}) {
      // A run's key is the version at which it was stored.
      const keys = (await findKeys(database, filter)).keys.filter((key) => key <= upTo)
      const chosen = sample ? keys.toSorted((a, b) => scrambled(a) - scrambled(b)).slice(0, sample) : keys
      const ids: string[] = []
      for (const some of chunksOf(chosen, KEYS_PER_QUERY)) {
        await pause()
        for (const { id } of await runsAt<{ id: string }>(database, 'id', some)) ids.push(id)
      }
      return ids
    },

    async labels(owner) {
      if (owner !== undefined) {
        const [where, ...values] = whereOf(database, { owner, experiments: 'include' })
        const lines = (await database.ids(`SELECT labels AS id FROM runs WHERE ${where}`, ...values)).flatMap((own) =>
          own.split('\n'),
        )
        const used = [...groupBy(lines.filter(Boolean), (line) => line)]
        return used.toSorted(([, a], [, b]) => b.length - a.length).map(([line]): Label => JSON.parse(line))
      }
      const isKeyValue = `substr(label, 1, 8) = '["label"'`
      return database.bodies<Label>(
        `SELECT label AS body, runs FROM labels WHERE NOT (${isKeyValue})
        UNION ALL SELECT * FROM (SELECT label, runs FROM labels WHERE ${isKeyValue} ORDER BY runs DESC LIMIT ?) AS commonest
        ORDER BY runs DESC, body`,
        MOST_LISTED_LABELS,
      )
    },
  }
}

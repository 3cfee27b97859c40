import { preview } from '../../../../base/format'
import { InputError } from '../../../../base/input-error'
import type { Label } from '../../../../trace/listing/run-filter'
import type { RunListing } from '../../../../trace/listing/listing'
import type { Statement } from '../../statement'
import type { Database } from '../../database'
import type { RunQuery, RunStore } from '../../../run-store'
import { chunksOf } from '../../../../base/chunks-of'
import { groupBy } from '../../../../base/sum'
import { pause } from '../../../../base/pause'
import { annotatedListing, type ListingRow } from '../annotations'
import { whereOf } from './run-conditions'

export const KEYS_PER_QUERY = 1000
export const SEARCHED_AHEAD = 450
/** A label such as `user` may have a value for every run. */
const MOST_LISTED_LABELS = 2000

function olderThan(cursor: string): Statement {
  const [, createdAt, run] = /^(-?\d{1,16})_(\d{1,16})$/.exec(cursor) ?? []
  if (!run) throw new InputError(`"${preview(cursor)}" is not a place in the list. Use the "next" of the page before.`)
  return ['(created_at, run) < (?, ?)', Number(createdAt), Number(run)]
}

/** What to select the matching runs `FROM`. */
function matching(database: Database, { newest, ...filter }: RunQuery, ...more: Statement[]): Statement {
  const [where, ...values] = whereOf(database, filter, ...more)
  if (newest === undefined) return [`runs WHERE ${where}`, ...values]
  return [
    `(SELECT run, created_at FROM runs WHERE ${where} ORDER BY created_at DESC, run DESC LIMIT ?) AS runs`,
    ...values,
    newest,
  ]
}

/** The keys of the matching runs, in the order they were stored, with the earliest and the latest start. */
export async function findKeys(database: Database, filter: RunQuery, ...more: Statement[]) {
  const [runs, ...values] = matching(database, filter, ...more)
  // As one row: handing over 100,000 takes ten times as long.
  const row = await database.one<{ keys: string | null; first: number | null; last: number | null }>(
    `SELECT string_agg(CAST(run AS TEXT), ',') AS keys, MIN(created_at) AS first, MAX(created_at) AS last FROM ${runs}`,
    ...values,
  )
  const keys: number[] = JSON.parse(`[${row?.keys ?? ''}]`)
  return { keys: keys.toSorted((a, b) => a - b), first: row?.first ?? null, last: row?.last ?? null }
}

export async function countRuns(database: Database, filter: RunQuery): Promise<number> {
  const [runs, ...values] = matching(database, filter)
  return (await database.one<{ runs: number }>(`SELECT COUNT(*) AS runs FROM ${runs}`, ...values))?.runs ?? 0
}

/**
 * The matching runs by when they started. A search reads `SEARCHED_AHEAD` more than are asked for. For only a few,
 * PostgreSQL would try every run in turn until it had them, even for a rare word.
 */
export function byStart(
  database: Database,
  filter: RunQuery,
  { order = 'DESC', offset = 0, limit }: { order?: 'ASC' | 'DESC'; offset?: number; limit: number },
  ...more: Statement[]
): Promise<{ run: number; createdAt: number }[]> {
  const [where, ...values] = whereOf(database, filter, ...more)
  return database.all(
    `SELECT run, created_at AS "createdAt" FROM runs WHERE ${where} ORDER BY created_at ${order}, run ${order} LIMIT ? OFFSET ?`,
    ...values,
    limit + (filter.q ? SEARCHED_AHEAD : 0),
    offset,
  )
}

/** Some columns of the runs with these keys, in their order. */
async function runsAt<Row>(database: Database, columns: string, keys: number[]): Promise<Row[]> {
  const rows = await database.all<Row & { run: number }>(`SELECT run, ${columns} FROM runs WHERE run IN ?`, keys)
  const byKey = new Map(rows.map((row) => [row.run, row]))
  return keys.flatMap((key) => byKey.get(key) ?? [])
}

export const listingsAt = async (database: Database, keys: number[]): Promise<RunListing[]> =>
  (await runsAt<ListingRow>(database, 'owner, listing, annotations', keys)).map(annotatedListing)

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
      const found = await byStart(
        database,
        filter,
        { limit: limit + 1 },
        ...(before === undefined ? [] : [olderThan(before)]),
      )
      const last = found.length > limit ? found[limit - 1] : undefined
      return {
        runs: await listingsAt(
          database,
          found.slice(0, limit).map(({ run }) => run),
        ),
        next: last ? `${last.createdAt}_${last.run}` : null,
      }
    },

    count: (filter) => countRuns(database, filter),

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

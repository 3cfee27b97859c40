import { preview } from '../../base/format'
import { InputError } from '../../base/input-error'
import type { RunListing } from '../../trace/listing/listing'
import { COSTLIEST_KEPT } from '../../trace/listing/rollup'
import { type Label, LabelKind, type RunFilter, timeRangeOf } from '../../trace/listing/run-filter'
import type { Value } from '../sqlite/connect'
import type { Database } from '../sqlite/database'
import { experimentRunsCondition } from './experiment-runs'
import { matchesQuery } from './search-index'
import type { Store, Tally } from '../store'

type Condition = [sql: string, ...values: Value[]]

/** `?` is a JSON list of numbers. */
const AMONG = 'run IN (SELECT value FROM json_each(?))'
const MONEY = 'SUM(tokens) AS tokens, SUM(usd) AS usd, SUM(example_usd) AS "exampleUsd", SUM(unpriced) AS unpriced'

function whereOf(filter: RunFilter, ...more: Condition[]): Condition {
  const { from, to } = timeRangeOf(filter)
  const conditions: Condition[] = [
    ['created_at >= ? AND created_at < ?', from, to],
    [experimentRunsCondition(filter)],
    ...more,
  ]
  // JSON escapes the quotes inside a label, so one label is never found inside another.
  for (const kind of LabelKind.options)
    if (filter[kind]) conditions.push(['instr(labels, ?) > 0', JSON.stringify([kind, filter[kind]])])
  if (filter.q) conditions.push(matchesQuery(filter.q))
  return [conditions.map(([sql]) => sql).join(' AND '), ...conditions.flatMap(([, ...values]) => values)]
}

function olderThan(cursor: string): Condition {
  const [, createdAt, run] = /^(-?\d{1,16})_(\d{1,16})$/.exec(cursor) ?? []
  if (!run) throw new InputError(`"${preview(cursor)}" is not a place in the list. Use the "next" of the page before.`)
  return ['(created_at, run) < (?, ?)', Number(createdAt), Number(run)]
}

const withTool = <Row extends { tool: string }>(row: Row): Row => ({ ...row, tool: JSON.parse(row.tool) })

export function runFinder(
  database: Database,
): Pick<Store, 'version' | 'runs' | 'matching' | 'idsOf' | 'tally' | 'labels'> {
  return {
    version: async () => database.all<{ version: number }>('SELECT version FROM changes')[0]?.version ?? 0,

    async runs(filter, limit, before) {
      const [where, ...values] = whereOf(filter, ...(before === undefined ? [] : [olderThan(before)]))
      const rows = database.all<{ run: number; created_at: number; listing: string }>(
        `SELECT run, created_at, listing FROM runs WHERE ${where} ORDER BY created_at DESC, run DESC LIMIT ?`,
        ...values,
        limit + 1,
      )
      const last = rows.length > limit ? rows[limit - 1] : undefined
      return {
        runs: rows.slice(0, limit).map(({ listing }) => JSON.parse(listing)),
        next: last ? `${last.created_at}_${last.run}` : null,
      }
    },

    async matching(filter) {
      const [where, ...values] = whereOf(filter)
      // As one row: handing over 100,000 takes ten times as long.
      const [row] = database.all<{ keys: string; first: number | null; last: number | null }>(
        `SELECT json_group_array(run) AS keys, MIN(created_at) AS first, MAX(created_at) AS last FROM runs WHERE ${where}`,
        ...values,
      )
      const keys: number[] = JSON.parse(row?.keys ?? '[]')
      return { keys: keys.toSorted((a, b) => a - b), first: row?.first ?? null, last: row?.last ?? null }
    },

    idsOf: async (keys) =>
      database.all<{ id: string }>(`SELECT id FROM runs WHERE ${AMONG}`, JSON.stringify(keys)).map(({ id }) => id),

    async tally(keys, { start, ms }) {
      const among = JSON.stringify(keys)
      const costliest = database.all<Omit<Tally['observations'][number], 'title'> & { listing: string }>(
        `SELECT id, listing, seq, tool, size, sends, tokens, usd, example_usd AS "exampleUsd", unpriced
        FROM (SELECT * FROM run_observations WHERE ${AMONG} ORDER BY usd DESC, tokens DESC LIMIT ?) AS costliest
        JOIN runs USING (run)`,
        among,
        COSTLIEST_KEPT,
      )
      return {
        totals: database.all(
          `SELECT SUM(estimated) AS estimated, ${MONEY} FROM run_totals WHERE ${AMONG} HAVING COUNT(*) > 0`,
          among,
        ),
        stops: database
          .all<Tally['stops'][number]>(
            `SELECT (created_at - CAST(? AS BIGINT)) / CAST(? AS BIGINT) AS period, reason, tool, SUM(turns) AS turns
            FROM run_stops WHERE ${AMONG} GROUP BY period, reason, tool`,
            start,
            ms,
            among,
          )
          .map(withTool),
        tools: database
          .all<Tally['tools'][number]>(
            `SELECT tool, SUM(calls) AS calls, SUM(failures) AS failures, SUM(timed) AS timed, SUM(ms) AS ms,
              SUM(sized) AS sized, SUM(size) AS size, ${MONEY}
            FROM run_tools WHERE ${AMONG} GROUP BY tool`,
            among,
          )
          .map(withTool),
        observations: costliest.map(({ listing, ...row }) => {
          const { title }: RunListing = JSON.parse(listing)
          return withTool({ ...row, title })
        }),
      }
    },

    labels: async () =>
      database
        .all<{ label: string }>('SELECT label FROM labels ORDER BY runs DESC, label')
        .map(({ label }): Label => JSON.parse(label)),
  }
}

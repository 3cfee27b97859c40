import { DAY_MS } from '../../../base/utc-day'
import { SLOT_MS } from '../../../trace/listing/rollup'
import type { TimeRange } from '../../../trace/listing/run-filter'
import type { RunQuery } from '../../run-store'
import type { Queries } from '../database'
import type { Statement } from '../statement'
import { type Figure, NEVER, type SumTable, unitsIn } from './sum-tables'

/** Some cells of a table. Its range begins and ends on a quarter of an hour, or is open. */
export interface Selection extends TimeRange {
  subjects: string[]
  /** The values of the `experiment` column. */
  experiments: number[]
  keys?: string[]
}

export const isOnSlots = ({ from, to }: TimeRange): boolean =>
  [from, to].every((time) => time % SLOT_MS === 0 || Math.abs(time) === Number.MAX_SAFE_INTEGER)

export const overlapOf = (a: TimeRange, b: TimeRange): TimeRange => ({
  from: Math.max(a.from, b.from),
  to: Math.min(a.to, b.to),
})

/** Undefined if the query asks for more than the sums tell apart: experiments, and the `allowed` parts. */
export function experimentsOf({ experiments, ...query }: RunQuery, allowed: string[]): number[] | undefined {
  if (Object.entries(query).some(([part, value]) => value && !allowed.includes(part))) return undefined
  return experiments === 'only' ? [1] : experiments === 'include' ? [0, 1] : [0]
}

function piecesOf({ from, to }: TimeRange): [span: number, from: number, to: number][] {
  const first = Math.ceil(from / DAY_MS) * DAY_MS
  const last = Math.floor(to / DAY_MS) * DAY_MS
  if (first >= last) return [[SLOT_MS, from, to]]
  return [
    [SLOT_MS, from, first],
    [DAY_MS, first, last],
    [SLOT_MS, last, to],
  ]
}

/** The sums of some figures for each subject and key. */
export async function readSums<Name extends Figure>(
  database: Queries,
  table: SumTable,
  figures: readonly Name[],
  { subjects, experiments, keys, ...range }: Selection,
): Promise<({ subject: string; key: string } & Record<Name, number>)[]> {
  // A bare `key` would have PostgreSQL go through the range once for each.
  const pieces = piecesOf(range).map((piece): Statement => [
    `SELECT * FROM ${table.name} WHERE subject IN ? AND experiment IN ? AND span = ? AND at >= ? AND at < ? AND previous < ?
      ${keys ? "AND key || '' IN ?" : ''}`,
    subjects,
    experiments,
    ...piece,
    Math.max(range.from, NEVER + 1),
    ...(keys ? [keys] : []),
  ])
  return database.all(
    `SELECT subject, key, ${figures.map((figure) => `SUM("${figure}") / ${unitsIn(figure)} AS "${figure}"`).join()}
    FROM (${pieces.map(([sql]) => sql).join(' UNION ALL ')}) AS cells GROUP BY subject, key`,
    ...pieces.flatMap(([, ...values]) => values),
  )
}

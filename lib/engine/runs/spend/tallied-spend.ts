import type { LocalClock } from '../../../base/local-clock'
import type { SpendRow } from '../../../store/run-store'
import { UNTIMED } from '../../../trace/listing/rollup'
import { CHARTED_GROUPS, NOTHING_PAID, type Spend } from '../../../trace/listing/spend'
import { chartPeriodsOf } from './chart-periods'
import { MOST_GROUPS, partOf, rankedGroups, type SpendFigures, tally, totalOf } from './tally'

async function overTime(
  rows: SpendRow[],
  runs: number,
  charted: string[],
  clock: LocalClock,
): Promise<Spend['periods']> {
  if (rows.length === 0) return []
  let first = Infinity
  let last = -Infinity
  for (const [, at] of rows) [first, last] = [Math.min(first, at), Math.max(last, at)]
  const { ranges, periodOf } = chartPeriodsOf(first, last, runs, clock)
  const places = new Map(charted.map((key, place) => [key, place]))
  const parts = charted.length + 1
  const periods = await tally(rows, ([, at]) => periodOf(at))
  const cells = await tally(rows, ([, at, key]) => periodOf(at) * parts + (places.get(key) ?? charted.length))
  return ranges.map((range, period) => ({
    ...range,
    ...(periods.get(period) ?? NOTHING_PAID),
    groups: Array.from({ length: parts }, (_, place) => partOf(cells.get(period * parts + place))),
  }))
}

/** Adds up each run's own rows, which suits any filter and any periods. */
export async function talliedSpend(rows: SpendRow[], clock: LocalClock): Promise<SpendFigures> {
  const total = await totalOf(rows)
  const all = rankedGroups(await tally(rows, ([, , key]) => key))
  const groups = all.slice(0, MOST_GROUPS)
  const listed = new Set(groups.map(({ key }) => key))
  const timed = rows.filter(([, at]) => at !== UNTIMED)
  return {
    total,
    groups,
    others: all.length > groups.length ? await totalOf(rows.filter(([, , key]) => !listed.has(key))) : null,
    periods: await overTime(timed, total.runs, [...listed].slice(0, CHARTED_GROUPS), clock),
    untimed: await totalOf(rows.filter(([, at]) => at === UNTIMED)),
  }
}

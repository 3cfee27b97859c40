import { type LocalClock, localClock } from '../../../base/local-clock'
import { costShiftOf, type RunCost } from '../../../cost/across-runs/cost-shift'
import { periodsOf } from '../../../cost/stop-trend'
import type { SpendRow } from '../../../store/run-store'
import { UNTIMED } from '../../../trace/listing/rollup'
import { DAY_MS, type RunFilter } from '../../../trace/listing/run-filter'
import { CHARTED_GROUPS, isExampleOnly, type Spend } from '../../../trace/listing/spend'
import type { Engine } from '../../engine'
import { refreshRollups } from '../refresh-rollups'
import { groupsOf, NOTHING_PAID, tally, totalOf } from './tally'

/** From three days up to two months, a period is a day. */
const BY_DAY_FROM_MS = 3 * DAY_MS
const MOST_PERIODS = 64
const MOST_GROUPS = 200

async function overTime(rows: SpendRow[], charted: string[], clock: LocalClock): Promise<Spend['periods']> {
  if (rows.length === 0) return []
  let [first, last] = [Infinity, -Infinity]
  for (const [, at] of rows) [first, last] = [Math.min(first, at), Math.max(last, at)]
  const { start, ms, count } = periodsOf(clock.readingAt(first), clock.readingAt(last), 0, {
    most: MOST_PERIODS,
    shortest: last - first > BY_DAY_FROM_MS ? DAY_MS : 0,
  })
  // In the hour that a clock repeats, a later time may have an earlier reading.
  const periodOf = ([, at]: SpendRow) =>
    Math.min(count - 1, Math.max(0, Math.floor((clock.readingAt(at) - start) / ms)))
  const places = new Map(charted.map((key, place) => [key, place]))
  const parts = charted.length + 1
  const periods = await tally(rows, periodOf)
  const cells = await tally(rows, (row) => periodOf(row) * parts + (places.get(row[2]) ?? charted.length))
  return Array.from({ length: count }, (_, period) => ({
    from: clock.timeOf(start + period * ms),
    to: clock.timeOf(start + (period + 1) * ms),
    ...(periods.get(period) ?? NOTHING_PAID),
    groups: Array.from({ length: parts }, (_, place) => {
      const { tokens, usd, exampleUsd, unpriced } = cells.get(period * parts + place) ?? NOTHING_PAID
      return { tokens, usd, exampleUsd, unpriced }
    }),
  }))
}

/** Of the runs whose calls all have this kind of price. */
function runCosts(rows: SpendRow[], kind: SpendRow[3]): RunCost[] {
  const runs: (RunCost & { run: number; isWhole: boolean })[] = []
  for (const [run, at, , price, , , usd] of rows) {
    let own = runs.at(-1)
    if (own?.run !== run) runs.push((own = { run, at, usd: 0, isWhole: true }))
    own.usd += usd
    own.isWhole &&= price === kind
  }
  return runs.filter(({ isWhole }) => isWhole)
}

/** What the matching runs paid, by group and over time. `by` is `model`, `tool` or a label's key. */
export async function spendOf(
  engine: Engine,
  filter: RunFilter,
  { by = 'model', timeZone = 'UTC' }: { by?: string; timeZone?: string } = {},
  signal?: AbortSignal,
): Promise<Spend> {
  const clock = localClock(timeZone)
  const version = await refreshRollups(engine)
  const rows = await engine.store.spendRows(filter, by, signal)
  const [total, all] = [await totalOf(rows), await groupsOf(rows)]
  const groups = all.slice(0, MOST_GROUPS)
  const listed = new Set(groups.map(({ key }) => key))
  const timed = rows.filter(([, at]) => at !== UNTIMED)
  return {
    version,
    by,
    total,
    groups,
    others: all.length > groups.length ? await totalOf(rows.filter(([, , key]) => !listed.has(key))) : null,
    periods: await overTime(timed, [...listed].slice(0, CHARTED_GROUPS), clock),
    untimed: await totalOf(rows.filter(([, at]) => at === UNTIMED)),
    shift: costShiftOf(runCosts(timed, isExampleOnly(total) ? 'example' : 'real')),
  }
}

import { DAY_MS } from '../base/utc-day'
import { type CapRise, isCap, type RollupSum, type Share, SLOT_MS, type StopRollup } from '../trace/listing/rollup'
import { mergeRows } from '../base/merge-rows'
import { groupBy, sumOf } from '../base/sum'

export type Periods = RollupSum['periods']
export type PeriodStops = RollupSum['stops'][number]

const MOST_PERIODS = 24
const FEWEST_PERIODS = 12
const MINUTES = [1, 5, 15, 30, 60, 180, 360, 720]
const DAYS = [1, 2, 7, 14, 28, 91, 364]
const LENGTHS = [...MINUTES.map((minutes) => minutes * 60_000), ...DAYS.map((days) => days * DAY_MS)]

/** More runs than this are too many to read one by one, which periods finer than the store's sums would take. */
const MOST_RUNS_BY_MINUTE = 10_000

export const shortestPeriodFor = (runs: number): number => (runs > MOST_RUNS_BY_MINUTE ? SLOT_MS : 0)

/** Round periods that end with the one holding `last`. `zoneMs` is how far the person's clock is ahead of UTC. */
export function periodsOf(
  first: number,
  last: number,
  zoneMs: number,
  { most = MOST_PERIODS, shortest = 0 } = {},
): Periods {
  const least = (last - first) / (most - 1)
  const ms = LENGTHS.find((length) => length > least && length >= shortest) ?? (Math.floor(least / DAY_MS) + 1) * DAY_MS
  const indexOf = (time: number) => Math.floor((time + zoneMs) / ms)
  const count = Math.max(FEWEST_PERIODS, indexOf(last) - indexOf(first) + 1)
  return { start: (indexOf(last) + 1 - count) * ms - zoneMs, ms, count }
}

/** Less than this may be chance: capped turns, and standard errors between the two shares. */
const FEWEST_CAPPED = 3
const LEAST_Z = 3
const LEAST_GROWTH = 1.5

const shareOf = (stops: readonly StopRollup[]): Share => ({
  turns: sumOf(stops, ({ turns }) => turns),
  capped: sumOf(stops, ({ reason, turns }) => (isCap(reason) ? turns : 0)),
})

/** The two-proportion z statistic, or 0 where the rise is too small to speak of. */
function strength(before: Share, after: Share): number {
  const was = before.capped / before.turns
  const is = after.capped / after.turns
  if (before.turns === 0 || after.capped < FEWEST_CAPPED || is <= was * LEAST_GROWTH) return 0
  const pooled = (before.capped + after.capped) / (before.turns + after.turns)
  return (is - was) / Math.sqrt(pooled * (1 - pooled) * (1 / before.turns + 1 / after.turns))
}

/** The point in time that best parts fewer capped turns from more, if the difference is clear. */
export function capRiseOf(stops: readonly PeriodStops[]): CapRise | null {
  const splits = [...groupBy(stops, ({ period }) => period).keys()].map((period) => {
    const before = shareOf(stops.filter((stop) => stop.period < period))
    const after = shareOf(stops.filter((stop) => stop.period >= period))
    return { period, before, after, z: strength(before, after) }
  })
  const [best] = splits.toSorted((a, b) => b.z - a.z)
  if (!best || best.z < LEAST_Z) return null

  const { period, before, after } = best
  const scale = after.turns / before.turns
  // A tool that failed just as often before is not what changed.
  const blamed = stops
    .filter(({ tool }) => tool)
    .map(({ tool, turns, period: own }) =>
      own < period ? { tool, turns: 0, extra: -turns * scale } : { tool, turns, extra: turns },
    )
  const [worst] = mergeRows(blamed, ['tool']).toSorted((a, b) => b.extra - a.extra)
  const explains = worst && worst.extra >= (after.capped - before.capped * scale) / 2
  return { period, before, after, culprit: explains ? { tool: worst.tool, turns: worst.turns } : null }
}

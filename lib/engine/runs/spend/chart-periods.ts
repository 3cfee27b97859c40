import type { LocalClock } from '../../../base/local-clock'
import { DAY_MS } from '../../../base/utc-day'
import { periodsOf, shortestPeriodFor } from '../../../cost/stop-trend'
import { SLOT_MS, slotOf } from '../../../trace/listing/rollup'
import type { TimeRange } from '../../../trace/listing/run-filter'

/** From three days up to two months, a period is a day. */
const BY_DAY_FROM_MS = 3 * DAY_MS
const MOST_PERIODS = 64

export interface ChartPeriods {
  ms: number
  ranges: TimeRange[]
  /** The place in `ranges` of a time, by its reading on the clock. */
  periodOf: (time: number) => number
}

function periodsBetween(first: number, last: number, runs: number, clock: LocalClock): ChartPeriods {
  const { start, ms, count } = periodsOf(clock.readingAt(first), clock.readingAt(last), 0, {
    most: MOST_PERIODS,
    shortest: last - first > BY_DAY_FROM_MS ? DAY_MS : shortestPeriodFor(runs),
  })
  return {
    ms,
    ranges: Array.from({ length: count }, (_, period) => ({
      from: clock.timeOf(start + period * ms),
      to: clock.timeOf(start + (period + 1) * ms),
    })),
    // In the hour that a clock repeats, a later time may have an earlier reading.
    periodOf: (time) => Math.min(count - 1, Math.max(0, Math.floor((clock.readingAt(time) - start) / ms))),
  }
}

/** For what some runs paid from `first` to `last`. Long periods depend only on those times' quarters of an hour. */
export function chartPeriodsOf(first: number, last: number, runs: number, clock: LocalClock): ChartPeriods {
  const long = periodsBetween(slotOf(first), slotOf(last), runs, clock)
  return long.ms >= SLOT_MS ? long : periodsBetween(first, last, runs, clock)
}

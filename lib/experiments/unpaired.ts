import { z } from 'zod'
import { sumOf } from '../base/sum'
import { ALPHA, averageOf, type Interval, meanOf, rateOf, type Samples, studentBound } from './statistics'

// Differences between two sets of runs that share no task. Each side's interval is found alone, and the two are joined
// by the method of variance estimates recovery (Zou and Donner), which keeps their skew.

const Estimate = z.object({ value: z.number().nullable(), interval: z.tuple([z.number(), z.number()]).nullable() })
type Estimate = z.infer<typeof Estimate>

export const Change = z.object({
  before: Estimate,
  after: Estimate,
  change: Estimate.describe(
    'Of a mean, as a share of `before`. Of a rate, `after` less `before`. The interval is 95%.',
  ),
  direction: z.enum(['lower', 'higher', 'unclear']),
})
export type Change = z.infer<typeof Change>

const FEWEST_RUNS = 3
/** Fewer runs than this say little of how costly one can be. */
const FEW_RUNS = 15
const UNKNOWN: Estimate = { value: null, interval: null }

const samplesOf = (values: readonly number[]): Samples => new Map(values.map((value, index) => [index, [value]]))

function differenceOf(
  before: number,
  [lowBefore, highBefore]: Interval,
  after: number,
  [low, high]: Interval,
): Interval {
  return [
    after - before - Math.hypot(after - low, highBefore - before),
    after - before + Math.hypot(high - after, before - lowBefore),
  ]
}

function changeOf(before: Estimate, after: Estimate, change: Estimate): Change {
  const [low = 0, high = 0] = change.interval ?? []
  return { before, after, change, direction: high < 0 ? 'lower' : low > 0 ? 'higher' : 'unclear' }
}

/** How far above the mean, on a logarithmic scale, Cox's interval for log-normal amounts reaches. */
function logNormalReach(values: readonly number[]): number {
  const logs = values.filter((value) => value > 0).map(Math.log)
  const [count, mean] = [logs.length, meanOf(logs)]
  if (count < FEWEST_RUNS) return 0
  const variance = sumOf(logs, (log) => (log - mean) ** 2) / (count - 1)
  return studentBound(ALPHA, count - 1) * Math.sqrt(variance / count + variance ** 2 / (2 * (count - 1)))
}

/**
 * Student's interval on a logarithmic scale. A sample of skewed amounts tends to lack its rare costly ones, so the upper
 * end also allows for a log-normal tail, and for one more run that is `unseen`.
 */
function skewedMean(values: readonly number[], unseen: number): Estimate {
  const { value, interval } = averageOf(samplesOf(values))
  if (!value || !interval || values.length < FEWEST_RUNS) return { value, interval: null }
  const reach = interval[1] / value - 1
  const [, withCostlier = 0] = averageOf(samplesOf([...values, unseen])).interval ?? []
  const high = Math.max(withCostlier, value * Math.exp(Math.max(reach, logNormalReach(values))))
  return { value, interval: [value * Math.exp(-reach), high] }
}

const mostOf = (values: readonly number[]) => values.reduce((a, b) => Math.max(a, b), 0)

/**
 * A costly run that one side may have missed. It is twice as far above the mean as the costliest of either side is, in
 * proportion. With few runs, it is also as costly as any of the other side's.
 */
function unseenBy(own: readonly number[], other: readonly number[]): number {
  const [ownPeak, otherPeak] = [mostOf(own) / meanOf(own) || 1, mostOf(other) / meanOf(other) || 1]
  return Math.max(meanOf(own) * (2 * Math.max(ownPeak, otherPeak) - 1), own.length < FEW_RUNS ? mostOf(other) : 0)
}

/** For amounts that cannot be negative, such as each run's cost. */
export function meanChange(beforeValues: readonly number[], afterValues: readonly number[]): Change {
  const before = skewedMean(beforeValues, unseenBy(beforeValues, afterValues))
  const after = skewedMean(afterValues, unseenBy(afterValues, beforeValues))
  if (!before.value || after.value === null) return changeOf(before, after, UNKNOWN)
  const value = after.value / before.value - 1
  if (!before.interval || !after.interval) return changeOf(before, after, { value, interval: null })
  const logOf = ([low, high]: Interval): Interval => [Math.log(low), Math.log(high)]
  const [low, high] = differenceOf(
    Math.log(before.value),
    logOf(before.interval),
    Math.log(after.value),
    logOf(after.interval),
  )
  return changeOf(before, after, { value, interval: [Math.expm1(low), Math.expm1(high)] })
}

/** For what each run did or did not do. With Wilson's intervals, this is Newcombe's method. */
export function rateChange(...sides: [before: readonly boolean[], after: readonly boolean[]]): Change {
  const [before = UNKNOWN, after = UNKNOWN] = sides.map((side): Estimate => {
    const { value, interval } = rateOf(samplesOf(side.map(Number)))
    return value === null ? UNKNOWN : { value, interval }
  })
  if (before.value === null || after.value === null || !before.interval || !after.interval)
    return changeOf(before, after, UNKNOWN)
  const interval = differenceOf(before.value, before.interval, after.value, after.interval)
  return changeOf(before, after, { value: after.value - before.value, interval })
}

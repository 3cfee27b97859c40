import { z } from 'zod'
import { sumOf } from '../base/sum'
import { seededRandom } from './random'
import { ALPHA, averageOf, type Interval, meanOf, rateOf, type Samples, studentBound } from './statistics'

// Differences between two sets of runs that share no task.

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
/** The test is exact with any number, and more only steady the interval's ends. */
const PERMUTATIONS = 399
const UNKNOWN: Estimate = { value: null, interval: null }

const samplesOf = (values: readonly number[]): Samples => new Map(values.map((value, index) => [index, [value]]))

/** Joins the intervals of two sides by the method of variance estimates recovery (Zou and Donner), which keeps their skew. */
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
  const count = logs.length
  const mean = meanOf(logs)
  if (count < FEWEST_RUNS) return 0
  const variance = sumOf(logs, (log) => (log - mean) ** 2) / (count - 1)
  return studentBound(ALPHA, count - 1) * Math.sqrt(variance / count + variance ** 2 / (2 * (count - 1)))
}

/** Student's interval on a logarithmic scale. A sample tends to lack its rare costly amounts, so the upper end allows for a log-normal tail. */
function skewedMean(values: readonly number[]): Estimate {
  const { value, interval } = averageOf(samplesOf(values))
  if (!value || !interval || values.length < FEWEST_RUNS) return { value, interval: null }
  const reach = interval[1] / value - 1
  return { value, interval: [value * Math.exp(-reach), value * Math.exp(Math.max(reach, logNormalReach(values)))] }
}

/**
 * The factors by which every cost may have changed, by a permutation test. It is exact however long the tail is. A
 * permutation swaps some runs between the sides, and leaves the means as they were at the ratio of the two sums swapped.
 */
function permutationInterval(before: readonly number[], after: readonly number[]): Interval {
  const random = seededRandom(1)
  const ratios = Array.from({ length: PERMUTATIONS }, () => {
    let places = before.length
    let unplaced = before.length + after.length
    let toAfter = 0
    let toBefore = 0
    for (const value of before) {
      if (random() * unplaced-- < places) places--
      else toAfter += value
    }
    for (const value of after) {
      if (random() * unplaced-- >= places) continue
      places--
      toBefore += value
    }
    return toBefore / toAfter
  })
  // One that swaps nothing ties at every factor, so it counts against both ends.
  const telling = Float64Array.from(ratios.filter((ratio) => !Number.isNaN(ratio))).toSorted()
  const tail = Math.floor((ALPHA / 2) * (PERMUTATIONS + 1)) - (PERMUTATIONS - telling.length)
  return [telling[tail - 1] ?? 0, telling[telling.length - tail] ?? Infinity]
}

/** For amounts that cannot be negative, such as each run's cost. It takes the wider of two intervals, at each end. */
export function meanChange(beforeValues: readonly number[], afterValues: readonly number[]): Change {
  const before = skewedMean(beforeValues)
  const after = skewedMean(afterValues)
  if (!before.value || after.value === null) return changeOf(before, after, UNKNOWN)
  const value = after.value / before.value - 1
  const [least, most] = permutationInterval(beforeValues, afterValues)
  if (!before.interval || !after.interval || most === Infinity)
    return changeOf(before, after, { value, interval: null })
  const logOf = ([low, high]: Interval): Interval => [Math.log(low), Math.log(high)]
  const [low, high] = differenceOf(
    Math.log(before.value),
    logOf(before.interval),
    Math.log(after.value),
    logOf(after.interval),
  )
  const interval: Interval = [Math.min(Math.expm1(low), least - 1), Math.max(Math.expm1(high), most - 1)]
  return changeOf(before, after, { value, interval })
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

import { sumOf } from '../base/sum'
import { seededRandom } from './random'

export const ALPHA = 0.05
const Z = 1.959964
/** Every subset of up to 12 cases, and as many random ones of more. */
const SUBSETS = 4095
/** A difference this small is rounding. */
const NOISE = 1e-12

/** Case → the values of its repeats. The case is the unit of everything here: repeats only sharpen its own mean. */
export type Samples = ReadonlyMap<number, readonly number[]>
export type Interval = [low: number, high: number]

export interface Measure {
  /** The mean of the cases' means. Null with no cases. */
  value: number | null
  /** 95%. Null when there are too few cases to give one. */
  interval: Interval | null
  cases: number
}

export const meanOf = (values: readonly number[]): number => sumOf(values, (value) => value) / values.length

/** P(|T| < t) for Student's t (Abramowitz and Stegun, 26.7.3 and 26.7.4). */
function studentWithin(t: number, freedom: number): number {
  const angle = Math.atan(t / Math.sqrt(freedom))
  const odd = freedom % 2
  const cos = Math.cos(angle)
  let sum = 0
  for (let power = odd, term = odd ? cos : 1; power <= freedom - 2; power += 2) {
    sum += term
    term *= (cos * cos * (power + 1)) / (power + 2)
  }
  return odd ? (2 / Math.PI) * (angle + Math.sin(angle) * sum) : Math.sin(angle) * sum
}

/** The `t` with P(|T| > t) = alpha. */
export function studentBound(alpha: number, freedom: number): number {
  let low = 0
  let high = 1e5
  while (high - low > 1e-7) {
    const middle = (low + high) / 2
    if (studentWithin(middle, freedom) < 1 - alpha) low = middle
    else high = middle
  }
  return high
}

function studentInterval(values: readonly number[], alpha: number): Interval {
  const mean = meanOf(values)
  const freedom = values.length - 1
  const error = Math.sqrt(sumOf(values, (value) => (value - mean) ** 2) / freedom / values.length)
  const half = studentBound(alpha, freedom) * error
  return [mean - half, mean + half]
}

/** A rate of values that are 0 or 1, with Wilson's interval. No cases give the interval from 0 to 1. */
export function rateOf(samples: Samples): Measure & { interval: Interval } {
  const cases = samples.size
  if (cases === 0) return { value: null, interval: [0, 1], cases }
  const value = meanOf([...samples.values()].map(meanOf))
  const centre = (value * cases + Z ** 2 / 2) / (cases + Z ** 2)
  const half = (Z * Math.sqrt(cases * value * (1 - value) + Z ** 2 / 4)) / (cases + Z ** 2)
  return { value, interval: [value === 0 ? 0 : centre - half, value === 1 ? 1 : centre + half], cases }
}

/** A mean of amounts that cannot be negative, such as tokens, with Student's interval. */
export function averageOf(samples: Samples): Measure {
  const means = [...samples.values()].map(meanOf)
  if (means.length < 2) return { value: means[0] ?? null, interval: null, cases: means.length }
  const [low, high] = studentInterval(means, ALPHA)
  return { value: meanOf(means), interval: [Math.max(0, low), high], cases: means.length }
}

/**
 * Hartigan's interval, from the means of subsets. It leaves out 0 just when the sign-flip test rejects, and that test
 * is exact for identical variants however few the cases are and however their values are spread.
 */
function subsetInterval(changes: readonly number[], alpha: number): Interval | null {
  const count = Math.min(2 ** changes.length - 1, SUBSETS)
  const tail = Math.floor((alpha / 2) * (count + 1))
  if (tail === 0) return null
  const random = seededRandom(1)
  const isEvery = 2 ** changes.length - 1 === count
  const means = Float64Array.from({ length: count }, (_, index) => {
    let sum = 0
    let size = 0
    for (let place = 0; place < changes.length; place++) {
      const taken = isEvery ? ((index + 1) >> place) & 1 : Math.floor(random() * 2)
      sum += taken * (changes[place] ?? 0)
      size += taken
    }
    return size === 0 ? meanOf(changes) : sum / size
  }).toSorted()
  return [means[tail - 1] ?? 0, means[count - tail] ?? 0]
}

/** `partial` stands in for a verdict where the experiment stopped early. */
export type Verdict = 'better' | 'worse' | 'no clear difference' | 'partial'

/** `value` is after minus before, over the cases that both have. The verdict is clear when the interval leaves out 0. */
export interface Difference extends Measure {
  verdict: Verdict
  /** The two means over those same cases. */
  before: number | null
  after: number | null
  /** The cases that went each way. */
  improved: number[]
  regressed: number[]
}

export interface DifferenceOptions {
  /** A `rate` is better when higher, and a `cost` (tokens, money, time) when lower. */
  of: 'rate' | 'cost'
  /** How many differences are judged together. They share the 5% (Bonferroni), so each interval is wider. */
  comparisons?: number
  /** A person who stops an experiment when it looks clear would be right far less than 95% of the time. */
  stoppedEarly?: boolean
}

export function differenceOf(before: Samples, after: Samples, comparing: DifferenceOptions): Difference {
  const { of, comparisons = 1, stoppedEarly } = comparing
  const pairs = [...before]
    .flatMap(([id, values]) => {
      const others = after.get(id)
      return others ? { id, was: meanOf(values), is: meanOf(others), change: meanOf(others) - meanOf(values) } : []
    })
    .toSorted((a, b) => a.id - b.id)
  const changes = pairs.map(({ change }) => change)
  const alpha = ALPHA / Math.max(1, comparisons)
  let interval = subsetInterval(changes, alpha)
  if (interval && of === 'rate') {
    // Cases that all agree do not prove that the next will, so one that flips each way is added (after Bonett and Price).
    const [low, high] = studentInterval([...changes, -1, 1], alpha)
    interval = [Math.max(-1, Math.min(low, interval[0])), Math.min(1, Math.max(high, interval[1]))]
  }
  const good = of === 'rate' ? 1 : -1
  const isClear = (sign: number) => interval?.every((end) => end * sign > NOISE)
  const going = (sign: number) => pairs.filter(({ change }) => change * sign > NOISE).map(({ id }) => id)
  const mean = (key: 'was' | 'is' | 'change') => (pairs.length > 0 ? meanOf(pairs.map((pair) => pair[key])) : null)
  return {
    value: mean('change'),
    before: mean('was'),
    after: mean('is'),
    interval,
    cases: changes.length,
    verdict: stoppedEarly ? 'partial' : isClear(good) ? 'better' : isClear(-good) ? 'worse' : 'no clear difference',
    improved: going(good),
    regressed: going(-good),
  }
}

import { seededRandom } from '../random'
import { ALPHA, type Interval, meanOf } from '../statistics'
import { type Evidence, evidenceOf, extended, hasWon, type Pair, ratioInterval, successBound } from './evidence'

/** A variant that is shown to save less than this share is not worth shipping. Without it, equal costs never settle. */
export const LEAST_SAVING = 0.05
/** No more tasks than this are ever asked for. */
export const MOST_MORE = 5000
const RESAMPLES = 21

export interface Terms {
  /** The loss of success that the person could accept, as a rate. */
  loss: number
  /** How many variants are held against the baseline. They share the 5% chance of a wrong verdict (Bonferroni). */
  comparisons: number
}

/** The last two are the reasons not to ship. */
export type Finding = 'ship' | 'undecided' | 'loses-success' | 'saves-too-little'

/**
 * Shipping needs both tests to pass, so each may use the whole chance of error. Either test can refuse, so for that
 * each gets half.
 */
export function findingOf(evidence: Evidence, { comparisons }: Terms): Finding {
  const alpha = ALPHA / comparisons
  const [least, most] = ratioInterval(evidence, alpha) ?? [0, Infinity]
  if (hasWon(evidence.loses, alpha / 2)) return 'loses-success'
  if (most < 1) return hasWon(evidence.holds, alpha) ? 'ship' : 'undecided'
  return least > 1 - LEAST_SAVING ? 'saves-too-little' : 'undecided'
}

/**
 * How many more tasks would settle it: the median over resamples of those so far, since the next tasks will not go
 * exactly as these did. Null if that is above `MOST_MORE`.
 */
export function moreTasksFor(pairs: readonly Pair[], terms: Terms): number | null {
  const known = evidenceOf(pairs, terms.loss)
  const random = seededRandom(1)
  const needs = Array.from({ length: RESAMPLES }, () => {
    const drawn = pairs.map((pair) => pairs[Math.floor(random() * pairs.length)] ?? pair)
    const like = evidenceOf(drawn, terms.loss)
    for (let more = 1; more <= MOST_MORE; more = nextRound(more))
      if (findingOf(extended(known, like, more), terms) !== 'undecided') return more
    return Infinity
  })
  const median = needs.toSorted((a, b) => a - b)[RESAMPLES >> 1] ?? Infinity
  return median === Infinity ? null : median
}

/** 1, 2 … 10, 15 … 100, 150 … 1,000, 1,500. */
const nextRound = (count: number) => count + Math.max(1, 10 ** (String(count).length - 1) / 2)

/** The figures behind a finding. Both intervals hold at every look, and are the ones that `findingOf` goes by. */
export function figuresBehind(pairs: readonly Pair[], terms: Terms) {
  const alpha = ALPHA / terms.comparisons
  const mean = (side: 0 | 1, key: 'success' | 'cost') => meanOf(pairs.map((pair) => pair[side][key]))
  const before = mean(0, 'success')
  const after = mean(1, 'success')
  const interval: Interval = [successBound(pairs, 'above', alpha), successBound(pairs, 'below', alpha / 2)]
  const ratio = mean(1, 'cost') / after / (mean(0, 'cost') / before)
  const isKnown = ratio > 0 && ratio < Infinity
  return {
    success: { before, after, interval },
    /** Of the variant's cost per success to the baseline's. Null where either never succeeded. */
    costRatio: isKnown ? { value: ratio, interval: ratioInterval(evidenceOf(pairs, terms.loss), alpha) } : null,
  }
}

import { sumOf } from '../../base/sum'
import type { Interval } from '../statistics'

/** One task under one variant: the share of its attempts that passed, and their mean cost. */
export interface Outcome {
  success: number
  cost: number
}

/** One task under the baseline and under a variant. */
export type Pair = [before: Outcome, after: Outcome]

/**
 * Success is tested by betting (Waudby-Smith and Ramdas). Each bettor starts with a share of 1, and stakes a fixed
 * part of their wealth against the hypothesis on every task. If it is true, their total ever reaches 1/α with chance at
 * most α, however often one looks. High stakes suit a steady agent, and low ones a noisy agent.
 */
const BETTORS = [
  { stake: 0.99, share: 0.3 },
  { stake: 0.7, share: 0.2 },
  { stake: 0.4, share: 0.2 },
  { stake: 0.2, share: 0.18 },
  { stake: 0.1, share: 0.09 },
  { stake: 0.03, share: 0.03 },
]

/** A slice can send an agent round in circles. No mean can be bounded without a limit on that: this many times the usual cost. */
const COSTLIEST = 20
/** Tasks that all cost alike do not prove that the next will. One that pulls this hard, in mean costs, is added. */
const UNSEEN_PULL = 0.5

/** `above` bets that the mean change in success is above a value, and `below` that it is below. */
type Side = 'above' | 'below'

/** Each bettor's gain, as a logarithm. */
function gainsOf(changes: readonly number[], side: Side, value: number): number[] {
  const sign = side === 'above' ? 1 : -1
  const odds = changes.map((change) => (sign * (change - value)) / (1 + sign * value))
  return BETTORS.map(({ stake }) => sumOf(odds, (gain) => Math.log1p(stake * gain)))
}

export const hasWon = (gains: readonly number[], alpha: number): boolean =>
  sumOf([...BETTORS.entries()], ([index, { share }]) => share * Math.exp(gains[index] ?? 0)) >= 1 / alpha

const changesIn = (pairs: readonly Pair[]) => pairs.map(([before, after]) => after.success - before.success)

/** The furthest value that the mean change in success is shown to be above, or below. */
export function successBound(pairs: readonly Pair[], side: Side, alpha: number): number {
  const changes = changesIn(pairs)
  let [shown, open] = side === 'above' ? [-1, 1] : [1, -1]
  while (Math.abs(open - shown) > 1e-4) {
    const middle = (shown + open) / 2
    if (hasWon(gainsOf(changes, side, middle), alpha)) shown = middle
    else open = middle
  }
  return shown
}

/** What some tasks show. Every field but `logRatio`, a mean, adds up over tasks. */
export interface Evidence {
  tasks: number
  /** The gains from betting that the loss of success is less than the acceptable one, and that it is more. */
  holds: number[]
  loses: number[]
  /** Of the variant's cost per success to the baseline's. */
  logRatio: number
  /** The sum of the squares of each task's pull on that ratio (the delta method). */
  spread: number
}

/** Cost per success on one side of the pairs. With no success, half of one is supposed, which is very uncertain. */
function perSuccessOf(outcomes: readonly Outcome[]) {
  const cost = sumOf(outcomes, (each) => each.cost) || 1
  const passed = sumOf(outcomes, (each) => each.success)
  const successes = passed || 0.5
  return {
    log: Math.log(cost / successes),
    pulls: outcomes.map((each) => outcomes.length * (each.cost / cost - each.success / successes)),
    doubt: passed > 0 ? 0 : outcomes.length ** 2,
  }
}

/** `loss` is the acceptable one, as a rate. */
export function evidenceOf(pairs: readonly Pair[], loss: number): Evidence {
  const changes = changesIn(pairs)
  const before = perSuccessOf(pairs.map((pair) => pair[0]))
  const after = perSuccessOf(pairs.map((pair) => pair[1]))
  const pulls = after.pulls.map((pull, index) => pull - (before.pulls[index] ?? 0))
  return {
    tasks: pairs.length,
    holds: gainsOf(changes, 'above', -loss),
    loses: gainsOf(changes, 'below', -loss),
    logRatio: after.log - before.log,
    spread: sumOf(pulls, (pull) => pull ** 2) + before.doubt + after.doubt,
  }
}

/** The evidence after `more` further tasks that go as those of `like` did. */
export function extended(known: Evidence, like: Evidence, more: number): Evidence {
  const times = more / like.tasks
  const tasks = known.tasks + more
  const added = (key: 'holds' | 'loses') => known[key].map((gain, index) => gain + times * (like[key][index] ?? 0))
  return {
    tasks,
    holds: added('holds'),
    loses: added('loses'),
    logRatio: (known.logRatio * known.tasks + like.logRatio * more) / tasks,
    spread: known.spread + times * like.spread,
  }
}

/**
 * The ratio of costs per success, by Lai's confidence sequence: Student's interval, widened so that it holds at every
 * look at once. As in an empirical Bernstein bound, the high end also allows for costly tasks that have not come up yet.
 * Null while there are too few tasks.
 */
export function ratioInterval({ tasks, logRatio, spread }: Evidence, alpha: number): Interval | null {
  const widening = (tasks + 1) * (1 - (alpha ** 2 / (tasks + 1)) ** (1 / tasks))
  if (!(widening < tasks)) return null
  const reach = Math.sqrt((widening * (spread + UNSEEN_PULL ** 2)) / (tasks * (tasks - widening)))
  // A kind of task with a larger share would have come up by now, but for a chance of `alpha` (the rule of three).
  const unseenShare = Math.log(1 / alpha) / tasks
  return [Math.exp(logRatio - reach), Math.exp(logRatio + reach) * (1 + unseenShare * (COSTLIEST - 1))]
}

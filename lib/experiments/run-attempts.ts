import { type Clock, sleep } from '../loop/clock'
import { retryDelay } from '../models/model'
import { formatCount, formatUsd } from '../base/format'
import { type Account, budgetOf, limitedAttempt } from './budget'
import {
  addCost,
  type AttemptEnd,
  type Cost,
  isWithin,
  itemsOf,
  itemKeyOf,
  larger,
  type Limit,
  settle,
  type Shape,
  type ExperimentStop,
  type Attempt,
  type AttemptItem,
} from './attempt'

const RATE_LIMIT_RETRIES = 6
const MOST_FAILURES_IN_A_ROW = 10

/** One attempt at one item. It returns a provider's failure, and throws only for a fault that no retry can cure. Every model call is charged to `account`. */
export type RunAttempt<Result> = (
  item: AttemptItem,
  signal: AbortSignal,
  account: Account,
) => Promise<AttemptEnd<Result>>

export interface Runner<Result> {
  shape: Shape
  limit: Limit
  /** The attempts stored so far. What they answered is not asked again, and what they cost counts. */
  earlier: readonly Attempt<Result>[]
  estimate: (item: AttemptItem) => Cost
  run: RunAttempt<Result>
  save: (attempt: Attempt<Result>) => Promise<void>
  clock: Clock
  /** Aborted with `cancelled` or `interrupted`. */
  signal: AbortSignal
}

/**
 * Starts an attempt only if it is likely to end within the limit, going by its estimate or the most that its variant has
 * yet cost. The budget is what holds it to the limit.
 */
function admissionOf<Result>({ limit, earlier, estimate }: Runner<Result>) {
  const budget = budgetOf(limit, settle(earlier).spent)
  const costliest = new Map<number, Cost>()
  const expected = new Map<Account, Cost>()
  const learn = ({ variant, cost }: Attempt<Result>) => costliest.set(variant, larger(cost, costliest.get(variant)))
  earlier.forEach(learn)
  return {
    admit(item: AttemptItem): Account | undefined {
      const cost = larger(estimate(item), costliest.get(item.variant))
      const inFlight = [...expected].map(([{ paid }, likely]) => larger(paid, likely))
      if (!isWithin([...inFlight, cost].reduce(addCost, budget.spent()), limit)) return undefined
      const account = budget.open()
      expected.set(account, cost)
      return account
    },
    pay(account: Account, attempt: Attempt<Result>): void {
      expected.delete(account)
      budget.close(account, attempt.cost)
      learn(attempt)
    },
    reached(item: AttemptItem): ExperimentStop {
      const spent = budget.spent()
      const likely = budget.refused() ?? larger(estimate(item), costliest.get(item.variant))
      const used =
        likely.costUsd === null || addCost(spent, likely).unpricedTokens > (limit.tokens ?? Infinity)
          ? `${formatCount(spent.unpricedTokens)} of ${formatCount(limit.tokens ?? 0)} tokens are`
          : `${formatUsd(spent.costUsd)} of ${formatUsd(limit.costUsd)} is`
      return {
        reason: 'limit',
        message: `${used} spent, and the next attempt could pass that. Raise the limit and resume.`,
      }
    },
  }
}

/**
 * Runs every item that has no result yet. It begins with one at a time, so that a bad key costs one request; each
 * answer lets one more run at once, and a rate limit halves that number and holds back new attempts while it lasts.
 */
export async function runAttempts<Result>(runner: Runner<Result>): Promise<ExperimentStop> {
  const { shape, limit, earlier, signal } = runner
  const { answered, failed } = settle(earlier)
  const done = new Set(answered.map(itemKeyOf))
  const tried = new Set(failed.map(itemKeyOf))
  // A stack. Earlier failures lie at its bottom, so that those that always fail cannot keep the rest from running.
  const waiting = itemsOf(shape)
    .filter((item) => !done.has(itemKeyOf(item)))
    .toSorted((a, b) => Number(tried.has(itemKeyOf(a))) - Number(tried.has(itemKeyOf(b))))
    .toReversed()
    .map((item) => ({ item, tries: 0 }))
  const admission = admissionOf(runner)
  const inFlight = new Set<Promise<void>>()
  const thrown: unknown[] = []
  let width = 1
  let backingOff = 0
  let failuresInARow = 0
  let stop: ExperimentStop | undefined
  let isAtLimit = false

  async function tryOnce({ item, tries }: (typeof waiting)[number], account: Account): Promise<void> {
    const given = await runner.run(item, signal, account)
    const attempt = { ...item, ...(account.limited ? limitedAttempt(given.cost) : given) }
    admission.pay(account, attempt)
    await runner.save(attempt)
    isAtLimit ||= account.limited === 'stop'
    if (account.limited) return void waiting.push({ item, tries })
    if ('result' in attempt) {
      width = Math.min(width + 1, limit.concurrency)
      failuresInARow = 0
      return
    }

    const { kind, message } = attempt.failure
    const delay =
      kind === 'agent'
        ? undefined
        : retryDelay({ ...attempt.failure, kind }, tries, kind === 'rate-limit' ? RATE_LIMIT_RETRIES : undefined)
    const crowded = Number(kind === 'rate-limit' || kind === 'overloaded')
    if (crowded) width = Math.ceil(width / 2)
    if (delay === undefined) {
      const isHopeless = kind === 'key' || kind === 'balance' || kind === 'rate-limit'
      if (isHopeless || (++failuresInARow >= MOST_FAILURES_IN_A_ROW && waiting.length > 0))
        stop ??= { reason: kind === 'agent' ? 'failed' : 'provider', message }
      // An outage is detected sooner with several attempts in flight.
      else if (!crowded && tries > 0) width = limit.concurrency
      return
    }
    backingOff += crowded
    await sleep(runner, delay)
    backingOff -= crowded
    waiting.push({ item, tries: tries + 1 })
  }

  for (;;) {
    const next = stop || signal.aborted || thrown.length > 0 ? undefined : waiting.at(-1)
    const account = next && !isAtLimit && !backingOff && inFlight.size < width && admission.admit(next.item)
    if (account) {
      waiting.pop()
      const flight: Promise<void> = tryOnce(next, account)
        .catch((error: unknown) => void thrown.push(error))
        .finally(() => inFlight.delete(flight))
      inFlight.add(flight)
    } else if (inFlight.size > 0) await Promise.race(inFlight)
    else if (thrown.length > 0) throw thrown[0]
    else if (signal.aborted) return { reason: signal.reason === 'cancelled' ? 'cancelled' : 'interrupted' }
    else return stop ?? (next ? admission.reached(next.item) : { reason: 'finished' })
  }
}

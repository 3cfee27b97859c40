import { z } from 'zod'
import { sumOf } from '../base/sum'
import type { ModelError } from '../trace/reply'
import { shuffled } from './random'

export const MAX_ATTEMPTS = 100_000

/** One attempt's place in its experiment. Each number counts from 0. */
export interface AttemptItem {
  variant: number
  case: number
  repeat: number
}

export interface Cost {
  tokens: number
  /** Null when the model has no price. */
  costUsd: number | null
  /** Set where only some of the tokens have a price, as with two models in one attempt. */
  unpricedTokens?: number
  /** Requests that were stopped in flight, and are counted at an estimate. */
  dropped?: number
}

const unpricedIn = ({ tokens, costUsd, unpricedTokens = 0 }: Cost) => (costUsd === null ? tokens : unpricedTokens)

const droppedIn = (...parts: { dropped?: number }[]) => sumOf(parts, ({ dropped = 0 }) => dropped) || undefined

export const joinCosts = (a: Cost, b: Cost): Cost => ({
  tokens: a.tokens + b.tokens,
  costUsd: a.costUsd === null ? b.costUsd : a.costUsd + (b.costUsd ?? 0),
  unpricedTokens: unpricedIn(a) + unpricedIn(b),
  dropped: droppedIn(a, b),
})

/** What one attempt gave. A provider's failure is never a result, and one of kind `stopped` is not a failure either. */
export type AttemptEnd<Result> = { cost: Cost } & ({ result: Result } | { failure: ModelError })

/** A stored attempt. An item has as many as it took, and at most one with a result. */
export type Attempt<Result> = AttemptItem & AttemptEnd<Result>
export type Answered<Result> = AttemptItem & { cost: Cost; result: Result }
export type Failed = AttemptItem & { cost: Cost; failure: ModelError }

/** Every variant is tried on every case, `repeats` times. */
export interface Shape {
  variants: number
  cases: number
  repeats: number
}

export const attemptCount = ({ variants, cases, repeats }: Shape): number => variants * cases * repeats

export const itemKeyOf = (item: AttemptItem): string => `${item.variant} ${item.case} ${item.repeat}`

/**
 * Variants take turns, also at going first, so that a slow hour, a warm cache or an early stop falls on all alike. Cases
 * are shuffled, the same way each time, since a file tends to keep like cases together.
 */
export function itemsOf(shape: Shape): AttemptItem[] {
  const upTo = (length: number) => Array.from({ length }, (_, index) => index)
  const [cases, variants] = [shuffled(upTo(shape.cases), 1), upTo(shape.variants)]
  return upTo(shape.repeats).flatMap((repeat) =>
    cases.flatMap((place, round) =>
      variants.map((turn) => ({ variant: (turn + round + repeat) % shape.variants, case: place, repeat })),
    ),
  )
}

/** For the whole experiment, over all its starts. Null is no limit. */
export const Limit = z
  .strictObject({
    costUsd: z.number().positive().nullable().default(5),
    /** Counts only attempts whose model has no price. */
    tokens: z.int().positive().nullable().default(2_000_000),
    concurrency: z.int().positive().max(32).default(4),
  })
  .prefault({})
export type Limit = z.infer<typeof Limit>

/** Costs added up. */
export interface Spend {
  tokens: number
  /** Of the attempts that have a price. */
  costUsd: number
  unpricedTokens: number
  dropped?: number
}

export const NO_SPEND: Spend = { tokens: 0, costUsd: 0, unpricedTokens: 0 }

export const addCost = (spend: Spend, cost: Cost): Spend => ({
  tokens: spend.tokens + cost.tokens,
  costUsd: spend.costUsd + (cost.costUsd ?? 0),
  unpricedTokens: spend.unpricedTokens + unpricedIn(cost),
  dropped: droppedIn(spend, cost),
})

export const isWithin = (spend: Spend, limit: Limit): boolean =>
  spend.costUsd <= (limit.costUsd ?? Infinity) && spend.unpricedTokens <= (limit.tokens ?? Infinity)

export interface Estimate extends Spend {
  /** How many attempts. */
  trials: number
}

/** `provider`: it refuses the key, or keeps failing. `failed`: a fault of Turnscope's own. */
export interface ExperimentStop {
  reason: 'finished' | 'limit' | 'provider' | 'cancelled' | 'interrupted' | 'failed'
  message?: string
}

export interface Settled<Result> {
  answered: Answered<Result>[]
  /** The last failure of each item that has no result. */
  failed: Failed[]
  /** Of every attempt. */
  spent: Spend
}

/** Where each item stands after these attempts. */
export function settle<Result>(attempts: readonly Attempt<Result>[]): Settled<Result> {
  const [answered, failed] = [new Map<string, Answered<Result>>(), new Map<string, Failed>()]
  let spent = NO_SPEND
  for (const attempt of attempts) {
    spent = addCost(spent, attempt.cost)
    if ('result' in attempt) answered.set(itemKeyOf(attempt), attempt)
    else if (attempt.failure.kind !== 'stopped') failed.set(itemKeyOf(attempt), attempt)
  }
  for (const key of answered.keys()) failed.delete(key)
  return { answered: [...answered.values()], failed: [...failed.values()], spent }
}

/** Each item that has a result or has failed for good, by variant, case and repeat. */
export function settledInOrder<Result>(attempts: readonly Attempt<Result>[]): Attempt<Result>[] {
  const { answered, failed } = settle(attempts)
  return [...answered, ...failed].toSorted((a, b) => a.variant - b.variant || a.case - b.case || a.repeat - b.repeat)
}

/** One variant's values, by case: what the statistics take. A null value is left out. */
export function samplesOf<Result>(
  answered: readonly Answered<Result>[],
  variant: number,
  value: (attempt: Answered<Result>) => number | null,
): Map<number, number[]> {
  const samples = new Map<number, number[]>()
  for (const attempt of answered) {
    const found = attempt.variant === variant ? value(attempt) : null
    if (found !== null && !samples.get(attempt.case)?.push(found)) samples.set(attempt.case, [found])
  }
  return samples
}

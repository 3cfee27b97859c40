import { z } from 'zod'
import { sumOf } from '../base/sum'
import { ModelError } from '../trace/reply-schema'
import { shuffled } from './random'

export const MAX_ATTEMPTS = 100_000

/** One attempt's place in its experiment. Each number counts from 0. */
export const AttemptItem = z.object({ variant: z.number(), case: z.number(), repeat: z.number() })
export type AttemptItem = z.infer<typeof AttemptItem>

export const Cost = z.object({
  tokens: z.number(),
  /** Null when the model has no price. */
  costUsd: z.number().nullable(),
  /** Set where only some of the tokens have a price, as with two models in one attempt. */
  unpricedTokens: z.number().optional(),
  /** Requests that were stopped in flight, and are counted at an estimate. */
  dropped: z.number().optional(),
  /** Requests that used a provider-run tool or audio with no price, and are counted without that. */
  partial: z.number().optional(),
})
export type Cost = z.infer<typeof Cost>

const unpricedIn = ({ tokens, costUsd, unpricedTokens = 0 }: Cost) => (costUsd === null ? tokens : unpricedTokens)

const inexactIn = (...parts: Pick<Cost, 'dropped' | 'partial'>[]) => ({
  dropped: sumOf(parts, ({ dropped = 0 }) => dropped) || undefined,
  partial: sumOf(parts, ({ partial = 0 }) => partial) || undefined,
})

export const joinCosts = (a: Cost, b: Cost): Cost => ({
  tokens: a.tokens + b.tokens,
  costUsd: a.costUsd === null ? b.costUsd : a.costUsd + (b.costUsd ?? 0),
  unpricedTokens: unpricedIn(a) + unpricedIn(b),
  ...inexactIn(a, b),
})

export const larger = (a: Cost, b: Cost = a): Cost => ({
  tokens: Math.max(a.tokens, b.tokens),
  costUsd: a.costUsd === null && b.costUsd === null ? null : Math.max(a.costUsd ?? 0, b.costUsd ?? 0),
  unpricedTokens: Math.max(unpricedIn(a), unpricedIn(b)),
})

/** The provider's failure, or of kind `agent`: a program could not be set up, or was not seen to call a model. */
export const Failure = ModelError.extend({ kind: z.enum([...ModelError.shape.kind.options, 'agent']) })
export type Failure = z.infer<typeof Failure>

export const agentFailure = (message: string): Failure => ({ kind: 'agent', message, retryable: false })

/** What one attempt gave. A provider's failure is never a result, and one of kind `stopped` is not a failure either. */
export type AttemptEnd<Result> = { cost: Cost } & ({ result: Result } | { failure: Failure })

/** A stored attempt. An item has as many as it took, and at most one with a result. */
export type Attempt<Result> = AttemptItem & AttemptEnd<Result>
export type Answered<Result> = AttemptItem & { cost: Cost; result: Result }
export type Failed = AttemptItem & { cost: Cost; failure: Failure }

/** Every variant is tried on every case, `repeats` times. */
export const Shape = z.object({ variants: z.number(), cases: z.number(), repeats: z.number() })
export type Shape = z.infer<typeof Shape>

export const attemptCount = ({ variants, cases, repeats }: Shape): number => variants * cases * repeats

export const itemKeyOf = (item: AttemptItem): string => `${item.variant} ${item.case} ${item.repeat}`

/**
 * Variants take turns, also at going first, so that a slow hour, a warm cache or an early stop falls on all alike. Cases
 * are shuffled, the same way each time, since a file tends to keep like cases together.
 */
export function itemsOf(shape: Shape): AttemptItem[] {
  const upTo = (length: number) => Array.from({ length }, (_, index) => index)
  const cases = shuffled(upTo(shape.cases), 1)
  const variants = upTo(shape.variants)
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

/** Costs added up. `costUsd` is that of the attempts that have a price. */
const Spend = Cost.extend({ costUsd: z.number(), unpricedTokens: z.number() })
export type Spend = z.infer<typeof Spend>

export const NO_SPEND: Spend = { tokens: 0, costUsd: 0, unpricedTokens: 0 }

export const addCost = (spend: Spend, cost: Cost): Spend => ({
  tokens: spend.tokens + cost.tokens,
  costUsd: spend.costUsd + (cost.costUsd ?? 0),
  unpricedTokens: spend.unpricedTokens + unpricedIn(cost),
  ...inexactIn(spend, cost),
})

export const isWithin = (spend: Spend, limit: Limit): boolean =>
  spend.costUsd <= (limit.costUsd ?? Infinity) && spend.unpricedTokens <= (limit.tokens ?? Infinity)

/** `trials` is how many attempts. */
export const Estimate = Spend.extend({ trials: z.number() })
export type Estimate = z.infer<typeof Estimate>

/** `provider`: it refuses the key, or keeps failing. `failed`: a fault of Turnscope's own. */
export const ExperimentStop = z.object({
  reason: z.enum(['finished', 'limit', 'provider', 'cancelled', 'interrupted', 'failed']),
  message: z.string().optional(),
})
export type ExperimentStop = z.infer<typeof ExperimentStop>

export interface Settled<Result> {
  answered: Answered<Result>[]
  /** The last failure of each item that has no result. */
  failed: Failed[]
  /** Of every attempt. */
  spent: Spend
}

/** Where each item stands after these attempts. */
export function settle<Result>(attempts: readonly Attempt<Result>[]): Settled<Result> {
  const answered = new Map<string, Answered<Result>>()
  const failed = new Map<string, Failed>()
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

import { STUB_TOKENS } from '../text/policy'
import type { Iteration } from '../trace/run'
import type { PricedModel } from '../trace/setup/model'
import { framingOf } from './estimate-input'
import { type Entry, estimateOf, HEAD_BLOCKS, type Ledger } from './ledger'
import { onlyRetries, wasRetried } from './retries'

/** What would have been different about the things sent. */
export interface Changes {
  /** Observations are cut to this many tokens. */
  cutTo?: number
  /** An observation is sent whole in this many iterations, and as a stub after that. */
  maskAfter?: number
  /** Whatever failed and was tried again had worked the first time. */
  noRetries?: boolean
  /** Every call goes to this model, with its framing and price. */
  model?: PricedModel
}

export interface Reshaped {
  /** How many tokens the other model counts for each one of the real model's. */
  stretch: number
  /** The size that a call's first `count` blocks would have. */
  sizeOf: (entry: Entry, count: number) => number
  /** The first block that is a stub in `entry` but was whole in `previous`. */
  firstNewlyMasked: (previous: Entry, entry: Entry) => number | undefined
}

/** The sequence numbers of the context items that only retries put there. */
function retryItems(iterations: Iteration[]): Set<number | undefined> {
  return new Set(
    iterations.flatMap((iteration) => [
      ...(onlyRetries(iteration) ? [iteration.reply?.seq] : []),
      ...iteration.calls.filter(wasRetried).map(({ observed }) => observed?.seq),
    ]),
  )
}

export function reshape({ first, framing: real, blocks }: Ledger, changes: Changes): Reshaped {
  const { cutTo = Infinity, maskAfter, noRetries, model } = changes
  const framing = model ? framingOf(model.choice) : real
  const iterations =
    maskAfter === undefined && !noRetries ? [] : first.iteration.turn.thread.turns.flatMap((turn) => turn.iterations)
  const dropped = retryItems(noRetries ? iterations : [])

  /** The running totals of the blocks' sizes when no observation is longer than `limit`. */
  function totalsUpTo(limit: number): number[] {
    let total = 0
    const ends = blocks.map(({ kind, item, size, estimate }) => {
      if (estimate === 0 || (item && dropped.has(item.seq))) return total
      const cut = item?.kind === 'observation' && item.tokens > limit ? { ...item, tokens: limit } : item
      return (total += size * (estimateOf({ kind, item: cut }, first, framing) / estimate))
    })
    return [0, ...ends]
  }
  const whole = totalsUpTo(cutTo)
  const stubs = maskAfter === undefined ? whole : totalsUpTo(Math.min(cutTo, STUB_TOKENS))

  // An iteration masks all that had been sent `maskAfter` iterations before it.
  const made = noRetries ? iterations.filter((iteration) => !onlyRetries(iteration)) : iterations
  const masked = new Map(
    made.map((iteration, index) => {
      const earlier = made[index - (maskAfter ?? Infinity)]?.decisions[0]
      return [iteration, earlier?.items === first.items ? earlier.itemCount : 0]
    }),
  )
  const maskedCount = ({ decision }: Entry) => HEAD_BLOCKS + (masked.get(decision.iteration) ?? 0)
  const savedBy = (count: number) => (whole[count] ?? 0) - (stubs[count] ?? 0)

  return {
    stretch: framing.text / real.text,
    sizeOf: (entry, count) => (whole[count] ?? 0) - savedBy(Math.min(count, maskedCount(entry))),
    firstNewlyMasked(previous, entry) {
      for (let index = maskedCount(previous); index < maskedCount(entry); index++)
        if (savedBy(index + 1) - savedBy(index) >= 0.5) return index
    },
  }
}

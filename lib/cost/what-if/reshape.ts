import { STUB_TOKENS } from '../../policies/policy'
import type { ContextItem, Iteration } from '../../trace/run'
import type { PricedModel } from '../../scenario/model'
import { framingOf } from '../estimate-input'
import { toolTokens } from '../framing/prompt'
import { type LedgerEntry, blockEstimateOf, HEAD_BLOCKS, type Ledger } from '../ledger'
import { isStub, type Resized } from './resized'
import { onlyRetries, wasRetried } from '../retries'

/** What would have been different about the things sent. */
export interface Changes {
  observations?: Resized
  /** Whatever failed and was tried again had worked the first time. */
  noRetries?: boolean
  /** Every call goes to this model, with its framing and price. */
  model?: PricedModel
}

export interface Reshaped {
  /** How many tokens the other model counts for each one of the real model's. */
  stretch: number
  /** The size that a call's first `count` blocks would have. */
  sizeOf: (entry: LedgerEntry, count: number) => number
  /** The first block that is a stub in `entry` but was whole in `previous`. */
  firstNewlyMasked: (previous: LedgerEntry, entry: LedgerEntry) => number | undefined
  /** A key that is equal in two calls, even across ledgers, exactly when the block's content is. */
  formOf: (entry: LedgerEntry, index: number) => ContextItem | number | undefined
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

/** `sizes` are those of `changes.observations`, by sequence number. */
export function reshape(
  { first, framing: real, blocks }: Ledger,
  changes: Changes,
  sizes: ReadonlyMap<number, Resized['sizes'][number]>,
): Reshaped {
  const { observations: { maskAfter, added } = {}, noRetries, model } = changes
  const framing = model ? framingOf(model.choice) : real
  const iterations =
    maskAfter === undefined && !noRetries ? [] : first.iteration.turn.thread.turns.flatMap((turn) => turn.iterations)
  const dropped = retryItems(noRetries ? iterations : [])

  const lacksTool = added && first.tools.length > 0 && !first.tools.some(({ source }) => source.kind === 'window')
  const addedTokens = lacksTool ? toolTokens(added, framing) : 0

  /** The new policy replaces the run's own masking, and undoes nothing that a trace's framework cut. */
  function tokensOf(item: ContextItem | undefined, limit: number): number | undefined {
    const size = item && sizes.get(item.seq)
    return size && Math.min(limit, size.tokens, item.tokens === size.was || isStub(item) ? Infinity : item.tokens)
  }

  /** The running totals of the blocks' sizes when no observation under the policy is longer than `limit`. */
  function totalsUpTo(limit: number): number[] {
    let total = 0
    const ends = blocks.map(({ kind, item, size, estimate }) => {
      if (estimate === 0 || (item && dropped.has(item.seq))) return total
      const changed = item && { ...item, tokens: tokensOf(item, limit) ?? item.tokens }
      const tokens = blockEstimateOf({ kind, item: changed }, first, framing) + (kind === 'catalog' ? addedTokens : 0)
      return (total += size * (tokens / estimate))
    })
    return [0, ...ends]
  }
  const whole = totalsUpTo(Infinity)
  const stubs = maskAfter === undefined ? whole : totalsUpTo(STUB_TOKENS)

  // An iteration masks all that had been sent `maskAfter` iterations before it.
  const made = noRetries ? iterations.filter((iteration) => !onlyRetries(iteration)) : iterations
  let old = 0
  const masked = new Map(
    made.map((iteration, index) => {
      const sent = made[index - (maskAfter ?? Infinity)]?.decisions[0]?.started.seq ?? 0
      while ((blocks[HEAD_BLOCKS + old]?.item?.seq ?? Infinity) < sent) old++
      return [iteration, old]
    }),
  )
  const maskedCount = ({ decision }: LedgerEntry) => HEAD_BLOCKS + (masked.get(decision.iteration) ?? 0)
  const savedBy = (count: number) => (whole[count] ?? 0) - (stubs[count] ?? 0)

  return {
    stretch: framing.text / real.text,
    sizeOf: (entry, count) => (whole[count] ?? 0) - savedBy(Math.min(count, maskedCount(entry))),
    formOf(entry, index) {
      const item = blocks[index]?.item
      return tokensOf(item, index < maskedCount(entry) ? STUB_TOKENS : Infinity) ?? item
    },
    firstNewlyMasked(previous, entry) {
      for (let index = maskedCount(previous); index < maskedCount(entry); index++)
        if (savedBy(index + 1) - savedBy(index) >= 0.5) return index
    },
  }
}

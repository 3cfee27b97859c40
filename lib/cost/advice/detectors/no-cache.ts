import { groupBy, sumOf } from '../../../base/sum'
import { threadOf } from '../../agents'
import type { CallBill } from '../../call-bill'
import { modelLineOf } from '../../framing/family'
import { cachedUsage, cacheRulesOf } from '../../prices/cache'
import { usdOf } from '../waste'
import { gapBetween } from './cache-misses'

export interface UncachedCall {
  billed: CallBill
  /** As it would have been billed with caching on. */
  cached: CallBill
  /** Its part of what that would have saved, once the writes are paid for. */
  usd: number
}

/** Only Claude's cache must be asked for. A trace that gives no count of cached tokens does not show that it was off. */
const isUncached = ({ entry: { decision, ended } }: CallBill) =>
  modelLineOf(decision.model.choice).vendor === 'anthropic' &&
  ended.usage?.cacheReadTokens === 0 &&
  !ended.usage.cacheWriteTokens

function withCaching(billed: CallBill, before: CallBill | undefined): CallBill {
  const { entry, zones } = billed
  const rules = cacheRulesOf(entry.decision.model.choice, '5m')
  const isHeld = before?.entry.ledger === entry.ledger && gapBetween(before, billed) <= rules.lifetimeMs
  const usage = cachedUsage(entry.usage.inputTokens, isHeld ? before.entry.usage.inputTokens : 0, rules)
  const read = usage.cacheReadTokens ?? 0
  const write = usage.cacheWriteTokens ?? 0
  return {
    ...billed,
    zones: {
      read: { ...zones.read, tokens: read },
      write: { ...zones.write, tokens: write },
      plain: { ...zones.plain, tokens: usage.inputTokens - read - write },
      output: zones.output,
    },
  }
}

/** The model calls of each conversation that never used the prompt cache, and would have cost less with it. */
export function uncachedCallsIn(calls: readonly CallBill[]): UncachedCall[] {
  const sent = calls.filter(({ entry }) => entry.count > 0)
  return [...groupBy(sent, threadOf).values()].flatMap((own) => {
    if (!own.every(isUncached)) return []
    const pairs = own.map((billed, index) => {
      const cached = withCaching(billed, own[index - 1])
      return { billed, cached, usd: usdOf(billed) - usdOf(cached) }
    })
    const net = sumOf(pairs, ({ usd }) => usd)
    const gained = sumOf(pairs, ({ usd }) => Math.max(0, usd))
    return net > 0 ? pairs.map((pair) => ({ ...pair, usd: (Math.max(0, pair.usd) * net) / gained })) : []
  })
}

import type { BilledUsage, Decision, Thread } from '../../trace/run'
import { modelName, type PricedModel } from '../../scenario/model'
import type { Bill } from '../bill'
import { cachedUsage, cacheRulesOf, type CacheSpan } from '../prices/cache'
import { type CachedAmount, type CallBill, tariffOf, totalOf } from '../call-bill'
import { costOf, tidy } from '../prices/cost-of'
import { searchFeeOf } from '../prices/fees'
import { type LedgerEntry, locate, sizeOf } from '../ledger'
import { type Changes, reshape, type Reshaped } from './reshape'
import { isStub } from './resized'
import { onlyRetries, wasRetried } from '../retries'
import { atOnce, mapInSteps, type Steps } from '../steps'
import { addUsd, sumOf } from '../../base/sum'

export const WHAT_IF_CAVEAT = 'This assumes that the model would have made the same decisions.'

export interface WhatIfOptions extends Changes {
  /** Left out, the cache works as it did in the run. */
  cache?: CacheSpan | 'off'
}

/** What-if as a person asks it: an observation policy, for one tool or all, in place of the sizes that it leads to. */
export type WhatIfQuestion = Omit<WhatIfOptions, 'observations'> & { policy?: string; tool?: string }

export interface WhatIf extends CachedAmount {
  /** One for each of the bill's calls, in order. A call that would not have been made has no tokens. */
  calls: CachedAmount[]
  /** Below 0 when the change costs more. */
  savedTokens: number
  savedUsd: number | null
}

function servesRetriedCall({ parent }: Thread): boolean {
  return parent !== undefined && (wasRetried(parent) || servesRetriedCall(parent.iteration.turn.thread))
}

const isRetry = ({ ended, decision: { iteration } }: LedgerEntry): boolean =>
  ended.type === 'model-failed' || onlyRetries(iteration) || servesRetriedCall(iteration.turn.thread)

/** A call as it would have been. `stable` is how much of its input is unchanged by masking since the call before. */
interface Sent {
  entry: LedgerEntry
  shape: Reshaped
  input: number
  stable: number
  /** Maps a token offset in the real input to its offset after the change. */
  moved: (tokens: number) => number
}

function sentOf(entry: LedgerEntry, previous: LedgerEntry | undefined, shape: Reshaped): Sent {
  const { ledger, count, scale, remainder, usage } = entry
  const moved = (tokens: number) => {
    const { index, block, covered } = locate(entry, tokens)
    if (!block || tokens <= remainder) return Math.round(tokens * shape.stretch)
    const start = shape.sizeOf(entry, index)
    const end = shape.sizeOf(entry, index + 1)
    return Math.round(
      remainder * shape.stretch + scale * (start + (block.size && (end - start) * (covered / block.size))),
    )
  }
  const growth = remainder * (shape.stretch - 1) + scale * (shape.sizeOf(entry, count) - sizeOf(ledger, count))
  const broken = previous && shape.firstNewlyMasked(previous, entry)
  return {
    entry,
    shape,
    input: Math.max(0, usage.inputTokens + Math.round(growth)),
    stable:
      broken === undefined ? Infinity : Math.round(remainder * shape.stretch + scale * shape.sizeOf(entry, broken)),
    moved,
  }
}

/** The reads and writes that the provider reported, moved to where the same content would now be. */
function asReported({ entry, input, stable, moved }: Sent, { zones }: CallBill): BilledUsage {
  const { usage, decision } = entry
  if (input === usage.inputTokens && stable >= zones.read.tokens) return usage
  const { minimum } = cacheRulesOf(decision.model.choice, '5m')
  const held = (tokens: number) => (tokens < minimum ? 0 : Math.min(tokens, input))
  const cacheReadTokens = held(Math.min(moved(zones.read.tokens), stable))
  const written = zones.write.tokens > 0 ? held(moved(zones.read.tokens + zones.write.tokens)) : 0
  const cacheWriteTokens = Math.max(0, written - cacheReadTokens)
  const cacheWrite1hTokens = (cacheWriteTokens * (usage.cacheWrite1hTokens ?? 0)) / (zones.write.tokens || 1)
  return { ...usage, inputTokens: input, cacheReadTokens, cacheWriteTokens, cacheWrite1hTokens }
}

/** How much of a call's input the one before it had too. Between ledgers, that is up to the first edited item. */
function sharedWith(previous: Sent, { entry, shape, stable }: Sent): number {
  if (previous.entry.ledger === entry.ledger) return Math.min(previous.input, stable)
  const before = previous.entry.decision
  const after = entry.decision
  if (before.model !== after.model || before.system !== after.system || before.tools !== after.tools) return 0
  let same = 0
  while (same < previous.entry.count && previous.shape.formOf(previous.entry, same) === shape.formOf(entry, same))
    same++
  const shared = entry.remainder * shape.stretch + entry.scale * shape.sizeOf(entry, Math.min(same, entry.count))
  return Math.min(previous.input, Math.round(shared))
}

function simulated(sent: Sent, previous: Sent | undefined, { choice }: PricedModel, cache: CacheSpan | 'off') {
  const rules = cache === 'off' ? null : cacheRulesOf(choice, cache)
  const startOf = ({ entry }: Sent) => entry.decision.started.at
  const warm = rules && previous && (startOf(sent) ?? 0) - (startOf(previous) ?? Infinity) <= rules.lifetimeMs
  return cachedUsage(sent.input, warm ? sharedWith(previous, sent) : 0, rules)
}

/** What a call's tokens would have cost with this usage, on its own model or another. */
export function repriced(
  { entry, costUsd }: CallBill,
  usage: BilledUsage,
  other: PricedModel | undefined,
): number | null {
  if (other) return other.price && costOf(usage, other.price)
  const listed = costOf(entry.usage, tariffOf(entry))
  const usd = costUsd && costUsd - (entry.ended.searchUsd ?? 0)
  return usd === null || listed === 0 ? usd : usd * (costOf(usage, tariffOf(entry)) / listed)
}

/** The same searches are made. A model that has no fee for them is taken to pay what the run did. */
function searchFeeUnder({ ended }: LedgerEntry, other: PricedModel | undefined): number {
  return (other?.price && searchFeeOf(ended, other.choice, other.price)) ?? ended.searchUsd ?? 0
}

/** Reprices a run, in time linear in its length. With no option set, the answer is the bill. */
export const whatIf = (bill: Bill, options?: WhatIfOptions): WhatIf => atOnce(whatIfInSteps(bill, options))

export function* whatIfInSteps(bill: Bill, options: WhatIfOptions = {}): Steps<WhatIf> {
  const { model, noRetries, observations } = options
  const usedCache = bill.calls.some(({ zones }) => zones.read.tokens + zones.write.tokens > 0)
  const isSwapped = ({ model: { choice } }: Decision) => model && modelName(model.choice) !== modelName(choice)
  const sizes = new Map(observations?.sizes.map((size) => [size.seq, size]))
  const ledgers = new Set(sizes.size > 0 ? bill.calls.map(({ entry }) => entry.ledger) : [])
  const unmasks = [...ledgers].some(({ blocks }) =>
    blocks.some(({ item }) => item && sizes.has(item.seq) && isStub(item)),
  )
  const latest = new Map<Thread, Sent>()

  const calls = yield* mapInSteps(bill.calls, (call): CachedAmount => {
    const { entry } = call
    const { ledger, decision } = entry
    if (noRetries && isRetry(entry)) return { tokens: 0, cachedTokens: 0, costUsd: call.costUsd && 0 }

    const { thread } = decision.iteration.turn
    const last = latest.get(thread)
    const neighbour = last?.entry.ledger === ledger ? last : undefined
    const shape = neighbour?.shape ?? reshape(ledger, options, sizes)
    const sent = sentOf(entry, neighbour?.entry, shape)
    // Another model's cache has its own rules, and other masks break it elsewhere. Then the reported hits say only that caching was on.
    const cache =
      options.cache ?? ((unmasks || isSwapped(decision)) && (usedCache ? (decision.model.choice.cache ?? '5m') : 'off'))
    const input = cache ? simulated(sent, last, model ?? decision.model, cache) : asReported(sent, call)
    const usage = { ...entry.usage, ...input, outputTokens: Math.round(entry.usage.outputTokens * shape.stretch) }
    if (entry.count > 0) latest.set(thread, sent)
    return {
      tokens: usage.inputTokens + usage.outputTokens,
      cachedTokens: Math.min(usage.cacheReadTokens ?? 0, usage.inputTokens),
      costUsd: addUsd(repriced(call, usage, model), searchFeeUnder(entry, model)),
    }
  })
  return whatIfTotals(bill, calls, model)
}

export function whatIfTotals(bill: Bill, calls: CachedAmount[], model: PricedModel | undefined): WhatIf {
  const total = totalOf(calls, (model ? model.price : bill.costUsd) === null ? null : 0)
  const costUsd = total.costUsd && tidy(total.costUsd)
  return {
    calls,
    tokens: total.tokens,
    cachedTokens: sumOf(calls, ({ cachedTokens }) => cachedTokens),
    costUsd,
    savedTokens: bill.tokens - total.tokens,
    savedUsd: bill.costUsd === null || costUsd === null ? null : tidy(bill.costUsd - costUsd),
  }
}

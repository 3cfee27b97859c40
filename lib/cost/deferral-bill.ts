import { memoize } from '../base/memoize'
import { sumOf } from '../base/sum'
import { isAddedTool, isSearchTool } from '../scenario/deferral'
import { allowedTools } from '../scenario/setup'
import type { Call } from '../trace/run'
import { cacheMissesIn, withCacheHit } from './advice/detectors/cache-misses'
import { threadOf } from './agents'
import type { Bill } from './bill'
import { type Amount, type CallBill, totalOf } from './call-bill'
import { catalogTokens } from './framing/prompt'
import type { Ledger } from './ledger'

/** The estimated size of a ledger's catalog, and of that catalog with nothing deferred. */
export const catalogSizesOf = memoize(({ first, framing }: Ledger) => {
  const all = allowedTools(first.iteration.turn.setup).filter((tool) => !isSearchTool(tool))
  return {
    sent: {
      tools: first.tools.filter((tool) => !isAddedTool(tool)).length,
      tokens: catalogTokens(first.tools, framing),
    },
    all: { tools: all.filter((tool) => !isAddedTool(tool)).length, tokens: catalogTokens(all, framing) },
  }
})

const usdOf = ({ zones }: CallBill) => sumOf(Object.values(zones), ({ tokens, rate }) => tokens * rate)

/** For each model call that followed a loading: the tokens that it could not read from the cache, and what that added. */
function reloadsIn({ calls }: Bill): Map<CallBill, Amount> {
  const misses = cacheMissesIn(calls).filter(({ cause }) => cause.subject === 'search')
  return new Map(
    misses.map(({ billed, tokens }) => {
      const costUsd = billed.costUsd === null ? null : usdOf(billed) - usdOf(withCacheHit(billed, tokens))
      return [billed, { tokens, costUsd }]
    }),
  )
}

function onlySearches({ entry }: CallBill): boolean {
  const { calls } = entry.decision.iteration
  return calls.length > 0 && calls.every(({ tool }) => isSearchTool(tool))
}

export interface DeferralBill {
  /** Estimated: what the calls other than `searches` would have carried with every tool loaded, less what they did. */
  catalogTokensSaved: number
  /** The model calls that did nothing but search. */
  searches: Amount & { count: number }
  /** As the provider reported it. */
  lostCache: Amount
}

/** Undefined for a run that deferred no tool. */
export function deferralBillOf(bill: Bill): DeferralBill | undefined {
  const calls = bill.calls.filter(({ entry }) => entry.count > 0 && entry.ledger.first.tools.some(isSearchTool))
  if (calls.length === 0) return undefined
  const searches = calls.filter(onlySearches)
  const others = calls.filter((call) => !onlySearches(call)).map(({ entry }) => catalogSizesOf(entry.ledger))
  return {
    catalogTokensSaved: Math.round(sumOf(others, ({ all, sent }) => all.tokens - sent.tokens)),
    searches: { count: searches.length, ...totalOf(searches) },
    lostCache: totalOf([...reloadsIn(bill).values()]),
  }
}

/** The model call that came after a search, and what it lost of the cache. */
export function afterSearch(bill: Bill, { observed, iteration }: Call): { next: CallBill; lost?: Amount } | undefined {
  const next = bill.calls.find(
    (call) => observed && call.seq > observed.seq && call.entry.count > 0 && threadOf(call) === iteration.turn.thread,
  )
  return next && { next, lost: reloadsIn(bill).get(next) }
}

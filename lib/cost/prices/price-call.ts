import { isDeepStrictEqual } from 'node:util'
import type { EventOf } from '../../trace/events'
import { billedUsage } from '../../trace/run'
import type { PricedModel } from '../../scenario/model'
import { costOf, tidy } from './cost-of'
import { isPaid, searchFeeOf, usedUnpriced } from './fees'
import { priceOf } from './price-of'

type Ended = EventOf<'model-replied' | 'model-failed'>

export interface PricedCall {
  started: Pick<EventOf<'model-started'>, 'estimatedInput'>
  ended: Pick<
    Ended,
    'type' | 'usage' | 'share' | 'parts' | 'tokens' | 'costUsd' | 'unrecorded' | 'tier' | 'charged'
  > & {
    error?: EventOf<'model-failed'>['error']
  }
  /** As the set-up has it. */
  model: PricedModel
}

/**
 * What the event that ends a call made at `time` says of money. A charge that the provider reported wins. Any other
 * `costUsd` that it holds stands only where the model has no price, or nothing tells how large the call was.
 */
export function priceCall(
  { started, ended, model }: PricedCall,
  time: number,
): Pick<Ended, 'costUsd' | 'price' | 'unmetered' | 'searchUsd' | 'knownUsd'> {
  const price = priceOf(model.choice, time, ended.tier) ?? model.price
  const differing = price && !isDeepStrictEqual(price, model.price) && { price }
  const usage = ended.usage ?? ended.share
  const served = { usage: usage ?? null, parts: ended.parts }
  const searchUsd = price && searchFeeOf(served, model.choice, price)
  const feeWithin = (usd: number) => (searchUsd ? { searchUsd: Math.min(searchUsd, usd) } : {})
  if (ended.charged) return { costUsd: ended.costUsd, ...feeWithin(ended.costUsd ?? 0), ...differing }

  if (ended.error?.kind === 'stopped' && !usage && (!price || isPaid(price)) && ended.costUsd === null) {
    const estimate = billedUsage(started, { ...ended, type: 'model-replied' })
    return { costUsd: null, unmetered: { estimatedUsd: price ? costOf(estimate, price) : 0 }, ...differing }
  }
  const isSized = usage ?? (!ended.unrecorded || ended.type === 'model-failed')
  if (!price || !isSized) return { costUsd: ended.costUsd, ...differing }
  const usd = tidy(costOf(billedUsage(started, ended), price) + (searchUsd ?? 0))
  const isWhole = searchUsd !== null && !usedUnpriced(served, model.choice, price)
  return { ...(isWhole ? { costUsd: usd } : { costUsd: null, knownUsd: usd }), ...feeWithin(usd), ...differing }
}

import { isDeepStrictEqual } from 'node:util'
import type { EventOf } from '../../trace/events'
import { billedUsage } from '../../trace/run'
import type { PricedModel } from '../../scenario/model'
import { costOf } from './cost-of'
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
): Pick<Ended, 'costUsd' | 'price' | 'unmetered'> {
  const price = priceOf(model.choice, time, ended.tier) ?? model.price
  const differing = price && !isDeepStrictEqual(price, model.price) && { price }
  const usage = ended.usage ?? ended.share
  if (ended.charged) return { costUsd: ended.costUsd, ...differing }

  const isPaid = !price || (price.source !== 'example' && price.input + price.output > 0)
  if (ended.error?.kind === 'stopped' && !usage && isPaid && ended.costUsd === null) {
    const estimate = billedUsage(started, { ...ended, type: 'model-replied' })
    return { costUsd: null, unmetered: { estimatedUsd: price ? costOf(estimate, price) : 0 }, ...differing }
  }
  const isSized = usage ?? (!ended.unrecorded || ended.type === 'model-failed')
  return { costUsd: price && isSized ? costOf(billedUsage(started, ended), price) : ended.costUsd, ...differing }
}

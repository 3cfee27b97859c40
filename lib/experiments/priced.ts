import { costOf } from '../cost/prices/cost-of'
import { countParts } from '../cost/count-tokens'
import { priceCall } from '../cost/prices/price-call'
import type { ModelResult } from '../models/model'
import { NO_USAGE } from '../trace/reply'
import { billedUsage } from '../trace/run'
import type { PricedModel } from '../scenario/model'
import type { Cost } from './attempt'

export const guess = ({ price }: PricedModel, inputTokens: number, outputTokens: number): Cost => ({
  tokens: inputTokens + outputTokens,
  costUsd: price && costOf({ ...NO_USAGE, inputTokens, outputTokens }, price),
})

/** A request that was stopped before its usage came is counted at its estimate, since the provider had begun on it. */
export function costOfReply(model: PricedModel, estimatedInput: number, reply: ModelResult): Cost {
  const { chargedUsd, ...received } = reply
  const ended = {
    ...received,
    type: 'error' in reply ? 'model-failed' : 'model-replied',
    tokens: countParts(reply.parts),
    costUsd: chargedUsd ?? null,
    charged: chargedUsd === undefined ? undefined : true,
  } as const
  const { costUsd, unmetered } = priceCall({ started: { estimatedInput }, ended, model }, Date.now())
  const { inputTokens, outputTokens } = billedUsage({ estimatedInput }, { ...ended, unmetered })
  return {
    tokens: inputTokens + outputTokens,
    costUsd: unmetered && model.price ? unmetered.estimatedUsd : costUsd,
    dropped: unmetered && 1,
  }
}

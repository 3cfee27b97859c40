import { costOf } from '../cost/cost-of'
import { NO_USAGE } from '../trace/reply'
import type { BilledUsage } from '../trace/run'
import type { PricedModel } from '../trace/setup/model'
import type { Cost } from './trial'

export const priced = (usage: BilledUsage, { price }: PricedModel): Cost => ({
  tokens: usage.inputTokens + usage.outputTokens,
  costUsd: price && costOf(usage, price),
})

export const guess = (model: PricedModel, inputTokens: number, outputTokens: number): Cost =>
  priced({ ...NO_USAGE, inputTokens, outputTokens }, model)

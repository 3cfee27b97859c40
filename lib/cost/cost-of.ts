import type { BilledUsage } from '../trace/run'
import type { Price } from '../trace/setup/model'

/** US dollars for one model call. */
export const costOf = (usage: BilledUsage, price: Price): number =>
  (usage.inputTokens * price.input + usage.outputTokens * price.output) / 1e6

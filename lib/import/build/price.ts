import { costOf } from '../../cost/cost-of'
import { apportion, sumOf } from '../../cost/sum'
import type { Usage } from '../../trace/reply'
import { billedUsage } from '../../trace/run'
import type { Conversation } from '../conversation'
import { plausible } from './replies'
import type { Attempt } from './thread'

/** Spreads usage that is known only for the whole run over its calls, by their estimated sizes. */
export function shareTotal(attempts: Attempt[], total: NonNullable<Conversation['total']>): void {
  const usage = plausible(total.usage)
  const inputs = attempts.map(({ started }) => started.estimatedInput + 1)
  const outputs = attempts.map(({ ended }) => ended.tokens + 1)
  const split = (key: keyof Usage, weights: number[]) => (usage[key] === null ? [] : apportion(usage[key], weights))
  const [input, output, read] = [
    split('inputTokens', inputs),
    split('outputTokens', outputs),
    split('cacheReadTokens', inputs),
  ]
  const whole = sumOf(inputs, (tokens) => tokens)
  for (const [index, { ended }] of attempts.entries()) {
    ended.share = {
      ...usage,
      inputTokens: input[index] ?? null,
      outputTokens: output[index] ?? null,
      cacheReadTokens: read[index] ?? null,
    }
    ended.costUsd = total.costUsd ? total.costUsd * ((inputs[index] ?? 0) / whole) : null
  }
}

/** The trace's own figure stands where the model has no price, or where nothing tells how large the call was. */
export function price({ started, ended, model }: Attempt): void {
  const isSized = ended.usage ?? ended.share ?? (!ended.unrecorded || ended.type === 'model-failed')
  if (model.price && isSized) ended.costUsd = costOf(billedUsage(started, ended), model.price)
}

import { priceCall } from '../../cost/price-call'
import { apportion, sumOf } from '../../cost/sum'
import type { Usage } from '../../trace/reply'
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

/** Each call has the price of its own day. One with no time is taken to follow the call before it. */
export function priceAttempts(attempts: Attempt[], start: number): void {
  let time = start
  for (const attempt of attempts) {
    time = attempt.started.at ?? attempt.ended.at ?? time
    Object.assign(attempt.ended, priceCall(attempt, time))
  }
}

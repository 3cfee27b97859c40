import { framingOf } from '../../cost/estimate-input'
import { itemTokens } from '../../cost/framing/prompt'
import { apportion, sumOf } from '../../base/sum'
import { type Usage, usageFrom } from '../../trace/reply'
import type { Conversation } from '../conversation'
import { plausible } from './replies'
import type { BuiltCall } from './thread'
import { memoize } from '../../base/memoize'
import { priceCall } from '../../cost/prices/price-call'

type Total = NonNullable<Conversation['total']>

/**
 * How many times our count of a reply may exceed the reported one before that is taken to be false. No tokenizer
 * differs so much. A reply with no finish reason may have been logged before it was whole, so it is trusted less.
 */
const MOST_RATIO = { finished: 3, unfinished: 2 }
const SLACK_TOKENS = 8

const isFinished = ({ ended }: BuiltCall) => Boolean(ended.raw.finish)

const writtenBy = ({ ended: { tokens, parts }, model }: BuiltCall) =>
  Math.round(itemTokens({ kind: 'model', tokens, parts }, framingOf(model.choice)))

/** A reported count that cannot be true gives way to an estimate. */
function replaceFalseCounts(attempt: BuiltCall): void {
  const { ended } = attempt
  if (ended.type !== 'model-replied' || !ended.usage) return
  const { inputTokens, outputTokens } = ended.usage
  if (inputTokens === 0) ended.usage.inputTokens = null
  const ratio = MOST_RATIO[isFinished(attempt) ? 'finished' : 'unfinished']
  if (outputTokens !== null && ended.tokens > (outputTokens + SLACK_TOKENS) * ratio)
    ended.estimatedOutput = writtenBy(attempt)
}

/** Spreads usage that is known only for the whole run over its calls, by their estimated sizes. */
function shareTotal(attempts: BuiltCall[], usage: Usage, costUsd: number | null): void {
  const inputs = attempts.map(({ started }) => started.estimatedInput + 1)
  const outputs = attempts.map(({ ended }) => ended.tokens + 1)
  const isOutput = (key: keyof Usage) => key === 'outputTokens' || key === 'reasoningTokens'
  const sharesOf = memoize((key: keyof Usage) => {
    const count = usage[key] ?? null
    return count === null ? [] : apportion(count, isOutput(key) ? outputs : inputs)
  }, new Map())
  const whole = sumOf(inputs, (tokens) => tokens)
  for (const [index, { ended }] of attempts.entries()) {
    ended.share = usageFrom((key) => sharesOf(key)[index] ?? null)
    ended.costUsd = costUsd ? costUsd * ((inputs[index] ?? 0) / whole) : null
  }
}

/** If the input tokens show that a total covers exactly these calls, its extra output goes to the unfinished ones. */
function shareOutput(attempts: BuiltCall[], { inputTokens, outputTokens }: Usage): void {
  const sum = (some: BuiltCall[], key: keyof Usage) => sumOf(some, ({ ended }) => ended.usage?.[key] ?? 0)
  const lacking = (outputTokens ?? 0) - sum(attempts, 'outputTokens')
  if (inputTokens !== sum(attempts, 'inputTokens') || lacking <= 0) return
  const unfinished = attempts.filter((attempt) => !isFinished(attempt))
  const shares = apportion(lacking + sum(unfinished, 'outputTokens'), unfinished.map(writtenBy))
  for (const [index, { ended }] of unfinished.entries()) ended.estimatedOutput = shares[index]
}

/** Puts estimates where a trace's counts are false or missing, held to its total if it has one. */
export function estimateUsage(attempts: BuiltCall[], total: Total | undefined): void {
  attempts.forEach(replaceFalseCounts)
  if (!total) return
  const covered = total.mainThread ? attempts.filter(({ ended }) => ended.thread === undefined) : attempts
  if (covered.every(({ ended }) => !ended.usage)) shareTotal(covered, plausible(total.usage), total.costUsd)
  else shareOutput(covered, plausible(total.usage))
}

/** Each call has the price of its own day. One with no time is taken to follow the call before it. */
export function priceAttempts(attempts: BuiltCall[], start: number): void {
  let time = start
  for (const attempt of attempts) {
    time = attempt.started.at ?? attempt.ended.at ?? time
    Object.assign(attempt.ended, priceCall(attempt, time))
  }
}

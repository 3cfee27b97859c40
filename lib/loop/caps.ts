import { costOf } from '../cost/prices/cost-of'
import { estimateInput } from '../cost/estimate-input'
import { formatCount, formatMs, formatUsd } from '../base/format'
import { signedFor } from '../trace/context'
import type { EventOf } from '../trace/events'
import { NO_USAGE } from '../trace/reply'
import type { ContextItem, Turn } from '../trace/run'
import type { PricedModel } from '../scenario/model'
import { type Limits, limitsOf } from '../scenario/setup'
import { countedText } from './context-pack'

/** Providers refuse a smaller output limit, and no reply would fit in one. */
export const LEAST_OUTPUT = 16

const CLOSING_NOTE =
  'You have used all the iterations allowed for this message, so tools are off for this one reply. ' +
  'Answer now with what you know, and say what you could not finish.'

export interface CapReached {
  reason: 'token-cap' | 'cost-cap' | 'time-cap'
  message: string
}

export type Plan = Omit<EventOf<'model-started'>, 'type' | 'seq' | 'at'>

export const timeCap = (ms: number | null): CapReached => ({
  reason: 'time-cap',
  message: `The turn used up its time${ms === null ? '' : ` (${formatMs(ms)})`}.`,
})

export function isOutOfIterations({ iterations, setup }: Turn): boolean {
  const used = iterations.length - (iterations.at(-1)?.reply ? 0 : 1)
  return used >= (limitsOf(setup).iterations ?? Infinity)
}

function cheaperTakesOver({ setup, spent }: Turn, limits: Limits): boolean {
  const share = Math.max(spent.tokens / (limits.tokens ?? Infinity), spent.costUsd / (limits.costUsd ?? Infinity))
  return setup.scenario.cheaper !== undefined && share >= setup.scenario.cheaper.afterShare
}

/** A context only grows, so the estimate is never below what the provider reported for the call before. */
function expectedInput(
  { thread, setup, iterations }: Turn,
  model: PricedModel,
  items: ContextItem[],
  closing: boolean,
) {
  const estimate = estimateInput({ system: setup.system, tools: thread.tools, items, closing }, model.choice)
  const before = iterations.findLast((iteration) => iteration.reply)?.decisions.at(-1)
  const reported = before?.signedFor === signedFor(thread, model) && before.ended?.usage?.inputTokens
  if (!reported) return estimate
  const added = items.slice(before.itemCount).reduce((sum, item) => sum + (item.kind === 'model' ? 0 : item.tokens), 0)
  return Math.max(estimate, reported + added)
}

/** The most that a call can cost, with no cache hit counted on. */
export function mostUsdFor({ price, choice }: PricedModel, inputTokens: number, outputTokens: number): number {
  if (!price) return 0
  // Only Anthropic's cache is opt-in. Others may write to theirs, for a fee, unasked.
  const mayWrite = choice.cache ?? (choice.provider !== 'anthropic' && price.source !== 'example')
  const cacheWriteTokens = mayWrite && (price.cacheWrite ?? Infinity) > price.input ? inputTokens : 0
  const cacheWrite1hTokens = choice.cache === '1h' ? inputTokens : 0
  return costOf({ ...NO_USAGE, inputTokens, outputTokens, cacheWriteTokens, cacheWrite1hTokens }, price)
}

/** How many output tokens `usd` buys after the input. */
export function outputFor(usd: number, inputTokens: number, model: PricedModel): number {
  if (!model.price) return Infinity
  const cost = (outputTokens: number) => mostUsdFor(model, inputTokens, outputTokens)
  const left = usd - cost(0)
  return left < 0 ? 0 : Math.floor((left * 1e6) / (cost(1e6) - cost(0)))
}

/** What the next model call may be, or the budget that it would break. */
export function planDecision(turn: Turn): Plan | CapReached {
  const { setup, spent, thread } = turn
  const limits = limitsOf(setup)
  if (spent.ms >= (limits.ms ?? Infinity)) return timeCap(limits.ms)

  const cheaper = cheaperTakesOver(turn, limits) || undefined
  const model = (cheaper && setup.cheaper) || setup.model
  const closing = isOutOfIterations(turn) ? countedText(CLOSING_NOTE) : undefined
  const items = closing ? [...thread.items, { kind: 'note' as const, seq: -1, ...closing }] : thread.items
  const estimatedInput = expectedInput(turn, model, items, closing !== undefined)
  const next = () => `the next call would send about ${formatCount(estimatedInput)} tokens`

  const byTokens = (limits.tokens ?? Infinity) - spent.tokens - estimatedInput
  if (byTokens < LEAST_OUTPUT) {
    const message = `${formatCount(spent.tokens)} of ${formatCount(limits.tokens ?? 0)} tokens are spent, and ${next()}.`
    return { reason: 'token-cap', message }
  }
  const byCost = outputFor((limits.costUsd ?? Infinity) - spent.costUsd, estimatedInput, model)
  if (byCost < LEAST_OUTPUT) {
    const message = `${formatUsd(spent.costUsd)} of ${formatUsd(limits.costUsd)} is spent, and ${next()}.`
    return { reason: 'cost-cap', message }
  }
  const room = [byTokens, byCost].filter(Number.isFinite)
  return { estimatedInput, maxOutputTokens: room.length > 0 ? Math.min(...room) : undefined, cheaper, closing }
}

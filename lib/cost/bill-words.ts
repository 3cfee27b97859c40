import { formatCount, plural } from '../base/format'
import { memoize } from '../base/memoize'
import { hasSampled, type Run } from '../trace/run'
import type { ModelChoice, Price } from '../scenario/model'
import { outermost } from './agents'
import type { Bill, ObservationBill } from './bill'
import { type Amount, type Kind, KIND_LABELS, KINDS, totalOf } from './call-bill'
import { costWords, priceWords, sourceWords } from './prices/price-words'

export const formatShare = (share: number): string => `${(share * 100).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`

/** Whether a column of money would say anything. */
export const hasMoney = ({ calls }: Bill): boolean => calls.some(({ knownUsd }) => knownUsd)

function pricesOf({ calls }: Bill, run: Run): (Price | null)[] {
  const models = calls.length > 0 ? calls.map(({ entry }) => entry.decision.model) : [run.main.setup.model]
  return [...new Set(models.map(({ price }) => price))]
}

export function totalWords(bill: Bill, run: Run): string {
  if (bill.costUsd === 0 && pricesOf(bill, run).every((price) => price?.source === 'local')) return 'free'
  return `${bill.costUsd && bill.estimated ? '≈ ' : ''}${costWords(bill)}`
}

/** The first model whose lack of a price leaves the bill unknown. */
export function unpricedModel({ calls, costUsd }: Bill, run: Run): ModelChoice | undefined {
  if (costUsd !== null) return undefined
  const models = calls.filter((call) => call.costUsd === null).map(({ entry }) => entry.decision.model)
  return (calls.length > 0 ? models : [run.main.setup.model]).find(({ price }) => !price)?.choice
}

/** Where a run's money comes from. */
export function priceNote(bill: Bill, run: Run): string {
  const unpriced = unpricedModel(bill, run)
  if (unpriced) return `No price is known for ${unpriced.id || 'this model'}`
  const partial = bill.calls.filter(({ entry }) => entry.ended.knownUsd !== undefined).length
  if (partial > 0) return `${plural(partial, 'call')} used a provider-run tool or audio that has no known price`
  const unknown = bill.calls.filter(({ costUsd }) => costUsd === null).length
  if (unknown > 0) return `${plural(unknown, 'call')} reported no usage, and may still have been billed`
  const distinct = (wordsOf: (price: Price) => string) => {
    // Formatting is slow, and a long run has thousands of calls at one price.
    const words = memoize(wordsOf)
    const calls = bill.calls.map(({ entry }) => entry)
    const notes = calls.map(({ ended: { charged, tier }, decision: { model } }) => {
      if (charged) return 'cost reported by the provider'
      if (!model.price) return 'cost stated by the trace'
      return words(model.price) + (tier && !model.price.serviceTier ? `, with no ${tier} rate listed` : '')
    })
    return [...new Set(calls.length > 0 ? notes : pricesOf(bill, run).flatMap((price) => (price ? words(price) : [])))]
  }
  const notes = distinct(priceWords)
  return notes.length > 1 ? `Several prices · ${distinct(sourceWords).join(', ')}` : notes.join('')
}

/** The observations that have a size. A trace may show that a tool answered, but not what it said. */
export const recordedIn = ({ observations }: Bill): ObservationBill[] =>
  observations.filter(({ call }) => !call.observed?.unrecorded)

/** `each` is one send as billed, so with the provider's framing. It is `exact` if it multiplies back to the total. */
export function carriageOf({ size, sends, stubs, tokens }: ObservationBill) {
  const each = sends > 0 ? Math.round((tokens - (stubs?.tokens ?? 0)) / sends) : size
  return { each, exact: each * sends === tokens }
}

export function carriageWords(observation: ObservationBill): string {
  const { each, exact } = carriageOf(observation)
  const stubs = observation.stubs ? ` + ${plural(observation.stubs.sends, 'stub')}` : ''
  return `${plural(each, 'token')} × ${plural(observation.sends, 'send')}${stubs} ${exact ? '=' : '≈'} ${formatCount(observation.tokens)}`
}

export interface BillLine {
  label: string
  amount: Amount
  kind?: Kind
  /** It is part of a line above it, and not to be added again. */
  within?: boolean
}

/** The bill by kind, then its total and the part of that which went to sub-agents and failures. */
export function billLines(bill: Bill): BillLine[] {
  const { kinds, unusedTools, failedCalls, modelRetries, loopRetries } = bill
  const part = (label: string, amount: Amount & { count: number }): BillLine[] =>
    amount.count > 0
      ? [{ label, amount: { ...amount, knownUsd: amount.costUsd ?? (bill.knownUsd && 0) }, within: true }]
      : []
  const agents = outermost(bill.agents).filter(({ call }) => !hasSampled(call))
  const sampled = outermost(bill.agents).filter(({ call }) => hasSampled(call))
  const instructions = bill.instructions.flatMap(({ server, ...amount }) =>
    part(`Instructions of ${server}`, { count: 1, ...amount }),
  )
  return [
    ...KINDS.filter((kind) => kinds[kind].tokens > 0 || kinds[kind].costUsd).flatMap((kind) => [
      { label: KIND_LABELS[kind], amount: kinds[kind], kind },
      ...(kind === 'system' ? instructions : []),
      ...(kind === 'catalog' ? part(`${plural(unusedTools.count, 'tool')} never called`, unusedTools) : []),
    ]),
    { label: 'Total', amount: bill },
    ...part(plural(agents.length, 'sub-agent'), { count: agents.length, ...totalOf(agents) }),
    ...part(`Sampling for ${plural(sampled.length, 'call')}`, { count: sampled.length, ...totalOf(sampled) }),
    ...part(`${plural(modelRetries.count, 'retry', 'retries')} by the model`, modelRetries),
    ...part(plural(failedCalls.count, 'failed model call'), failedCalls),
    ...part(`${plural(loopRetries, 'free retry', 'free retries')} by the loop`, {
      count: loopRetries,
      tokens: 0,
      costUsd: bill.knownUsd && 0,
    }),
  ]
}

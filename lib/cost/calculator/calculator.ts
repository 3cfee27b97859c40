import { formatCount, formatUsd, plural } from '../../base/format'
import type { PricedModel } from '../../scenario/model'
import { cachedUsage, cacheRulesOf, examplePrice } from '../prices/cache'
import type { CalculatorInput } from './calculator-input'
import { costOf, tidy, zonesOf } from '../prices/cost-of'
import { formatPriceRate } from '../prices/price-words'

export interface PieceEstimate {
  tokens: number
  /** Null for a model with no price. */
  costUsd: number | null
  seconds: number
}

export interface Calculation {
  fat: PieceEstimate
  sliced: PieceEstimate
  /** Fat over sliced, in tokens and in money. */
  ratio: number
  costRatio: number | null
  /** How often an attempt is made on average, given the failure rate, and the chance that one of those works. */
  expectedTries: number
  successRate: number
  /** The fewest extra slices at which slicing costs as much as the whole observation. By tokens where nothing is paid. */
  breakEvenSlices: number
  fleet: { callsPerDay: number; fatUsdPerMonth: number | null; slicedUsdPerMonth: number | null }
  /** How `fat.tokens` and `fat.costUsd` come about. */
  formula: string
  costFormula: string | null
}

export const DAYS_A_MONTH = 30

const ZONE_WORDS = { write: 'written', read: 'read', plain: 'tokens' }

const tokensOf = (size: number) => size

/** What an input comes to for a piece of any size. Charts call `estimate` once a point. */
export function estimator(input: CalculatorInput, model?: PricedModel) {
  const { base, sends, attempts, failureRate, retries } = input
  const price = model ? model.price : examplePrice(input.price)
  const rules = input.cached ? cacheRulesOf(model?.choice ?? { provider: 'scripted', id: '' }, '5m') : null
  const expectedTries = failureRate === 1 ? retries + 1 : tidy((1 - failureRate ** (retries + 1)) / (1 - failureRate))

  const usdOf = (size: number, shared: number) => (price ? costOf(cachedUsage(size, shared, rules), price) : 0)

  /** One attempt that fetches 1, 2, 3… pieces. Each but the last is carried by the call that asks for the next. */
  function* fetching(piece: number, measure: typeof usdOf): Generator<number, never> {
    for (let [size, shared, asking] = [base + piece, 0, 0]; ; shared = size, size += piece) {
      const first = measure(size, shared)
      yield asking + first + (sends - 1) * measure(size, size)
      asking += first
    }
  }

  function estimate(piece: number, extra = 0): PieceEstimate {
    const total = (measure: typeof usdOf) => {
      const totals = fetching(piece, measure)
      for (let skipped = 0; skipped < extra; skipped++) totals.next()
      return totals.next().value * attempts * expectedTries
    }
    const tokens = Math.round(total(tokensOf))
    return { tokens, costUsd: price && tidy(total(usdOf)), seconds: tokens / input.throughput }
  }

  /** The tokens at each rate, which `estimate` adds up for a piece that is fetched once. */
  function costTerms(piece: number): string[] {
    if (!price) return []
    const zonesAfter = (shared: number) => zonesOf(cachedUsage(base + piece, shared, rules), price)
    const first = zonesAfter(0)
    const later = zonesAfter(base + piece)
    return (['write', 'read', 'plain'] as const).flatMap((zone) => {
      const tokens = (first[zone].tokens + (sends - 1) * later[zone].tokens) * attempts * expectedTries
      const rate = formatPriceRate((first[zone].tokens > 0 ? first : later)[zone].rate * 1e6)
      return tokens > 0 ? `${formatCount(tokens)} ${ZONE_WORDS[zone]} × ${rate}` : []
    })
  }

  return { expectedTries, usdOf, fetching, estimate, costTerms }
}

/** `model` is `input.model` with its price looked up. Without one, `input.price` applies with the usual cache rates. */
export function calculate(input: CalculatorInput, model?: PricedModel): Calculation {
  const { observation, sliced: slice, base, sends, attempts, failureRate, retries } = input
  const { expectedTries, usdOf, fetching, estimate, costTerms } = estimator(input, model)
  const fat = estimate(observation)
  const sliced = estimate(slice, input.extraSlices)

  const measure = fat.costUsd ? usdOf : tokensOf
  const target = fetching(observation, measure).next().value
  const totals = fetching(slice, measure)
  let breakEvenSlices = 0
  // Slices that add up to the whole cannot be cheaper than it.
  while ((breakEvenSlices + 1) * slice < observation && tidy(totals.next().value - target) < 0) breakEvenSlices++

  const callsPerDay = input.people * input.turns * input.toolShare * input.callsEach
  const monthly = ({ costUsd }: PieceEstimate) =>
    costUsd && Math.round(costUsd * callsPerDay * DAYS_A_MONTH * 1e6) / 1e6
  const factors = [
    base > 0 ? `(${formatCount(base)} + ${formatCount(observation)}) tokens` : plural(observation, 'token'),
    plural(sends, 'send'),
    plural(attempts, 'attempt'),
    ...(expectedTries > 1 ? [`${Number(expectedTries.toFixed(4))} tries on average`] : []),
  ]
  const terms = costTerms(observation)
  const sum = terms.length > 1 ? `(${terms.join(' + ')})` : terms[0]
  return {
    fat,
    sliced,
    ratio: fat.tokens / sliced.tokens,
    costRatio: fat.costUsd !== null && sliced.costUsd ? tidy(fat.costUsd / sliced.costUsd) : null,
    expectedTries,
    successRate: tidy(1 - failureRate ** (retries + 1)),
    breakEvenSlices,
    fleet: { callsPerDay, fatUsdPerMonth: monthly(fat), slicedUsdPerMonth: monthly(sliced) },
    formula: `${factors.join(' × ')} = ${plural(fat.tokens, 'token')}`,
    costFormula: sum ? `${sum} per million = ${formatUsd(fat.costUsd)}` : null,
  }
}

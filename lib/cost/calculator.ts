import { formatCount, plural } from '../text/format'
import type { PricedModel } from '../trace/setup/model'
import { cachedUsage, cacheRulesOf, examplePrice } from './cache'
import type { CalculatorInput } from './calculator-input'
import { costOf, tidy } from './cost-of'

export interface Estimate {
  tokens: number
  /** Null for a model with no price. */
  costUsd: number | null
  seconds: number
}

export interface Calculation {
  fat: Estimate
  sliced: Estimate
  /** Fat over sliced, in tokens and in money. */
  ratio: number
  costRatio: number | null
  /** How often an attempt is made on average, given the failure rate, and the chance that one of those works. */
  expectedTries: number
  successRate: number
  /** The fewest extra slices at which slicing costs as much as the whole observation. By tokens where nothing is paid. */
  breakEvenSlices: number
  fleet: { callsPerDay: number; fatUsdPerMonth: number | null; slicedUsdPerMonth: number | null }
  /** How `fat.tokens` comes about. */
  formula: string
}

const DAYS_A_MONTH = 30

/** `model` is `input.model` with its price looked up. Without one, `input.price` applies with the usual cache rates. */
export function calculate(input: CalculatorInput, model?: PricedModel): Calculation {
  const { observation, sliced: slice, base, sends, attempts, failureRate, retries } = input
  const price = model ? model.price : examplePrice(input.price)
  const rules = input.cached ? cacheRulesOf(model?.choice ?? { provider: 'scripted', id: '' }, '5m') : null
  const successRate = tidy(1 - failureRate ** (retries + 1))
  const expectedTries = failureRate === 1 ? retries + 1 : tidy((1 - failureRate ** (retries + 1)) / (1 - failureRate))

  const usdOf = (size: number, shared: number) => (price ? costOf(cachedUsage(size, shared, rules), price) : 0)
  const tokensOf = (size: number) => size

  /** One attempt that fetches 1, 2, 3… pieces. Each but the last is carried by the call that asks for the next. */
  function* fetching(piece: number, measure: typeof usdOf): Generator<number, never> {
    for (let [size, shared, asking] = [base + piece, 0, 0]; ; shared = size, size += piece) {
      const first = measure(size, shared)
      yield asking + first + (sends - 1) * measure(size, size)
      asking += first
    }
  }

  function estimate(piece: number, extra: number): Estimate {
    const total = (measure: typeof usdOf) => {
      const totals = fetching(piece, measure)
      for (let skipped = 0; skipped < extra; skipped++) totals.next()
      return totals.next().value * attempts * expectedTries
    }
    const tokens = Math.round(total(tokensOf))
    return { tokens, costUsd: price && tidy(total(usdOf)), seconds: tokens / input.throughput }
  }

  const fat = estimate(observation, 0)
  const sliced = estimate(slice, input.extraSlices)

  const measure = fat.costUsd ? usdOf : tokensOf
  const target = fetching(observation, measure).next().value
  const totals = fetching(slice, measure)
  let breakEvenSlices = 0
  // Slices that add up to the whole cannot be cheaper than it.
  while ((breakEvenSlices + 1) * slice < observation && tidy(totals.next().value - target) < 0) breakEvenSlices++

  const callsPerDay = input.people * input.turns * input.toolShare * input.callsEach
  const monthly = ({ costUsd }: Estimate) => costUsd && Math.round(costUsd * callsPerDay * DAYS_A_MONTH * 1e6) / 1e6
  const factors = [
    base > 0 ? `(${formatCount(base)} + ${formatCount(observation)}) tokens` : plural(observation, 'token'),
    plural(sends, 'send'),
    plural(attempts, 'attempt'),
    ...(expectedTries > 1 ? [`${Number(expectedTries.toFixed(4))} tries on average`] : []),
  ]
  return {
    fat,
    sliced,
    ratio: fat.tokens / sliced.tokens,
    costRatio: fat.costUsd !== null && sliced.costUsd ? tidy(fat.costUsd / sliced.costUsd) : null,
    expectedTries,
    successRate,
    breakEvenSlices,
    fleet: { callsPerDay, fatUsdPerMonth: monthly(fat), slicedUsdPerMonth: monthly(sliced) },
    formula: `${factors.join(' × ')} = ${plural(fat.tokens, 'token')}`,
  }
}

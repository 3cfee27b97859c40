import { calculate, type PieceEstimate } from '../cost/calculator/calculator'
import { readCalculatorInput } from '../cost/calculator/calculator-input'
import { formatCount, formatMs, formatUsd, plural } from '../base/format'
import { InputError } from '../base/input-error'
import { type PricedModel, splitModelName } from '../scenario/model'
import { ModelChoice } from '../scenario/model-schema'
import { type Printed, table } from './terminal/printed'

const flagOf = (key: string) => `--${key.replace(/[A-Z]/g, '-$&').toLowerCase()}`
const decimal = new Intl.NumberFormat('en-US', { maximumFractionDigits: 2 })

async function priced(name: string): Promise<PricedModel> {
  const choice = ModelChoice.parse(splitModelName(name))
  await (await import('../engine/prices/load-prices')).loadPricesIfAny()
  return { choice, price: (await import('../cost/prices/price-of')).priceOf(choice, Date.now()) }
}

export async function cost(flags: Record<string, unknown>): Promise<Printed> {
  const input = readCalculatorInput(flags, flagOf)
  if (input.model && flags.price !== undefined)
    throw new InputError('--model and --price both set the price. Give one.')
  const model = input.model ? await priced(input.model) : undefined
  const result = calculate(input, model)

  const { fat, sliced, ratio, breakEvenSlices, fleet, formula, successRate } = result
  const row = (name: string, { tokens, costUsd, seconds }: PieceEstimate, monthly: number | null) => [
    name,
    formatCount(tokens),
    formatUsd(costUsd),
    formatMs(seconds * 1000),
    formatUsd(monthly),
  ]
  const figures = table([
    ['', 'Tokens', 'Cost', 'Time', `A month, at ${plural(fleet.callsPerDay, 'call')} a day`],
    row('Fat', fat, fleet.fatUsdPerMonth),
    row('Sliced', sliced, fleet.slicedUsdPerMonth),
  ])
  const notes = [
    `${formula}, ${decimal.format(ratio)} times the sliced figure.`,
    breakEvenSlices > 0
      ? `Slicing stops paying at ${plural(breakEvenSlices, 'extra slice')}.`
      : 'Slicing does not pay.',
    input.failureRate > 0 && `${decimal.format(successRate * 100)}% of attempts succeed within the retry budget.`,
    model?.price?.date && `Prices are from ${model.price.date}.`,
    model && !model.price && `No price is known for ${input.model}. Give --price instead, or see turnscope prices.`,
  ]
  return { json: result, text: [figures, '', ...notes.filter(Boolean)].join('\n') }
}

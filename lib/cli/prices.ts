import { listPrices } from '../cost/prices/price-of'
import { formatPriceRate, ratesWords } from '../cost/prices/price-words'
import { PriceTarget, targetKey } from '../cost/prices/own-price'
import { type Engine, withEngine } from '../engine/engine'
import { unpricedModels } from '../engine/prices/backfill'
import { priceStatus, setOwnPrice, updatePrices } from '../engine/prices/prices'
import { plural } from '../base/format'
import { InputError } from '../base/input-error'
import { parseWith } from '../base/parse-with'
import { modelName } from '../scenario/model'
import { Rates } from '../scenario/model-schema'
import { type Printed, table } from './terminal/printed'

interface Flags {
  model?: string
  baseUrl?: string
}

const KEYS = Rates.keyof().options
const USAGE = 'Write prices, prices update, prices set MODEL IN,OUT or prices unset MODEL.'

function ratesIn(text: string): Rates {
  const cells = text.split(',').map((cell) => cell.trim().replace(/^\$/, ''))
  const areNumbers =
    cells.length <= KEYS.length && cells.every((cell) => /^(\d{1,6}\.?\d*|\.\d+)$/.test(cell) && Number(cell) < 1e6)
  const rates =
    areNumbers && Rates.safeParse(Object.fromEntries(cells.map((cell, at) => [KEYS[at], Number(cell)]))).data
  if (rates) return rates
  throw new InputError(`A price is the US dollars per million tokens in and out, as in 3,15, not "${text}".`)
}

function ratesTable(heading: string, rows: [name: string, rates: Rates][]): string {
  const cells = (rates: Rates) => KEYS.map((key) => (rates[key] === undefined ? '–' : formatPriceRate(rates[key])))
  const head = [heading, 'Input', 'Output', 'Cache read', 'Write', '1-hour write']
  return table([head, ...rows.map(([name, rates]) => [name, ...cells(rates)])])
}

async function show(engine: Engine, { model: wanted = '' }: Flags): Promise<Printed> {
  const status = priceStatus()
  const unpriced = await unpricedModels(engine)
  const listed = listPrices(Date.now()).filter((each) => modelName(each).includes(wanted.toLowerCase()))
  // OpenRouter's hundreds would bury the rest.
  const shown = wanted ? listed : listed.filter(({ provider }) => provider !== 'openrouter')
  const own = status.own.map(({ model, baseUrl, price }): [string, Rates] => [
    baseUrl ? `${model} at ${baseUrl}` : model,
    price,
  ])
  const parts = [
    shown.length > 0
      ? ratesTable(
          'Per million tokens',
          shown.map((each) => [modelName(each), each.price]),
        )
      : `No listed model has "${wanted}" in its name.`,
    own.length > 0 && ratesTable('Your prices', own),
    unpriced.length > 0 &&
      `With no price: ${unpriced.map(({ model, runs }) => `${model} (${plural(runs, 'run')})`).join(', ')}.\nGive one with: turnscope prices set MODEL IN,OUT`,
    `The list is from ${status.date} and has ${plural(status.models, 'model')}.` +
      (status.stale ? ' It is over a month old. Fetch the latest with: turnscope prices update' : ''),
  ]
  return { json: { ...status, unpriced, prices: listed }, text: parts.filter(Boolean).join('\n\n') }
}

export async function prices([action, model, rates]: string[], flags: Flags): Promise<Printed> {
  if (action === undefined) return withEngine((engine) => show(engine, flags))
  if (action === 'update' && model === undefined) {
    const change = await withEngine(updatePrices)
    return { json: change, text: change.message }
  }
  if (model === undefined || action !== (rates === undefined ? 'unset' : 'set')) throw new InputError(USAGE)
  const target = parseWith(PriceTarget, { model, baseUrl: flags.baseUrl }, 'The price')
  const price = rates === undefined ? null : ratesIn(rates)
  const change = await withEngine((engine) => {
    if (!price && !priceStatus().own.some((each) => targetKey(each) === targetKey(target)))
      throw new InputError(`You have no price for ${model}. turnscope prices lists yours.`)
    return setOwnPrice(engine, { ...target, price })
  })
  return { json: change, text: price ? `${ratesWords(price)} per million. ${change.message}` : change.message }
}

import type { Rates, ServiceTier, Tariff } from '../../scenario/model'
import { ratesAt, tidy } from './cost-of'
import { isBedrockId } from './model-id'
import type { DatedTariff, ListedModel } from './price-list'

/** `moment` is an ISO time in UTC. */
function applies({ from = '', hours }: DatedTariff, moment: string): boolean {
  if (!hours) return from <= moment
  const started = moment.slice(11) >= hours.start
  const ended = moment.slice(11) >= hours.end
  return from <= moment && (hours.start < hours.end ? started && !ended : started || !ended)
}

const undated = ({ from: _, hours: _hours, ...tariff }: DatedTariff): Tariff => tariff

export function tariffOn({ prices }: ListedModel, moment: string): Tariff | undefined {
  const found = prices.findLast((price) => applies(price, moment)) ?? prices[0]
  return found && undated(found)
}

/** What the list says of a service tier at that moment. */
export function listedTier(model: ListedModel, name: string, moment: string): Tariff | undefined {
  const found = model.serviceTiers?.find((tier) => tier.name === name && applies(tier, moment))
  if (!found) return undefined
  const { name: _, ...tariff } = found
  return undated(tariff)
}

type Factors = Required<Rates>

const factorsFrom = (factor: (key: keyof Rates) => number): Factors => ({
  input: factor('input'),
  output: factor('output'),
  cacheRead: factor('cacheRead'),
  cacheWrite: factor('cacheWrite'),
  cacheWrite1h: factor('cacheWrite1h'),
})

export const evenly = (factor: number): Factors => factorsFrom(() => factor)

/** The rules that vendors publish for all their models, where the list has no entry for one. */
export function usualFactors({ id }: ListedModel, tier: ServiceTier): Factors | undefined {
  const priority = id.startsWith('gemini') ? 1.8 : isBedrockId(id) ? 1.75 : undefined
  if (tier === 'batch' || (tier === 'flex' && (priority || /^(gpt-|o\d)/.test(id)))) return evenly(0.5)
  return tier === 'priority' && priority ? evenly(priority) : undefined
}

/** Each rate of a tier as a multiple of the standard one. A tier that was listed only later is taken as it was then. */
export function factorsOf(model: ListedModel | undefined, name: string, moment: string): Factors | undefined {
  const listed = model?.serviceTiers?.filter((tier) => tier.name === name) ?? []
  const tier = listed.find((each) => applies(each, moment)) ?? listed.at(-1)
  const standard = model && tier && tariffOn(model, tier.from && tier.from > moment ? tier.from : moment)
  if (!tier || !standard) return undefined
  const special = ratesAt(tier, 0)
  const usual = ratesAt(standard, 0)
  return factorsFrom((key) => (usual[key] > 0 ? special[key] / usual[key] : 1))
}

export function scaled({ tiers, ...base }: Tariff, factors: Factors): Tariff {
  const scale = (rates: Rates): Rates => {
    const cache = (key: keyof Rates) => rates[key] !== undefined && { [key]: tidy(rates[key] * factors[key]) }
    const input = tidy(rates.input * factors.input)
    const output = tidy(rates.output * factors.output)
    return { input, output, ...cache('cacheRead'), ...cache('cacheWrite'), ...cache('cacheWrite1h') }
  }
  const audio = (key: 'inputAudio' | 'cacheAudio' | 'outputAudio', factor: number) =>
    base[key] !== undefined && { [key]: tidy(base[key] * factor) }
  return {
    ...base,
    ...scale(base),
    ...audio('inputAudio', factors.input),
    ...audio('cacheAudio', factors.cacheRead),
    ...audio('outputAudio', factors.output),
    ...(tiers && { tiers: tiers.map((tier) => ({ ...scale(tier), above: tier.above })) }),
  }
}

import { z } from 'zod'
import { InputError } from '../../base/input-error'
import { at, parseJson } from '../../base/json-path'
import type { Rates, Tariff } from '../../scenario/model'
import { stemOf } from './model-id'
import type { DatedTariff, ListedModel, PriceList, Vendor } from './price-list'
import { literal, Pattern } from '../../base/pattern'

const Match = z.object({
  equals: z.string().optional(),
  starts_with: z.string().optional(),
  ends_with: z.string().optional(),
  contains: z.string().optional(),
  regex: Pattern.optional(),
  get or() {
    return z.array(Match).optional()
  },
  get and() {
    return z.array(Match).optional()
  },
})
type Match = z.infer<typeof Match>

const usd = z.number().nonnegative().max(1e6)
const rate = z
  .union([usd, z.object({ base: usd, tiers: z.array(z.object({ start: z.number(), price: usd })) })])
  .optional()
const Prices = z.object({
  input_mtok: rate,
  output_mtok: rate,
  cache_read_mtok: rate,
  cache_write_mtok: rate,
  cache_write_1h_mtok: rate,
  input_audio_mtok: rate,
  cache_audio_read_mtok: rate,
  output_audio_mtok: rate,
  web_searches_kcount: rate,
})
type Prices = z.infer<typeof Prices>

const Dated = z.object({
  prices: Prices,
  constraint: z
    .object({ start_date: z.iso.date().optional(), start_time: z.string().optional(), end_time: z.string().optional() })
    .optional(),
})

const Model = z.object({
  id: z.string(),
  match: Match,
  deprecated: z.boolean().optional(),
  prices: z.union([z.array(Dated), Prices.transform((prices): z.infer<typeof Dated>[] => [{ prices }])]),
  price_variants: z.array(Dated.extend({ when: z.record(z.string(), z.string()) })).default([]),
})

const Providers = z.array(
  z.object({
    id: z.string(),
    api_pattern: Pattern,
    provider_match: Match.optional(),
    model_match: Match.optional(),
    fallback_model_providers: z.array(z.string()).optional(),
    models: z.array(Model),
  }),
)

function patternOf({ or, and, regex, equals, starts_with: start, ends_with: end, contains }: Match): string {
  if (or) return or.map(patternOf).join('|')
  if (and) return `^${and.map((each) => `(?=.*(?:${patternOf(each)}))`).join('')}`
  const text = equals ?? start ?? end ?? contains
  if (text === undefined) return regex ?? '(?!)'
  return `${(equals ?? start) ? '^' : ''}${literal(text)}${(equals ?? end) ? '$' : ''}`
}

const namesIn = ({ or, and, equals, starts_with, ends_with, contains }: Match): string[] =>
  (or ?? and)?.flatMap(namesIn) ?? [equals ?? starts_with ?? ends_with ?? contains ?? []].flat()

const rateAbove = (price: Prices['input_mtok'], tokens: number) =>
  typeof price === 'object' ? (price.tiers.findLast(({ start }) => start <= tokens)?.price ?? price.base) : price

function ratesAbove(prices: Prices, tokens: number): Rates | null {
  const rateOf = (price: Prices['input_mtok']) => rateAbove(price, tokens)
  const input = rateOf(prices.input_mtok)
  const output = rateOf(prices.output_mtok)
  if (input === undefined || output === undefined) return null
  return {
    input,
    output,
    cacheRead: rateOf(prices.cache_read_mtok),
    cacheWrite: rateOf(prices.cache_write_mtok),
    cacheWrite1h: rateOf(prices.cache_write_1h_mtok),
  }
}

function tariffOf(prices: Prices): Tariff | null {
  const rates = ratesAbove(prices, 0)
  const starts = Object.values(prices).flatMap((price) => (typeof price === 'object' ? price.tiers : []))
  const tiers = [...new Set(starts.map(({ start }) => start))].flatMap((above) => {
    const tier = ratesAbove(prices, above)
    return tier ? [{ ...tier, above }] : []
  })
  return (
    rates && {
      ...rates,
      tiers: tiers.length > 0 ? tiers : undefined,
      inputAudio: rateAbove(prices.input_audio_mtok, 0),
      cacheAudio: rateAbove(prices.cache_audio_read_mtok, 0),
      outputAudio: rateAbove(prices.output_audio_mtok, 0),
      webSearch: rateAbove(prices.web_searches_kcount, 0),
    }
  )
}

function dated({ prices, constraint = {} }: z.infer<typeof Dated>, free = false): DatedTariff[] {
  const { start_date: from, start_time: start, end_time: end } = constraint
  const tariff = tariffOf(prices) ?? (free ? { input: 0, output: 0 } : null)
  const hours = start && end ? { start: start.slice(0, 8), end: end.slice(0, 8) } : undefined
  return tariff ? [{ from, hours, ...tariff }] : []
}

/** Nothing for a model that is not billed by tokens in and out. */
function listedModel({ id, match, deprecated, prices, price_variants }: z.infer<typeof Model>): ListedModel[] {
  const standard = prices.flatMap((each) =>
    // An embedding has no output to pay for.
    dated(/embed/.test(id) ? { ...each, prices: { output_mtok: 0, ...each.prices } } : each, id.endsWith(':free')),
  )
  const serviceTiers = price_variants.flatMap(({ when, constraint, prices: changed }) => {
    const name = Object.keys(when).length === 1 && (when.processing ?? when.speed ?? when.service_tier)
    // A tier names only the rates that it changes.
    const day = constraint?.start_date ?? '9999'
    const base = prices.findLast((each) => (each.constraint?.start_date ?? '') <= day)?.prices
    if (!name || !changed.input_mtok) return []
    return dated({ constraint, prices: { ...base, ...changed } }).map((tariff) => ({ name, ...tariff }))
  })
  if (standard.length === 0) return []
  return [
    {
      id,
      stems: [...new Set([id.replace(/^regional\./, ''), ...namesIn(match)].map(stemOf))],
      match: patternOf(match),
      retired: deprecated || undefined,
      prices: standard,
      serviceTiers: serviceTiers.length > 0 ? serviceTiers : undefined,
    },
  ]
}

/** The prices in the data that genai-prices publishes: a list of providers, alone or under `providers`. */
export function readPublished(text: string, date: string): PriceList {
  const json = parseJson(text)
  const { data, error } = Providers.safeParse(at(json, 'providers') ?? json)
  if (!data) {
    const path = error.issues[0]?.path.join('.')
    throw new InputError(path ? `Its entry at ${path} cannot be read.` : 'It is not a price list.')
  }
  const vendors = data.map((provider): Vendor => ({
    id: provider.id,
    address: provider.api_pattern,
    alias: provider.provider_match && patternOf(provider.provider_match),
    makes: provider.model_match && patternOf(provider.model_match),
    resells: provider.fallback_model_providers,
    models: provider.models.flatMap(listedModel),
  }))
  return { date, vendors }
}

import { calcPrice, findProvider, type MatchLogic, type ModelPrice, type PriceOptions } from '@pydantic/genai-prices'
import type { ModelChoice, Price, ProviderId, Rates } from '../trace/setup/model'
import { examplePrice } from './cache'

/** The release of the price library in use, and the day it was published. A test holds this to the installed one. */
export const PRICE_LIBRARY = { version: '0.1.13', date: '2026-10-15' }

const FREE: Price = { input: 0, output: 0, source: 'local' }
const LOCAL: ProviderId[] = ['ollama', 'lmstudio', 'llamacpp']

/** An id without the endings that name a snapshot of one model, such as `-20250929` or `-preview-05-06`. */
const stemOf = (id: string) =>
  id.toLowerCase().replace(/([-@](latest|preview|exp|\d{3,}(-\d\d){0,2}|\d\d-\d\d(\d\d)?))+$/, '')

function namesIn(match: MatchLogic): string[] {
  if ('or' in match) return match.or.flatMap(namesIn)
  if ('and' in match) return match.and.flatMap(namesIn)
  return 'regex' in match ? [] : Object.values(match)
}

function ratesAbove(prices: ModelPrice, tokens: number): Rates | null {
  const rate = (key: string) => {
    const price = prices[`${key}_mtok`]
    if (typeof price !== 'object') return price
    return price.tiers.findLast((tier) => tier.start <= tokens)?.price ?? price.base
  }
  const [input, output] = [rate('input'), rate('output')]
  if (input === undefined || output === undefined) return null
  const cache = { cacheRead: rate('cache_read'), cacheWrite: rate('cache_write'), cacheWrite1h: rate('cache_write_1h') }
  return { input, output, ...Object.fromEntries(Object.entries(cache).filter(([, value]) => value !== undefined)) }
}

function libraryPrice(id: string, options: PriceOptions): Price | null {
  const found = calcPrice({}, id, options)
  // The library also matches by prefix, which would price an unknown `-lite` or `-10` as its older namesake.
  if (!found || ![found.model.id, ...namesIn(found.model.match)].some((name) => stemOf(name) === stemOf(id)))
    return null

  const prices = found.model_price
  const rates = ratesAbove(prices, 0) ?? (id.endsWith(':free') ? { input: 0, output: 0 } : null)
  const starts = Object.values(prices).flatMap((price) => (typeof price === 'object' ? price.tiers : []))
  const tiers = [...new Set(starts.map(({ start }) => start))].flatMap((above) => {
    const tier = ratesAbove(prices, above)
    return tier ? [{ ...tier, above }] : []
  })
  return rates && { ...rates, ...(tiers.length > 0 && { tiers }), source: 'library', date: PRICE_LIBRARY.date }
}

const PRICED_AS: Partial<Record<ProviderId, string>> = {
  'openai-chat': 'openai',
  'azure-responses': 'azure',
  vertex: 'google',
}

/** Null when the price is unknown. Server only: the price library is large. */
export function priceOf({ provider, id: given, baseUrl, price }: ModelChoice, now: number): Price | null {
  if (price) return { ...price, source: 'override' }
  if (provider === 'scripted' || provider === 'human') return examplePrice(3)
  // Ollama runs a model tagged `cloud` on its own servers, for a fee.
  if (LOCAL.includes(provider)) return /[:-]cloud$/.test(given.trim()) ? null : FREE

  const id = given.trim().replace(/^models\//, '')
  const timestamp = new Date(now)
  if (provider !== 'compatible') return libraryPrice(id, { providerId: PRICED_AS[provider] ?? provider, timestamp })

  const host = baseUrl ? findProvider({ providerApiUrl: baseUrl }) : undefined
  // A loopback address does not make a model free: it may be a gateway to a paid one.
  return libraryPrice(id, { providerId: host?.id, timestamp })
}

export interface ListedPrice {
  provider: ProviderId
  id: string
  price: Price
}

const LISTED: ProviderId[] = ['anthropic', 'openai', 'google', 'deepseek', 'groq', 'openrouter']
const NOT_FOR_CHAT =
  /audio|realtime|live|tts|transcribe|image|embed|moderation|guard|davinci|curie|babbage|^ada$|\bft\b/

/** The chat models that have a price, for pickers. */
export const listPrices = (now: number): ListedPrice[] =>
  LISTED.flatMap((provider) =>
    (findProvider({ providerId: provider })?.models ?? []).flatMap(({ id, deprecated }) => {
      const resold = provider === 'google' && id.startsWith('claude')
      const price = deprecated || resold || NOT_FOR_CHAT.test(id) ? null : priceOf({ provider, id }, now)
      return price ? [{ provider, id, price }] : []
    }),
  )

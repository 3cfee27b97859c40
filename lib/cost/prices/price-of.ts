import { isStandIn, type ModelChoice, type Price, type ProviderId, type ServiceTier } from '../../scenario/model'
import { examplePrice } from './cache'
import { findModel, makersModel, vendorAt, vendorNamed } from './find-model'
import { type ListedModel, type PriceList, pricesInUse } from './price-list'
import { type OwnPrice, ownPriceFor, targetPartsOf, sellerOf } from './own-price'
import shipped from './shipped.json'
import { factorsOf, listedTier, scaled, tariffOn, usualFactors } from './tariff-on'

const FREE: Price = { input: 0, output: 0, source: 'local' }
const LOCAL: ProviderId[] = ['ollama', 'lmstudio', 'llamacpp']
/** What an import calls a model whose provider it can only guess. */
const GUESSED: ProviderId[] = ['compatible', 'openai', 'openai-chat', 'anthropic', 'google']

/** The list that was fetched, unless a newer release came with a fresher one. */
export function priceList(): PriceList {
  const { fetched } = pricesInUse()
  return fetched && fetched.date >= shipped.date ? fetched : shipped
}

const MOST_REMEMBERED = 5000
const remembered = new WeakMap<PriceList, Map<string, ListedModel | undefined>>()

function listedAs(list: PriceList, { provider, id, baseUrl }: ModelChoice): ListedModel | undefined {
  if (LOCAL.includes(provider) || isStandIn({ provider })) return undefined
  const known = remembered.get(list) ?? new Map<string, ListedModel | undefined>()
  const key = `${provider} ${baseUrl} ${id}`
  if (known.has(key)) return known.get(key)
  if (known.size >= MOST_REMEMBERED) known.clear()
  // A loopback address does not make a model free: it may be a gateway to a paid one.
  const host = baseUrl ? vendorAt(list, baseUrl) : undefined
  const vendor = provider === 'compatible' ? host : (host ?? vendorNamed(list, sellerOf(provider)))
  // A gateway that speaks one vendor's API may serve any model, under a prefix.
  const model =
    findModel(list, id, vendor) ??
    (!host && GUESSED.includes(provider) && id.includes('/') ? findModel(list, id) : undefined)
  remembered.set(list, known.set(key, model))
  return model
}

/** The person's stored price for a model. A price for a local model never applies to a hosted one, nor the reverse. */
export function ownPriceOf(choice: ModelChoice): OwnPrice | undefined {
  const { own } = pricesInUse()
  if (own.length === 0) return undefined
  const isListed = listedAs(priceList(), choice) !== undefined
  const isLocal = (provider?: ProviderId) => provider !== undefined && LOCAL.includes(provider)
  const alike = own.filter((price) => isLocal(targetPartsOf(price).provider) === isLocal(choice.provider))
  return ownPriceFor(alike, choice, !isListed && !choice.baseUrl && GUESSED.includes(choice.provider))
}

/** If the list has no such tier for this seller, the maker's applies. A person's own price is scaled by the same factor. */
function atTier(price: Price, model: ListedModel | undefined, name: ServiceTier, moment: string): Price {
  const { source, date, ...standard } = price
  const factors =
    factorsOf(model, name, moment) ??
    factorsOf(model && makersModel(priceList(), model), name, moment) ??
    (model && usualFactors(model, name))
  const listed = model && source === 'library' ? listedTier(model, name, moment) : undefined
  const tariff = listed ?? (factors && scaled(standard, factors))
  return tariff ? { ...tariff, source, ...(date && { date }), serviceTier: name } : price
}

const momentOf = (time: number): string => new Date(time).toJSON() ?? ''

/** The list's standard price, whatever the person has set. */
export function listPriceOf(choice: ModelChoice, time: number): Price | null {
  const list = priceList()
  const model = listedAs(list, choice)
  const listed = model && tariffOn(model, momentOf(time))
  return listed ? { source: 'library', date: list.date, ...listed } : null
}

/** Where a price names no search fee, that of the model's entry in the list applies, or else that of its maker's. */
function withSearchFee(price: Price, choice: ModelChoice, time: number): Price {
  const model = price.webSearch === undefined && listedAs(priceList(), choice)
  if (!model || price.input + price.output === 0) return price
  const feeOf = (listed: ListedModel | undefined) => listed && tariffOn(listed, momentOf(time))?.webSearch
  const webSearch = feeOf(model) ?? feeOf(makersModel(priceList(), model))
  return webSearch === undefined ? price : { ...price, webSearch }
}

/** What a call made at `time` costs. Null when that is unknown. Server only: the list is large. */
export function priceOf(choice: ModelChoice, time: number, tier?: ServiceTier): Price | null {
  const own = choice.price ?? ownPriceOf(choice)?.price
  const price: Price | null = own ? { source: 'override', ...own } : listPriceOf(choice, time)
  const served = price && tier ? atTier(price, listedAs(priceList(), choice), tier, momentOf(time)) : price
  if (served) return withSearchFee(served, choice, time)
  if (isStandIn(choice)) return examplePrice(3)
  // Ollama runs a model tagged `cloud` on its own servers, for a fee.
  return LOCAL.includes(choice.provider) && !/[:-]cloud$/.test(choice.id.trim()) ? FREE : null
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
    (vendorNamed(priceList(), provider)?.models ?? []).flatMap(({ id, retired }) => {
      const resold = provider === 'google' && !id.startsWith('gem')
      const price = retired || resold || NOT_FOR_CHAT.test(id) ? null : priceOf({ provider, id }, now)
      return price ? [{ provider, id, price }] : []
    }),
  )

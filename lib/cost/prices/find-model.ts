import { isBedrockId, spellingsOf, stemOf, bareModelId } from './model-id'
import type { ListedModel, PriceList, Vendor } from './price-list'
import { evenly, scaled } from './tariff-on'

const matches = (pattern: string | undefined, text: string) =>
  pattern !== undefined && new RegExp(pattern, 'i').test(text)

/** Gateways' prefixes that the list does not know. */
const PREFIXES = new Map([
  ['azure_ai', 'azure'],
  ['fireworks_ai', 'fireworks'],
  ['z-ai', 'zai'],
])

export function vendorNamed({ vendors }: PriceList, given: string): Vendor | undefined {
  const name = PREFIXES.get(given) ?? given
  return vendors.find(({ id }) => id === name) ?? vendors.find(({ alias }) => matches(alias, name))
}

export const vendorAt = ({ vendors }: PriceList, address: string): Vendor | undefined =>
  vendors.find((vendor) => matches(`^(?:${vendor.address})`, address))

function modelIn(list: PriceList, vendor: Vendor, id: string): ListedModel | undefined {
  const sellers = [vendor, ...list.vendors.filter((other) => vendor.resells?.includes(other.id))]
  for (const spelling of spellingsOf(id)) {
    // A pattern alone would price an unknown `-lite` or `-10` as its older namesake.
    const stem = stemOf(spelling)
    for (const { models } of sellers) {
      const model = models.find(({ stems, match }) => stems.includes(stem) && matches(match, spelling))
      if (model) return model
    }
  }
  return undefined
}

/** Azure charges a tenth more for a deployment that stays in the US or the EU. */
function inDataZone(model: ListedModel | undefined): ListedModel | undefined {
  const dearer = (model?.prices ?? []).map((price) => ({ ...price, ...scaled(price, evenly(1.1)) }))
  return model && { ...model, prices: dearer, serviceTiers: undefined }
}

/** Where `vendor` is unknown, the id says who bills: by a prefix such as `groq/`, by its form, or by who makes the model. */
export function findModel(list: PriceList, given: string, vendor?: Vendor): ListedModel | undefined {
  const id = bareModelId(given).toLowerCase()
  const seller = isBedrockId(id) ? vendorNamed(list, 'aws') : vendor
  const sold = seller && modelIn(list, seller, id)
  if (sold) return sold

  const [, prefix = '', rest = ''] = /^([\w-]+)[/:](.+)$/.exec(id) ?? []
  const named = vendorNamed(list, prefix)
  if (seller && seller !== named) {
    if (seller.id === 'azure' && /^(us|eu)$/.test(prefix)) return inDataZone(modelIn(list, seller, rest))
    // Azure's ids may name a kind of deployment first, and Vertex's a publisher.
    if (/^(azure global(-standard)?|google .+)$/.test(`${seller.id} ${prefix}`)) return modelIn(list, seller, rest)
    // OpenRouter passes on the maker's price.
    if (seller.id !== 'openrouter' || !named?.makes) return undefined
  }
  if (named) return findModel(list, rest, named)
  // The list does not say who makes these embeddings.
  const maker = id.startsWith('text-embedding-')
    ? vendorNamed(list, 'openai')
    : list.vendors.find(({ makes }) => matches(makes, id))
  return maker && modelIn(list, maker, id)
}

/** The same model as its maker sells it. Clouds list few service tiers of their own, and follow the maker's. */
export const makersModel = (list: PriceList, { id }: ListedModel): ListedModel | undefined =>
  findModel(list, id.replace(/^(\w+\.)?(anthropic|openai)\./, '').replace(/-v\d+:\d+$/, ''))

import { z } from 'zod'
import { type ModelChoice, splitModelName } from '../../scenario/model'
import { HttpUrl, ProviderId, Tariff } from '../../scenario/model-schema'
import { stemOf, bareModelId } from './model-id'

/** What a person's own price is for: `PROVIDER:ID`, or an id under any provider, and perhaps one address only. */
export const PriceTarget = z.object({ model: z.string().trim().min(1).max(300), baseUrl: HttpUrl.optional() })
export type PriceTarget = z.infer<typeof PriceTarget>

/** `version` grows with each change. */
export const OwnPrice = PriceTarget.extend({ price: Tariff, version: z.int() })
export type OwnPrice = z.infer<typeof OwnPrice>

/** A null `price` removes it. `version` is the one that was seen, or null for none; without it, any is replaced. */
export const OwnPriceChange = PriceTarget.extend({ price: Tariff.nullable(), version: z.int().nullable().optional() })
export type OwnPriceChange = z.infer<typeof OwnPriceChange>

type Named = Pick<ModelChoice, 'provider' | 'id' | 'baseUrl'>

const SAME_SELLER: Partial<Record<ProviderId, ProviderId>> = { 'openai-chat': 'openai', 'azure-responses': 'azure' }

/** A provider's two APIs have one price. */
export const sellerOf = (provider: ProviderId): ProviderId => SAME_SELLER[provider] ?? provider

const addressOf = (baseUrl = '') => baseUrl.replace(/\/+$/, '')

export function targetPartsOf({ model, baseUrl }: PriceTarget): { provider?: ProviderId; id: string; address: string } {
  const { provider, id } = splitModelName(model)
  const known = ProviderId.safeParse(provider).data
  return {
    provider: known && sellerOf(known),
    id: bareModelId(known ? id : model).toLowerCase(),
    address: addressOf(baseUrl),
  }
}

/** Equal for two ways of naming one model. */
export function targetKey(target: PriceTarget): string {
  const { provider = '', id, address } = targetPartsOf(target)
  return `${provider}:${id} ${address}`
}

/**
 * The price that names a model most exactly. One for an id also covers its dated snapshots. A trace does not say who
 * served it, so with `anyProvider` the provider is not compared.
 */
export function ownPriceFor(own: readonly OwnPrice[], choice: Named, anyProvider = false): OwnPrice | undefined {
  const given = bareModelId(choice.id).toLowerCase()
  const ids = [given, stemOf(given)]
  let best: { price: OwnPrice; rank: number } | undefined
  for (const price of own) {
    const { provider, id, address } = targetPartsOf(price)
    const bare = provider
      ? id
      : id.replace(/^(openai|anthropic|google|gemini|vertex_ai|azure|mistral|openrouter)\//, '')
    const isSold = !provider || provider === sellerOf(choice.provider)
    if (!ids.includes(id) && !ids.includes(bare)) continue
    if ((address && address !== addressOf(choice.baseUrl)) || !(isSold || anyProvider)) continue
    const rank = (address ? 4 : 0) + (provider && isSold ? 2 : 0) + (id === given ? 1 : 0)
    if (rank > (best?.rank ?? -1)) best = { price, rank }
  }
  return best?.price
}

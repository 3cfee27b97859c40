import { listPriceOf, ownPriceOf, priceOf } from '../../cost/prices/price-of'
import type { ModelChoice, PricedModel, Tariff } from '../../scenario/model'
import type { ModelGrant } from './grants-schema'

export const choiceOf = ({ keyVariable: _, ...choice }: ModelGrant): ModelChoice => choice

function listedTariff(grant: ModelGrant, now: number): Tariff | undefined {
  const listed = listPriceOf(choiceOf(grant), now)
  if (!listed) return undefined
  const { source: _, date: __, ...tariff } = listed
  return tariff
}

/** The model at the grant's price, or else the list's. No other price counts. Undefined if it would be free. */
export function atLentPrice(grant: ModelGrant, asked: ModelChoice, now: number): PricedModel | undefined {
  const tariff = grant.price ?? listedTariff(grant, now)
  if (!tariff || [tariff, ...(tariff.tiers ?? [])].some(({ output }) => output === 0)) return undefined
  const listed = { ...asked, baseUrl: grant.baseUrl, price: undefined }
  const choice = grant.price || ownPriceOf(listed) ? { ...listed, price: tariff } : listed
  return { choice, price: priceOf(choice, now) }
}

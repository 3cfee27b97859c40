import { useMemo } from 'react'
import { useServed } from '@/components/api/access-store'
import { api } from '@/components/api/client'
import { useLoaded } from '@/components/ui/use-loaded'
import type { ListedPrice } from '@/lib/cost/price-of'
import type { ModelChoice, Price, PricedModel } from '@/lib/trace/setup/model'
import { ownPriceOf } from './own-prices'

/** The library's models, at the person's own price where they typed one. None where there is no server to ask. */
export function useListedModels(): PricedModel[] {
  const served = useServed()
  const { data } = useLoaded(served ? 'prices' : null, () => api<{ prices: ListedPrice[] }>('prices'))
  return useMemo(
    () => (data?.prices ?? []).map(({ price, ...choice }) => ({ choice, price: ownPriceOf(choice) ?? price })),
    [data],
  )
}

/** What a model costs without an override. The price is undefined until the server has said, and null if unknown. */
export function useListPrice(choice: ModelChoice | undefined): { price?: Price | null; error?: string } {
  const body = choice && { provider: choice.provider, id: choice.id, baseUrl: choice.baseUrl }
  const { data, error } = useLoaded(body ? JSON.stringify(body) : null, () =>
    api<{ price: Price | null }>('prices', { body }),
  )
  return { price: data?.price, error }
}

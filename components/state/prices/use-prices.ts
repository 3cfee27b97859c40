import { useMemo } from 'react'
import { useServed } from '@/components/api/access-store'
import { api } from '@/components/api/client'
import { useLoaded } from '@/components/ui/use-loaded'
import type { OwnPrice } from '@/lib/cost/prices/own-price'
import type { ListedPrice } from '@/lib/cost/prices/price-of'
import type { ModelChoice, Price, PricedModel } from '@/lib/scenario/model'
import { usePricesVersion } from './price-store'

/** The list's models, at the person's own price where they set one. None where there is no server to ask. */
export function useListedModels(): PricedModel[] {
  const [served, version] = [useServed(), usePricesVersion()]
  const { data } = useLoaded(served ? `prices ${version}` : null, () => api<{ prices: ListedPrice[] }>('prices'))
  return useMemo(() => (data?.prices ?? []).map(({ price, ...choice }) => ({ choice, price })), [data])
}

/** `price` is what applies. Each is undefined until the server has said, and null if there is none. */
interface Found {
  price?: Price | null
  listed?: Price | null
  own?: OwnPrice | null
}

/** What a model costs, leaving aside any price in its scenario. */
export function usePriceOf(choice: ModelChoice | undefined): Found & { error?: string } {
  const body = choice && { provider: choice.provider, id: choice.id, baseUrl: choice.baseUrl }
  const version = usePricesVersion()
  const { data, error } = useLoaded(body ? JSON.stringify([body, version]) : null, () => api<Found>('prices', { body }))
  return { ...data, error }
}

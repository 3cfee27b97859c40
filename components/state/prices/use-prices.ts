import { useMemo } from 'react'
import { useServed } from '@/components/api/access-store'
import type { Output } from '@/components/api/call'
import { useApi } from '@/components/api/queries'
import type { ModelChoice, PricedModel } from '@/lib/scenario/model'
import { usePricesVersion } from './price-store'

/** The list's models, at the person's own price where they set one. None where there is no server to ask. */
export function useListedModels(): PricedModel[] {
  const served = useServed()
  const version = usePricesVersion()
  const { data } = useApi('GET /api/prices', served ? {} : null, { dependsOn: [version] })
  return useMemo(() => (data?.prices ?? []).map(({ price, ...choice }) => ({ choice, price })), [data])
}

/** `price` is what applies. Each is undefined until the server has said, and null if there is none. */
type Found = Partial<Output<'POST /api/prices'>>

/** What a model costs, leaving aside any price in its scenario. */
export function usePriceOf(choice: ModelChoice | undefined): Found & { error?: string } {
  const body = choice && { provider: choice.provider, id: choice.id, baseUrl: choice.baseUrl }
  const version = usePricesVersion()
  const { data, error } = useApi('POST /api/prices', body ? { body } : null, { dependsOn: [version] })
  return { ...data, error }
}

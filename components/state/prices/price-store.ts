import { useQuery } from '@tanstack/react-query'
import { create } from 'zustand'
import { queryClient, queryOf } from '@/components/api/queries'
import type { PriceTarget } from '@/lib/cost/prices/own-price'
import type { PriceStatus } from '@/lib/engine/answer-schemas'

/** What the dialog was opened for. */
export interface PriceRequest {
  target?: PriceTarget
  /** The person pressed Update. */
  update?: boolean
}

export const usePrices = create<{ asking?: PriceRequest }>(() => ({}))

export const openPrices = (asking: PriceRequest | undefined): void => usePrices.setState({ asking })

const STATUS = queryOf('GET /api/prices/status', {})

/** As last loaded. An exported page never loads it. */
export const usePriceStatus = (): PriceStatus | undefined => useQuery({ ...STATUS, enabled: false }, queryClient).data

export const currentStatus = (): PriceStatus | undefined => queryClient.getQueryData(STATUS.queryKey)

/** Shows the status that a change answered with, in place of any that is on its way. */
export async function showStatus(status: PriceStatus): Promise<void> {
  await queryClient.cancelQueries(STATUS)
  queryClient.setQueryData(STATUS.queryKey, status)
}

/** A failure is ignored: the status is needed only to offer an update of an old price list. */
export const loadStatus = (): Promise<void> => queryClient.prefetchQuery({ ...STATUS, gcTime: Infinity })

/** Changes whenever any price may have. */
export const usePricesVersion = (): number => usePriceStatus()?.version ?? 0

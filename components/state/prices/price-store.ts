import { create } from 'zustand'
import { api } from '@/components/api/client'
import type { PriceTarget } from '@/lib/cost/prices/own-price'
import type { PriceStatus } from '@/lib/engine/prices/prices'

/** What the dialog was opened for. */
export interface PriceRequest {
  target?: PriceTarget
  /** The person pressed Update. */
  update?: boolean
}

export const usePrices = create<{ status?: PriceStatus; asking?: PriceRequest }>(() => ({}))

export const openPrices = (asking: PriceRequest | undefined): void => usePrices.setState({ asking })

export function showStatus(status: PriceStatus): void {
  if (status.version >= (usePrices.getState().status?.version ?? 0)) usePrices.setState({ status })
}

/** A failure is ignored: the status is needed only to offer an update of an old price list. */
export const loadStatus = (): Promise<void> => api<PriceStatus>('prices/status').then(showStatus, () => {})

/** Changes whenever any price may have. */
export const usePricesVersion = (): number => usePrices(({ status }) => status?.version ?? 0)

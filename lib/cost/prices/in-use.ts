import type { OwnPrice } from './own-price'
import type { PriceList } from './price-list'

/** What the data folder adds to the shipped list. */
export interface StoredPrices {
  /** Grows with each change to either. */
  version: number
  own: readonly OwnPrice[]
  fetched?: PriceList
}

declare global {
  /** Global, because each route may have its own copy of this module. A process serves one data folder. */
  var turnscopePrices: StoredPrices | undefined
}

const NONE: StoredPrices = { version: 0, own: [] }

export const pricesInUse = (): StoredPrices => globalThis.turnscopePrices ?? NONE

export function setPricesInUse(prices: StoredPrices): void {
  globalThis.turnscopePrices = prices
}

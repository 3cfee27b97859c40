import type { Tariff } from '../../scenario/model'
import type { OwnPrice } from './own-price'

export interface DatedTariff extends Tariff {
  /** The first day on which it applies, in UTC. */
  from?: string
  /** It applies only between these times of day, in UTC. */
  hours?: { start: string; end: string }
}

export interface ListedModel {
  id: string
  /** The stems of the names that it is known by, and a regular expression that a whole id must match too. */
  stems: string[]
  match: string
  retired?: boolean
  /** The last one that applies wins. */
  prices: DatedTariff[]
  /** The first one of a service tier that applies wins. */
  serviceTiers?: (DatedTariff & { name: string })[]
}

/** Someone who sells model calls. The first three patterns are regular expressions. */
export interface Vendor {
  id: string
  address: string
  /** Its other names, such as a gateway's prefix for it. */
  alias?: string
  /** The ids of the models that it makes. */
  makes?: string
  /** The vendors whose models it sells at their prices. */
  resells?: string[]
  models: ListedModel[]
}

export interface PriceList {
  /** The day on which it was published. */
  date: string
  vendors: Vendor[]
}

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

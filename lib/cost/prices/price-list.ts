import type { Tariff } from '../../scenario/model'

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

export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10)

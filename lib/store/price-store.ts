import type { RunEvent } from '../trace/events'
import type { RunListing } from '../trace/listing/listing'
import type { RunRollup } from '../trace/listing/rollup'
import type { Label } from '../trace/listing/run-filter'

export interface PriceState {
  /** Grows with each change to the fetched list or an own price. */
  version: number
  /** Names the prices that all stored runs were last offered. */
  backfilled: string
  /** Grows whenever a run that was made here is given a price, since such a run has no revision. */
  repriced: number
}

export interface Repriced {
  eventCount: number
  /** Each takes the place of the event with its `seq`. */
  events: RunEvent[]
  listing: RunListing
  labels: Label[]
  rollup: RunRollup
}

/** Own prices and the list are opaque JSON, of the types that the caller stored. */
export interface PriceStore {
  state(): Promise<PriceState>
  own<Own>(): Promise<(Own & { version: number })[]>
  /** A null price removes it. Throws `ConflictError` if `expected` is given and is not its version, or null for none. */
  setOwn(key: string, price: object | null, expected?: number | null): Promise<void>
  list<List>(): Promise<List | undefined>
  /** Does nothing if a later list is stored. */
  saveList(list: { date: string }): Promise<void>
  /** The runs whose cost is unknown, experiments' included. */
  unpricedRuns(): Promise<{ id: string; labels: Label[] }[]>
  /** For a run that was made here. Throws `ConflictError` if it is running, has grown or is gone. */
  reprice(run: Repriced): Promise<void>
  markBackfilled(name: string): Promise<void>
}

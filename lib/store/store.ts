import type { RunEvent } from '../trace/events'
import type { RunListing } from '../trace/listing/listing'
import type { Money, ObservationRollup, RunRollup, StopRollup, ToolRollup } from '../trace/listing/rollup'
import type { Label, RunFilter } from '../trace/listing/run-filter'
import type { ConversationStore } from './conversation-store'
import type { DocumentStore } from './document-store'
import type { ExperimentStore } from './experiment-store'
import type { ImageStore } from './runs/image-store'
import type { ModelCallStore } from './runs/model-calls'
import type { Version1Store } from './sqlite/version-1'
import type { PriceStore } from './price-store'

export interface RunHead {
  eventCount: number
  /** Set while a process is running the run. Once it is past, that process is taken to be dead. */
  leaseUntil: number | null
  /** Of an imported run. When it changes, all events read before are void. */
  revision: string | null
  /** Of an imported run's events as its source gave them, before anything here amended them. */
  digest: string | null
}

/** How a run is found and counted. */
export interface Description {
  labels: Label[]
  /**
   * Given once it is at rest. `textsFrom` gives the texts to index of the events from a sequence number on. Without `facts`,
   * the run is `behind`.
   */
  settled?: { facts?: RunRollup; textsFrom: (seq: number) => Iterable<string> }
}

export interface RunRow {
  listing: RunListing
  leaseUntil: number | null
  durable?: boolean
  /** Given when a turn starts, stops or pauses. */
  description?: Description
  /** Of an imported run that has grown: its digest before and after. */
  digests?: { before: string; after: string }
}

export interface WholeRunRow {
  listing: RunListing
  revision: string
  digest: string | null
  formerIds: string[]
  description: Description
  /** In place of those that it had. */
  links?: string[]
  /** The stored run that this one was made from. If that has changed or gone, the put is a `ConflictError`. */
  amends?: Pick<RunHead, 'revision' | 'eventCount'>
}

/** Numbers that stand for runs inside a store. A run that was stored later has a higher one. */
export type RunKeys = number[]

/** What would still hold part of some runs if those were deleted. */
export interface Copies {
  forks: { id: string; title: string }[]
  /** Those with a task that was made from one of the runs, and those that made one and keep the start of its answer. */
  experiments: { id: string; title: string }[]
}

/** The facts of some runs, added up. */
export interface Tally {
  totals: (Money & { estimated: number })[]
  /** `period` counts from 0. */
  stops: (StopRollup & { period: number })[]
  tools: ToolRollup[]
  observations: (ObservationRollup & { id: string; title: string })[]
}

/** Each method is one whole transaction, unless it deletes. */
export interface Store extends ModelCallStore {
  /** Throws `ConflictError` unless the first event's `seq` is the next one, so the loser of a race stops. */
  append(events: readonly RunEvent[], row: RunRow): Promise<void>
  /**
   * Stores a whole run in place of any other revision of it, and of the imported runs among `formerIds`.
   * It takes several transactions, which runs that are put together share, and appears with the last.
   * Throws `ConflictError` if a run made here has the id.
   */
  put(events: readonly RunEvent[], row: WholeRunRow): Promise<'added' | 'replaced' | 'unchanged'>
  events(id: string, from?: number, limit?: number): Promise<RunEvent[]>
  head(id: string): Promise<RunHead | undefined>
  /** The ids of the runs that have any of these links. Of the many that may share one, only the newest few are given, or `most`. */
  linked(links: readonly string[], most?: number): Promise<string[]>
  /** Whether this run, or with no id any run, is too large to work on between other requests. */
  hasLargeRun(id?: string): Promise<boolean>
  /** Extends a lease. Resolves to false if the run should stop: someone cancelled it, closed it or deleted it. */
  renew(id: string, leaseUntil: number): Promise<boolean>
  requestCancel(id: string): Promise<void>
  expired(now: number): Promise<string[]>
  /** The runs that came to rest without new facts. */
  behind(): Promise<string[]>
  /** Gives such a run the facts of its first `eventCount` events, unless it has come to rest again since. */
  catchUp(id: string, eventCount: number, facts: RunRollup): Promise<void>
  copies(ids: ReadonlySet<string>): Promise<Copies>
  deleteRuns(ids: readonly string[]): Promise<number>
  /** Removes the rows that a killed import left behind, and does a `purge` that a full disk put off. */
  sweep(): Promise<void>
  /** Wipes the words of deleted runs from the search index, and gives their room back to the disk. */
  purge(): Promise<void>

  /** Grows whenever a run comes, goes, starts or stops. */
  version(): Promise<number>
  /** Newest first. `before` is the `next` of the page before. */
  runs(filter: RunFilter, limit: number, before?: string): Promise<{ runs: RunListing[]; next: string | null }>
  /** In the order they were stored, with the earliest and the latest start. */
  matching(filter: RunFilter): Promise<{ keys: RunKeys; first: number | null; last: number | null }>
  idsOf(keys: RunKeys): Promise<string[]>
  tally(keys: RunKeys, periods: { start: number; ms: number }): Promise<Tally>
  /** Every label in use, the most used first. */
  labels(): Promise<Label[]>

  documents: DocumentStore
  prices: PriceStore
  experiments: ExperimentStore
  conversations: ConversationStore
  images: ImageStore
  version1: Version1Store

  close(): Promise<void>
}

import type { RunEvent } from '../trace/events'
import type { AdviceRollup } from '../trace/listing/advice-rollup'
import type { Copies, RunListing, RunPage } from '../trace/listing/listing'
import type { PriceKind, RollupSum, RunRollup } from '../trace/listing/rollup'
import type { Label, RunFilter, TimeRange } from '../trace/listing/run-filter'
import type { Paid } from '../trace/listing/spend'
import type { RunLabels } from '../trace/labels/labels'
import type { Annotations, Mark } from '../trace/labels/labels-schema'

/** A long run is read in pieces of this many, so that it does not hold up other work. */
export const EVENTS_PER_READ = 500

/** `newest` keeps to that many of the runs that match, where they are counted or their rollups are read one by one. */
export type RunQuery = RunFilter & { newest?: number }

export interface RunHead {
  /** The id of the person who made it, or empty. */
  owner: string
  eventCount: number
  /** Set while a process is running the run. Once it is past, that process is taken to be dead. */
  leaseUntil: number | null
  /** Of an imported run. When it changes, all events read before are void. */
  revision: string | null
  /** Of an imported run's events as its source gave them, before anything here amended them. */
  digest: string | null
}

/** What filters, the overview and search know of a run. */
export interface RunIndex {
  labels: Label[]
  /** `stale` leaves it to be made when an overview next needs it. */
  rollup: RunRollup | 'stale'
  /** The texts to search, of the events from a sequence number on. */
  textsFrom: (seq: number) => Iterable<string>
}

interface Assembled {
  /**
   * The version of the run's conversation that it was made from, which the write marks as built. If the conversation has
   * gone, or a later version was built first, the write is a `ConflictError`.
   */
  builtFrom?: number
}

/** A run as it stands after an append. It has `labels` when a turn starts, and all of its index when one stops or pauses. */
export interface AppendedRun extends Partial<RunIndex>, Assembled {
  listing: RunListing
  /** Counts only when the run is made. */
  owner?: string
  leaseUntil: number | null
  durable?: boolean
  /** Of an imported run that has grown: its digest before and after. */
  digests?: { before: string; after: string }
}

export interface PutRun extends RunIndex, Assembled {
  listing: RunListing
  /** It replaces only this person's runs, and nobody's. A run that has the id keeps its owner. */
  owner?: string
  revision: string
  digest: string | null
  formerIds: string[]
  /** In place of those that it had. */
  links?: string[]
  /** The stored run that this one was made from. If that has changed or gone, the put is a `ConflictError`. */
  amends?: Pick<RunHead, 'revision' | 'eventCount'>
  /** Of the run that it `amends`, the events after the first and before this one stay. Their texts are not given again. */
  kept?: number
}

/** `labels` are added to those that a run has. A null `mark` removes it. */
export interface AnnotationChange {
  labels?: RunLabels
  mark?: Mark | null
}

/** A run's `SpendRollup` under its group's key. `run` only tells the runs apart. A list, as there may be a million. */
export type SpendRow = [
  run: number,
  at: number,
  key: string,
  price: PriceKind,
  estimated: number,
  tokens: number,
  usd: number,
]

/** What the matching runs paid, as the store keeps it added up. Reading it takes no longer for more runs. */
export interface SpendSums {
  /** In all and by group, or with `keys` for those groups. A `period` begins and ends on a quarter of an hour. */
  paid(period?: TimeRange, keys?: string[]): Promise<{ total: Paid; groups: Map<string, Paid> }>
  untimed(): Promise<Paid>
  /** The first and the last quarter of an hour in which anything was paid. */
  slots(): Promise<{ first: number; last: number } | undefined>
  /** As `spendRows`, for some models or tools. */
  rowsOf(keys: string[]): Promise<SpendRow[]>
}

/** What one run is compared by. */
export interface RunMeasures extends Pick<RunRollup, 'tokens' | 'usd' | 'exampleUsd' | 'unpriced'> {
  run: number
  failures: number
  /** How its turns ended. */
  stops: string[]
}

export type PutOutcome = 'added' | 'replaced' | 'unchanged'

export interface RunStore {
  /** Throws `ConflictError` unless the first event's `seq` is the next one, so the loser of a race stops. */
  append(events: readonly RunEvent[], run: AppendedRun): Promise<void>
  /**
   * Stores a whole run in place of any other revision of it, and of the imported runs among `formerIds`. It appears whole
   * or not at all. Throws `ConflictError` if a run made here, or someone else's, has the id.
   */
  put(events: readonly RunEvent[], run: PutRun): Promise<PutOutcome>
  events(id: string, from?: number, limit?: number): Promise<RunEvent[]>
  head(id: string): Promise<RunHead | undefined>
  listing(id: string): Promise<RunListing | undefined>
  annotations(id: string): Promise<Annotations | undefined>
  /** A run that replaces one of these takes over its annotations. An id that is not stored is passed over. */
  annotate(ids: readonly string[], change: AnnotationChange): Promise<void>
  /** The ids of the runs that have any of these links. Of the many that may share one, only the newest few are given, or `most`. */
  linked(links: readonly string[], most?: number): Promise<string[]>
  /** Whether this run, or with no id any run, is too large to work on between other requests. */
  hasLargeRun(id?: string): Promise<boolean>
  copies(ids: ReadonlySet<string>): Promise<Copies>
  /** Of those that are stored. */
  ownersOf(ids: readonly string[]): Promise<Map<string, string>>
  /** For each person who has runs, how many and when the newest started. Those of experiments are left out. */
  runsByOwner(): Promise<{ owner: string; runs: number; lastRunAt: number }[]>
  /**
   * Resolves to how many there were, once nothing of them is left on the disk but their words in a large search index,
   * which are wiped meanwhile. With `eventCounts`, a run that has grown since it had that many events is spared.
   */
  deleteRuns(ids: readonly string[], eventCounts?: ReadonlyMap<string, number>): Promise<number>

  /** Extends a lease. Resolves to false if the run should stop: someone cancelled it, closed it or deleted it. */
  renew(id: string, leaseUntil: number): Promise<boolean>
  requestCancel(id: string): Promise<void>
  expired(now: number): Promise<string[]>

  /** Grows whenever a run comes, goes, starts or stops. */
  version(): Promise<number>
  /** Newest first. `before` is the `next` of the page before. */
  runs(filter: RunQuery, limit: number, before?: string): Promise<RunPage>
  /** `sort` is a `RunSort`. Runs with no value come last, and equal ones newest first. */
  sortedRuns(filter: RunQuery, sort: string, offset: number, limit: number): Promise<RunPage>
  count(filter: RunQuery): Promise<number>
  /**
   * In the order they were stored. `upTo` is a `version`, and leaves out the runs stored since. `sample` takes that many,
   * in an order that is as good as random and the same each time.
   */
  ids(filter: RunQuery, only?: { upTo?: number; sample?: number }): Promise<string[]>
  /** The labels in use, the most used first. Of `KEY=VALUE` ones, only the most used are given. */
  labels(owner?: string): Promise<Label[]>

  /** `zoneMs` is how far the person's clock is ahead of UTC, so that a day begins at their midnight. */
  sumRollups(filter: RunQuery, zoneMs: number, signal?: AbortSignal): Promise<RollupSum>
  /** Undefined unless the filter asks for no more than experiments, and `since` and `until` on a quarter of an hour. */
  spendSums(filter: RunQuery, by: string): Promise<SpendSums | undefined>
  /** `by` is `model`, `tool`, `BY_OWNER` or a label's key. Each run's rows are together, the earliest first. */
  spendRows(filter: RunQuery, by: string, signal?: AbortSignal): Promise<SpendRow[]>
  /** Of the runs that have a rollup. */
  runMeasures(filter: RunQuery, signal?: AbortSignal): Promise<RunMeasures[]>
  /** Of the runs that have a rollup. */
  adviceRollups(filter: RunQuery, signal?: AbortSignal): Promise<[id: string, advice: AdviceRollup][]>
  /** The runs whose rollup is stale. */
  staleRuns(): Promise<string[]>
  /** Saves what a run's first `eventCount` events give, unless a turn has stopped or paused since. */
  saveRollup(eventCount: number, made: { listing: RunListing; labels: Label[]; rollup: RunRollup }): Promise<void>
  /** The runs that count a model call which another should count, or the reverse. */
  miscounted(): Promise<string[]>
  /** The fingerprints of a run's calls that another run should count. */
  repeatedCalls(id: string): Promise<Set<string>>
}

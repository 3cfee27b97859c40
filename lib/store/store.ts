import type { RunEvent } from '../trace/events'
import type { RunListing } from '../trace/listing'
import type { Money, ObservationFacts, RunFacts, StopFacts, ToolFacts } from '../trace/run-facts'
import type { Label, RunFilter } from '../trace/run-filter'
import type { ExperimentStore } from './experiment-store'

export interface RunHead {
  eventCount: number
  /** Set while a process is running the run. Once it is past, that process is taken to be dead. */
  leaseUntil: number | null
  /** Of an imported run. When it changes, all events read before are void. */
  revision: string | null
}

/** How a run is found and counted. */
export interface Description {
  labels: Label[]
  /**
   * Given once it is at rest. `textsFrom` gives the texts to index of the events from a sequence number on. Without `facts`,
   * the run is `behind`.
   */
  settled?: { facts?: RunFacts; textsFrom: (seq: number) => Iterable<string> }
}

export interface RunRow {
  listing: RunListing
  leaseUntil: number | null
  durable?: boolean
  /** Given when a turn starts, stops or pauses. */
  description?: Description
}

/** Numbers that stand for runs inside a store. A run that was stored later has a higher one. */
export type RunKeys = number[]

/** The facts of some runs, added up. */
export interface Tally {
  totals: (Money & { estimated: number })[]
  /** `period` counts from 0. */
  stops: (StopFacts & { period: number })[]
  tools: ToolFacts[]
  observations: (ObservationFacts & { id: string; title: string })[]
}

/** A span as JSON text. Of two with one id, the one that ended later stays. */
export interface HeldSpan {
  id: string
  end: number
  body: string
}

/** How many characters of spans a trace has been sent, and how many of those its run was built from. */
export interface TraceHead {
  received: number
  built: number
}

/** The spans that live traces were sent. A trace has the id of its run, and is deleted with it. */
export interface SpanStore {
  addSpans(traces: ReadonlyMap<string, readonly HeldSpan[]>, now: number): Promise<void>
  traceHead(id: string): Promise<TraceHead | undefined>
  /** In order of id, from the one after `after`. */
  spans(id: string, after: string, limit: number): Promise<HeldSpan[]>
  /** Resolves to false if the trace has been deleted. */
  markBuilt(id: string, received: number): Promise<boolean>
  /** The traces that have spans which their run lacks. */
  unbuiltTraces(): Promise<string[]>
  /** Drops the spans of up to `limit` built traces that were last sent one before `time`. Their runs stay. */
  expireTraces(time: number, limit: number): Promise<number>
}

/** Each method is one whole transaction. */
export interface Store extends SpanStore {
  /** Throws `ConflictError` unless the first event's `seq` is the next one, so the loser of a race stops. */
  append(events: readonly RunEvent[], row: RunRow): Promise<void>
  /**
   * Stores a whole run in place of any other revision of it, and of the imported runs among `formerIds`.
   * It takes several transactions, which runs that are put together share, and appears with the last.
   * Throws `ConflictError` if a run made here has the id.
   */
  put(
    events: readonly RunEvent[],
    row: { listing: RunListing; revision: string; formerIds: string[]; description: Description },
  ): Promise<'added' | 'replaced' | 'unchanged'>
  events(id: string, from?: number, limit?: number): Promise<RunEvent[]>
  head(id: string): Promise<RunHead | undefined>
  /** Extends a lease. Resolves to false if the run should stop: someone cancelled it, closed it or deleted it. */
  renew(id: string, leaseUntil: number): Promise<boolean>
  requestCancel(id: string): Promise<void>
  expired(now: number): Promise<string[]>
  /** The runs that came to rest without new facts. */
  behind(): Promise<string[]>
  /** Gives such a run the facts of its first `eventCount` events, unless it has come to rest again since. */
  catchUp(id: string, eventCount: number, facts: RunFacts): Promise<void>
  deleteRuns(ids: readonly string[]): Promise<number>
  /** One short step of wiping what deleted runs left in the file. Resolves to true while more steps are needed. */
  purge(first: boolean): Promise<boolean>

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

  scenarios(): Promise<{ id: string; body: unknown }[]>
  saveScenario(id: string, body: unknown): Promise<void>
  deleteScenario(id: string): Promise<void>

  experiments: ExperimentStore

  close(): Promise<void>
}

import type { RunEvent } from '../trace/events'
import type { RunListing } from '../trace/listing'

export interface RunHead {
  eventCount: number
  /** Set while a process is running the run. Once it is past, that process is taken to be dead. */
  leaseUntil: number | null
}

/** Each method is one whole transaction. */
export interface Store {
  /** Throws `ConflictError` unless the first event's `seq` is the next one, so the loser of a race stops. */
  append(
    events: readonly RunEvent[],
    row: { listing: RunListing; leaseUntil: number | null; durable?: boolean },
  ): Promise<void>
  events(id: string, from?: number, limit?: number): Promise<RunEvent[]>
  head(id: string): Promise<RunHead | undefined>
  /** Extends a lease. Resolves to false if the run should stop: someone cancelled it, closed it or deleted it. */
  renew(id: string, leaseUntil: number): Promise<boolean>
  requestCancel(id: string): Promise<void>
  expired(now: number): Promise<string[]>
  /** Newest first. `before` is the last row of the page before. */
  runs(limit: number, before?: Pick<RunListing, 'createdAt' | 'id'>): Promise<RunListing[]>
  deleteRun(id: string): Promise<void>

  scenarios(): Promise<{ id: string; body: unknown }[]>
  saveScenario(id: string, body: unknown): Promise<void>
  deleteScenario(id: string): Promise<void>

  close(): Promise<void>
}

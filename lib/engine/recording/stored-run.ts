import { labelsOf } from '../../cost/rollup-of'
import { isBusy, type LiveRun } from '../../import/live/live-run'
import type { RunEvent } from '../../trace/events'
import { applyEvent, foldEvents } from '../../trace/fold'
import { listingOf } from '../../trace/listing/listing'
import { passagesOf } from '../../trace/listing/passages'
import type { Run } from '../../trace/run'
import type { Engine } from '../engine'
import { LEASE_MS } from '../lease'
import { announce } from '../peers/running'
import { indexRun } from '../runs/index-run'

/** How much of a live run the store has. */
export interface StoredRun {
  revision: string
  eventCount: number
  /** How many events it had when it was last indexed. */
  indexedCount: number
  isLeased: boolean
  folded?: Run
}

/** An agent may end on a tool call, as one for structured output does, so a run waits for results only this long. */
const TOOL_WAIT_MS = 30_000

export const isRunning = ({ threads, lastAt }: LiveRun): boolean =>
  threads.some((thread) => (Date.now() - lastAt < TOOL_WAIT_MS ? isBusy(thread) : thread.pending))

type Growing = Pick<LiveRun, 'id' | 'requestLines' | 'replaces'> & { draft: { events: readonly RunEvent[] } }

export function foldOf({ draft: { events } }: Pick<Growing, 'draft'>, stored: StoredRun): Run {
  const run = (stored.folded ??= foldEvents(events))
  for (const event of events.slice(run.events.length)) applyEvent(run, event)
  return run
}

export async function requestLinesOf({ recordings }: Engine['store'], id: string): Promise<string[]> {
  const lines = []
  for await (const line of recordings.requestLines(id)) lines.push(line)
  return lines
}

/** Appends what the store lacks. As in our own loop, a running run holds a lease, and is indexed when it stops. */
export async function saveRun(
  engine: Engine,
  live: Growing,
  stored: StoredRun,
  { links, running }: { links: string[]; running: boolean },
): Promise<void> {
  const { store } = engine
  const { id, requestLines, replaces } = live
  const { revision, eventCount: from, indexedCount, isLeased } = stored
  const run = foldOf(live, stored)
  const listing = listingOf(id, run)
  const atStart = isLeased ? undefined : { labels: labelsOf(run, listing) }
  await store.recordings.save({
    ...(running ? atStart : await indexRun(run, listing, indexedCount, (seq) => passagesOf(run, seq))),
    listing: running ? { ...listing, status: 'running' } : listing,
    leaseUntil: running ? store.now() + LEASE_MS : null,
    events: run.events.slice(from),
    revision,
    from,
    links,
    requestLines,
    replaces,
  })
  const eventCount = run.events.length
  Object.assign(stored, { eventCount, isLeased: running, indexedCount: running ? indexedCount : eventCount })
  Object.assign(live, { requestLines: [], replaces: [] })
  for (const changed of new Set([id, ...replaces])) announce(engine, changed)
}

import { z } from 'zod'
import { labelsOf } from '../../cost/rollup-of'
import { systemClock } from '../../loop/clock'
import type { Loop } from '../../loop/loop'
import { EVENTS_PER_READ, type RunHead } from '../../store/run-store'
import { type Copies, listingOf, type RunListing } from '../../trace/listing/listing'
import { preview } from '../../base/format'
import { ConflictError, messageOf, NotFoundError, UnavailableError, unlessConflict } from '../../base/input-error'
import { withoutKeyShapes } from '../../redaction/secrets'
import { applyEvent, foldEvents } from '../../trace/fold'
import { passagesOf } from '../../trace/listing/passages'
import { type Run, statusOf } from '../../trace/run'
import { RunFilter } from '../../trace/listing/run-filter-schema'
import { indexRun } from './index-run'
import type { Engine } from '../engine'
import { closeRecording } from '../recording/close-recording'
import { logFailure } from '../log-failure'
import { countCallsOnce } from './repeated-calls'
import { restoreImages } from './restore-images'
import { announce } from '../peers/running'
import { appendLeased, appendPatiently } from './append-patiently'
import { pause } from '../../base/pause'

const goneError = (id: string) => new NotFoundError(`There is no run "${preview(id)}". It may have been deleted.`)

/** The loop's `save` for a run of which `stored` events are in the store. Saving a running run takes its lease. */
export function saver(
  engine: Engine,
  id: string,
  run: Run,
  stored: number,
  onStored?: (count: number) => void,
): Loop['save'] {
  let last: Promise<void> = Promise.resolve()
  let wasRunning = false
  let known = stored
  return async (durable) => {
    const events = run.events.slice(stored)
    stored += events.length
    if (events.length > 0) {
      const listing = listingOf(id, run)
      const running = statusOf(run) === 'running'
      const atStart = running && !wasRunning ? { labels: labelsOf(run, listing) } : undefined
      // The append that claims a run is never repeated: another process may have claimed it with the very same events.
      const append = wasRunning ? appendPatiently : appendLeased
      const indexed = known
      const count = stored
      wasRunning = running
      if (!running) known = stored
      last = last.then(async () => {
        const index = running ? atStart : await indexRun(run, listing, indexed, (seq) => passagesOf(run, seq))
        await append(engine.store, events, { ...index, listing, durable }, running)
        onStored?.(count)
        announce(engine, id)
      })
    }
    await last
    // A scripted turn never waits for anything, and would otherwise starve viewers, timers and its own cancel.
    await pause(0)
  }
}

/** Ends a turn that no process is running. If someone else gets there first, or it has grown past `eventCount`, theirs stands. */
async function close(
  engine: Engine,
  id: string,
  reason: 'cancelled' | 'interrupted',
  { cause, eventCount }: { cause?: string; eventCount?: number } = {},
): Promise<void> {
  const { closeTurn } = await import('../../loop/actions')
  const run = foldEvents(await engine.store.events(id))
  if (statusOf(run) !== (reason === 'cancelled' ? 'paused' : 'running')) return
  if (run.events.length > (eventCount ?? Infinity)) return
  const lastSeen = run.events.at(-1)?.at ?? Date.now()
  const clock = reason === 'interrupted' ? { ...systemClock, now: () => lastSeen } : systemClock
  await closeTurn({ run, clock, cause, save: saver(engine, id, run, run.events.length) }, reason).catch(unlessConflict)
}

/** Ends a turn whose loop threw, with the cause. If that cannot be stored either, its lease runs out. */
export async function abandon(engine: Engine, id: string, error: unknown): Promise<void> {
  // By the time that the database is back, another process may be running the turn.
  if (error instanceof ConflictError || error instanceof UnavailableError) return
  const cause = withoutKeyShapes(messageOf(error))
  await close(engine, id, 'interrupted', { cause }).catch(() => {})
}

/**
 * Where a run stands. Whoever finds its lease expired marks it interrupted. `stuck` is why that could not be stored, as
 * on a full disk: what is stored can still be read.
 */
export async function headOf(engine: Engine, id: string): Promise<RunHead & { stuck?: Error }> {
  const head = await engine.store.head(id)
  if (!head) throw goneError(id)
  if (head.leaseUntil === null || head.leaseUntil >= engine.store.now() || engine.live.has(id)) return head
  try {
    await (head.revision === null ? close(engine, id, 'interrupted', head) : closeRecording(engine, id, head.revision))
  } catch (error) {
    return { ...head, stuck: new Error(messageOf(error), { cause: error }) }
  }
  return (await engine.store.head(id)) ?? head
}

/** Reads in pieces, so that a long run does not hold up other requests. */
export async function loadRun(engine: Engine, id: string): Promise<Run> {
  const { revision } = await headOf(engine, id)
  let run: Run | undefined
  for (;;) {
    const events = await engine.store.events(id, run?.events.length, EVENTS_PER_READ)
    if ((await engine.store.head(id))?.revision !== revision) return loadRun(engine, id)
    if (run) for (const event of events) applyEvent(run, event)
    else run = foldEvents(events)
    if (events.length < EVENTS_PER_READ) return Object.assign(run, { annotations: await engine.store.annotations(id) })
    await pause()
  }
}

/** For work that needs a run's images, as an export does. */
export async function loadRunWithImages(engine: Engine, id: string): Promise<Run> {
  const run = await loadRun(engine, id)
  await restoreImages(engine.store, run.events)
  return run
}

/** For work over many runs, some of which may be deleted meanwhile. */
export function unlessGone(error: unknown): undefined {
  if (!(error instanceof NotFoundError)) throw error
}

export async function runListing({ store }: Engine, id: string): Promise<RunListing> {
  const listing = await store.listing(id)
  if (!listing) throw goneError(id)
  return listing
}

/** A run in another process is told at once, and failing that learns of it when it next renews its lease. */
export async function cancelRun(engine: Engine, id: string): Promise<void> {
  await headOf(engine, id)
  const live = engine.live.get(id)
  live?.controller.abort('cancelled')
  await live?.done.catch(() => {})
  const { leaseUntil } = await headOf(engine, id)
  if (leaseUntil === null) return close(engine, id, 'cancelled')
  await engine.store.requestCancel(id)
  engine.peers.tell('cancelled', id)
}

/** `upTo` is a `runsVersion`: runs stored since then are spared, as the person has not seen them. So are those in `except`. */
export const RunSelection = z.union(
  [
    z.strictObject({ ids: z.array(z.string()) }),
    z.strictObject({ filter: RunFilter, upTo: z.int().optional(), except: z.array(z.string()).optional() }),
  ],
  { error: 'expected either "ids", or a "filter" with the parts that the list takes' },
)
export type RunSelection = z.infer<typeof RunSelection>

export async function idsIn({ store }: Engine, selection: RunSelection): Promise<string[]> {
  if ('ids' in selection) return selection.ids
  const spared = new Set(selection.except)
  return (await store.ids(selection.filter, { upTo: selection.upTo })).filter((id) => !spared.has(id))
}

/** The forks and experiments that keep part of these runs, whatever becomes of the runs themselves. */
export async function copiesOf(engine: Engine, selection: RunSelection): Promise<Copies> {
  return engine.store.copies(new Set(await idsIn(engine, selection)))
}

/** Resolves to how many were deleted, once nothing of them is left in the file. */
export async function deleteRuns(engine: Engine, selection: RunSelection): Promise<number> {
  const { store, live, changes } = engine
  const ids = await idsIn(engine, selection)
  // A run in another process stops at its next append or renewal.
  for (const id of ids) if (live.has(id)) await cancelRun(engine, id).catch(unlessGone)
  const deleted = await store.deleteRuns(ids)
  for (const id of ids) changes.emit(id)
  // If the disk is still too full for this, the next listing sees to it.
  await countCallsOnce(engine).catch(logFailure)
  return deleted
}

export async function deleteRun(engine: Engine, id: string): Promise<void> {
  await headOf(engine, id)
  await deleteRuns(engine, { ids: [id] })
}

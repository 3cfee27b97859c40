import { setImmediate } from 'node:timers/promises'
import { systemClock } from '../loop/clock'
import type { Loop } from '../loop/loop'
import type { RunHead } from '../store/store'
import { preview } from '../text/format'
import { ConflictError, NotFoundError } from '../text/input-error'
import { foldEvents } from '../trace/fold'
import { listingOf, type RunListing } from '../trace/listing'
import { type Run, statusOf } from '../trace/run'
import type { Engine } from './engine'

export const LEASE_MS = 10_000

/** The loop's `save` for a run of which `stored` events are in the store. Saving a running run takes its lease. */
export function saver({ store, changes }: Engine, id: string, run: Run, stored: number): Loop['save'] {
  let last: Promise<void> = Promise.resolve()
  return async (durable) => {
    const events = run.events.slice(stored)
    stored += events.length
    const row = {
      listing: listingOf(id, run),
      leaseUntil: statusOf(run) === 'running' ? Date.now() + LEASE_MS : null,
      durable,
    }
    if (events.length > 0) last = last.then(() => store.append(events, row))
    await last
    changes.emit(id)
    // A scripted turn never waits for anything, and would otherwise starve viewers, timers and its own cancel.
    await setImmediate()
  }
}

/** Ends a turn that no process is running. If someone else gets there first, theirs stands. */
async function close(engine: Engine, id: string, reason: 'cancelled' | 'interrupted'): Promise<void> {
  const { closeTurn } = await import('../loop/actions')
  const run = foldEvents(await engine.store.events(id))
  if (statusOf(run) !== (reason === 'cancelled' ? 'paused' : 'running')) return
  const lastSeen = run.events.at(-1)?.at ?? Date.now()
  const clock = reason === 'interrupted' ? { ...systemClock, now: () => lastSeen } : systemClock
  await closeTurn({ run, clock, save: saver(engine, id, run, run.events.length) }, reason).catch((error: unknown) => {
    if (!(error instanceof ConflictError)) throw error
  })
}

/** Where a run stands. Whoever finds its lease expired marks it interrupted. */
export async function headOf(engine: Engine, id: string): Promise<RunHead> {
  const head = await engine.store.head(id)
  if (!head) throw new NotFoundError(`There is no run "${preview(id)}". It may have been deleted.`)
  if (head.leaseUntil === null || head.leaseUntil >= Date.now() || engine.live.has(id)) return head
  await close(engine, id, 'interrupted')
  return (await engine.store.head(id)) ?? head
}

export async function loadRun(engine: Engine, id: string): Promise<Run> {
  await headOf(engine, id)
  return foldEvents(await engine.store.events(id))
}

export async function listRuns(
  engine: Engine,
  limit: number,
  before?: Pick<RunListing, 'createdAt' | 'id'>,
): Promise<RunListing[]> {
  for (const id of await engine.store.expired(Date.now())) await headOf(engine, id)
  return engine.store.runs(limit, before)
}

/** A run in another process learns of it when it next renews its lease. */
export async function cancelRun(engine: Engine, id: string): Promise<void> {
  const live = engine.live.get(id)
  live?.controller.abort('cancelled')
  await live?.done.catch(() => {})
  const { leaseUntil } = await headOf(engine, id)
  await (leaseUntil === null ? close(engine, id, 'cancelled') : engine.store.requestCancel(id))
}

export async function deleteRun(engine: Engine, id: string): Promise<void> {
  await cancelRun(engine, id)
  await engine.store.deleteRun(id)
  engine.changes.emit(id)
}

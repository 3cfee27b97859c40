import { type ImportedRun, revisionOfImport } from '../../import/build/build-run'
import { digestOf } from '../../import/identity'
import { pause } from '../../base/pause'
import { preview } from '../../base/format'
import { ConflictError, InputError } from '../../base/input-error'
import type { RunEvent } from '../../trace/events'
import { applyEvent, foldEvents } from '../../trace/fold'
import { listingOf } from '../../trace/listing/listing'
import { type Passage, passagesOf } from '../../trace/listing/passages'
import { indexRun } from './index-run'
import { keptEvents } from './kept-events'
import { markRepeated } from './mark-repeated'
import type { Engine } from '../engine'
import { chunksOf } from '../../base/chunks-of'
import type { PutOutcome, PutRun, RunHead } from '../../store/run-store'

const EVENTS_PER_STEP = 500

export interface WholeRun extends Partial<Pick<PutRun, 'formerIds' | 'links' | 'amends' | 'owner' | 'builtFrom'>> {
  /** The same each time the same run is imported. */
  id: string
  /** Changes when its events do. */
  revision: string
  events: readonly RunEvent[]
}

/** It resolves once the run has its place in the store's queue, so that the next can be read while this one is written. */
type Queueing = Promise<{ stored: Promise<PutOutcome> }>

/**
 * `known` events are stored already. What it gives does not hold the folded run, which would otherwise stay in memory
 * while the run waits to be written.
 */
async function listingAndIndex(id: string, events: readonly RunEvent[], known = 0) {
  const run = foldEvents(events.slice(0, EVENTS_PER_STEP))
  for (const some of chunksOf(events, EVENTS_PER_STEP).slice(1)) {
    await pause()
    for (const event of some) applyEvent(run, event)
  }
  const listing = listingOf(id, run)
  const passages: Passage[] = []
  for (const passage of passagesOf(run, known)) if (passages.push(passage) % EVENTS_PER_STEP === 0) await pause()
  return { listing, ...(await indexRun(run, listing, known, () => passages)) }
}

type Replacement = Pick<WholeRun, 'id' | 'events' | 'amends'> &
  Pick<PutRun, 'revision' | 'digest' | 'formerIds' | 'links' | 'owner' | 'builtFrom'>

/** Writes only the end of a run that has grown. Calls that another run counts stay marked, so that none is billed twice meanwhile. */
async function replaceRun({ store }: Engine, head: RunHead, { id, events, ...row }: Replacement): Promise<PutOutcome> {
  const repeated = await store.repeatedCalls(id)
  const marked = repeated.size > 0 ? markRepeated(events, repeated) : events
  const putFrom = async (kept: number) =>
    store.put(marked, {
      ...row,
      ...(kept > 0 && { kept, amends: row.amends ?? head }),
      ...(await listingAndIndex(id, marked, kept)),
    })
  const kept = await keptEvents(store, id, head, marked)
  return putFrom(kept).catch((error: unknown) => {
    if (kept > 0 && error instanceof ConflictError) return putFrom(0)
    throw error
  })
}

export async function queueRun(
  engine: Engine,
  { id, revision, formerIds = [], links, amends, owner, builtFrom, events }: WholeRun,
  head = engine.store.head(id),
): Queueing {
  for (const [thing, value] of Object.entries({ id, revision }))
    if (!/^\w[\w.:-]{0,199}$/.test(value))
      throw new InputError(`"${preview(value)}" cannot be a run's ${thing}. Use up to 200 letters, digits and _ . : -`)
  const stored = await head
  // Thousands in a row would otherwise starve other requests.
  await pause()
  if (stored?.digest === revision) return { stored: Promise.resolve('unchanged') }
  // A run keeps its revision while it only grows, so an earlier form of it needs another.
  const isTaken = stored?.revision === revision && stored.digest !== null
  const row = {
    revision: isTaken ? digestOf(revision) : revision,
    digest: revision,
    formerIds,
    links,
    owner,
    builtFrom,
  }
  const putting = stored
    ? replaceRun(engine, stored, { ...row, id, events, amends })
    : engine.store.put(events, { ...row, ...(await listingAndIndex(id, events)) })
  return { stored: putting.finally(() => [id, ...formerIds].forEach((changed) => engine.changes.emit(changed))) }
}

/** Stores an imported run, whole or not at all. The same revision again changes nothing, and another replaces it. */
export const putRun = async (engine: Engine, run: WholeRun): Promise<PutOutcome> => (await queueRun(engine, run)).stored

/** False if the run was changed by someone else, so that the write was refused. */
async function tryWrite({ changes }: Engine, id: string, writing: Promise<unknown>): Promise<boolean> {
  try {
    await writing
  } catch (error) {
    if (error instanceof ConflictError) return false
    throw error
  }
  changes.emit(id)
  return true
}

async function appendTo(
  engine: Engine,
  { eventCount, digest }: RunHead,
  run: ImportedRun & WholeRun,
): Promise<boolean> {
  const { id, events, revision, formerIds, builtFrom } = run
  if (events.length <= eventCount || digest !== (await revisionOfImport(events.slice(0, eventCount)))) return false
  for (const former of formerIds) if (await engine.store.head(former)) return false
  const row = { leaseUntil: null, digests: { before: digest, after: revision }, builtFrom }
  const derived = await listingAndIndex(id, events, eventCount)
  return tryWrite(engine, id, engine.store.append(events.slice(eventCount), { ...row, ...derived }))
}

/** As `queueRun`. Where the stored run is the start of this one, only the rest is written, and its viewers read on. */
export async function queueGrownRun(engine: Engine, run: ImportedRun & WholeRun, mayBeStored = true): Queueing {
  const head = mayBeStored ? await engine.store.head(run.id) : undefined
  if (head && (await appendTo(engine, head, run))) return { stored: Promise.resolve('replaced') }
  return queueRun(engine, run, Promise.resolve(head))
}

/** Changes a stored imported run's events, which importing its source again does not undo. False if it changed meanwhile. */
export async function amendRun(
  engine: Engine,
  id: string,
  amend: (events: RunEvent[]) => Promise<RunEvent[]>,
): Promise<boolean> {
  const { store } = engine
  const head = await store.head(id)
  if (!head) return false
  const stored: RunEvent[] = []
  while (stored.length < head.eventCount) {
    const some = await store.events(id, stored.length, EVENTS_PER_STEP)
    await pause()
    if ((await store.head(id))?.revision !== head.revision) return false
    stored.push(...some)
  }
  const events = await amend(stored)
  const { digest, owner } = head
  const row = { revision: digestOf(`${head.revision} amended`), digest, owner, formerIds: [], amends: head }
  return tryWrite(engine, id, store.put(events, { ...row, ...(await listingAndIndex(id, events)) }))
}

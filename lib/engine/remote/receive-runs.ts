import { LRUCache } from 'lru-cache'
import { z } from 'zod'
import { DataFolderError, InputError, messageOf, unlessConflict } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import { pause } from '../../base/pause'
import type { RunHead } from '../../store/run-store'
import type { RunEvent } from '../../trace/events'
import { statusOf } from '../../trace/run'
import type { RequestContext } from '../engine'
import { LEASE_MS, newId } from '../lease'
import { foldOf, requestLinesOf, saveRun, type StoredRun } from '../recording/stored-run'
import { countCallsOnce } from '../runs/repeated-calls'
import { type RunsReceipt, RunUpdate } from './protocol'
import { attributedTo } from './sent-by'
import { ownerOf } from '../team/caller'

/** The runs that are growing, by id and revision, so that an update does not read all that came before it. */
const growing = new LRUCache<string, StoredRun>({
  maxSize: 200_000,
  sizeCalculation: ({ eventCount }) => eventCount + 1,
  ttl: 120_000,
  ttlAutopurge: true,
})

/** Only the person who sent a run finds it by this link, and so only they can change it. */
const linkOf = (context: RequestContext, id: string) => `sent ${ownerOf(context)} ${id}`
const isOwn = async (context: RequestContext, id: string) =>
  (await context.store.linked([linkOf(context, id)])).includes(id)

async function storedRun({ store }: RequestContext, id: string, head: RunHead) {
  const revision = head.revision ?? ''
  const { eventCount } = head
  const { folded, indexedCount = eventCount } = growing.get(`${id} ${revision}`) ?? {}
  growing.delete(`${id} ${revision}`)
  const known = folded && folded.events.length <= eventCount ? folded : undefined
  const from = known?.events.length ?? 0
  const events = [
    ...(known?.events ?? []),
    ...(from < eventCount ? await store.events(id, from, eventCount - from) : []),
  ]
  return { events, stored: { revision, eventCount, indexedCount, isLeased: head.leaseUntil !== null, folded: known } }
}

function check(events: readonly RunEvent[], stored: StoredRun, running: boolean): void {
  try {
    if (events.some(({ seq, clipped }, index) => seq !== index || clipped))
      throw new Error('An event is missing, out of order or incomplete.')
    const run = foldOf({ draft: { events } }, stored)
    // The server would take up a turn of our own loop that is paused or running.
    if (!run.imported && (running || statusOf(run) !== 'stopped')) throw new Error('Its last turn has not stopped.')
  } catch (error) {
    throw new InputError(`Its events do not make a run. ${messageOf(error)}`)
  }
}

/** Stores what the server lacks. Resolves to false if it needs the whole run for that. */
async function update(context: RequestContext, given: RunUpdate, head: RunHead | undefined): Promise<boolean> {
  const { store } = context
  const { id, from, running } = given
  // A run that was deleted here comes back only if it goes on.
  if (from > 0 && head?.eventCount !== from) return !head && given.events.length === 0
  const isLeased = typeof head?.leaseUntil === 'number'
  const replaces: string[] = []
  for (const former of given.replaces) if (former !== id && (await isOwn(context, former))) replaces.push(former)
  const onlyEvents = running === isLeased && replaces.length === 0
  if (from > 0 && given.events.length === 0 && onlyEvents) return true

  const old = head && (await storedRun(context, id, head))
  const events = [...(old?.events.slice(0, from) ?? []), ...attributedTo(context.caller, given.events)]
  const agrees = old?.events
    .slice(from, events.length)
    .every((event) => JSON.stringify(event) === JSON.stringify(events[event.seq]))
  if (old && agrees && old.events.length >= events.length && !running && onlyEvents) return true

  // One that was closed here while its sender was out of reach has events that the sender's has not.
  const kept = old && agrees && old.events.length <= events.length ? old.stored : undefined
  const stored = kept ?? { revision: newId(), eventCount: 0, indexedCount: 0, isLeased: false }
  check(events, stored, running)
  if (head && !kept) replaces.push(id)
  const requestLines = given.requestLines.slice(kept && from === 0 ? (await requestLinesOf(store, id)).length : 0)
  const annotations = replaces.includes(id) ? await store.annotations(id) : undefined
  const links = [linkOf(context, id)]
  await saveRun(context, { id, draft: { events }, requestLines, replaces }, stored, { links, running })
  if (annotations) await store.annotate([id], annotations)
  growing.set(`${id} ${stored.revision}`, stored)
  return true
}

async function receiveRun(context: RequestContext, given: RunUpdate): Promise<boolean> {
  const { store } = context
  const { id, draft } = given
  const head = await store.head(id)
  if (head && !(await isOwn(context, id))) throw new InputError('A run that you did not send has its id.')
  const isTaken = await update(context, given, head).catch(unlessConflict)
  if (!isTaken) return false
  if (given.running) await store.recordings.renew([{ id, draft }], store.now() + LEASE_MS)
  if (given.ofExperiment) await store.experiments.markRun(id)
  return true
}

const WithId = z.object({ id: z.string() })

/** Stores runs that are made on another machine, as they grow. The same update again changes nothing. */
export async function receiveRuns(context: RequestContext, lines: AsyncIterable<unknown>): Promise<RunsReceipt> {
  const receipt: RunsReceipt = { resend: [], refused: [] }
  for await (const line of lines) {
    await pause()
    const { id } = parseWith(WithId, line, 'A line')
    try {
      if (!(await receiveRun(context, parseWith(RunUpdate, line, 'The run')))) receipt.resend.push(id)
    } catch (error) {
      if (!(error instanceof InputError) || error instanceof DataFolderError) throw error
      receipt.refused.push({ id, why: error.message })
    }
  }
  await countCallsOnce(context)
  return receipt
}

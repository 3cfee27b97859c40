import { setTimeout as delay } from 'node:timers/promises'
import { sumOf } from '../../base/sum'
import type { Assembly } from '../../import/assembler/assemble'
import { newDictionary, pack } from '../../import/assembler/pack'
import { runIdOfTrace } from '../../import/assembler/trace'
import { pause } from '../../base/pause'
import type { ConversationChange } from '../../store/conversation-store'
import type { Store } from '../../store/store'
import { ConflictError } from '../../base/input-error'
import { type Arrived, gather, type Gathered } from './gather'
import { cacheOf, type Loaded } from './load'
import type { RequestContext } from '../engine'
import { idsOpenTo, ownId, ownLink } from '../imports/ownership'
import { ownerOf } from '../team/caller'

const TRIES = 12
/** Processes that keep meeting in one conversation wait up to this much longer after each try. */
const BACKOFF_MS = 20

export interface Admitted extends Pick<Gathered, 'refused'> {
  /** The conversations that hold the traces now, and any others that they changed. `grewBy` is in characters. */
  conversations: { conversation: Loaded; grewBy: number }[]
}

type Sender = Pick<Loaded, 'source' | 'owner'>

/** The stored conversation whose id an assembly keeps: the largest that is named after one of its traces, the sender's first. */
function namesakeOf({ traces }: Assembly, stored: Gathered['stored'], owner: string): Loaded | undefined {
  const ids = traces.map(({ id }) => runIdOfTrace(id))
  const namesakes = idsOpenTo(owner, ids).flatMap((id) => stored.get(id) ?? [])
  return namesakes.toSorted((a, b) => Number(b.owner === owner) - Number(a.owner === owner) || b.size - a.size)[0]
}

/** Adds an assembly's new records to its stored conversation. One that has lost a trace to another is written anew. */
async function update(assembly: Assembly, { stored, refused }: Gathered, { source, owner }: Sender, now: number) {
  const traces = new Map(assembly.traces.map((trace) => [trace.id, trace]))
  const old = namesakeOf(assembly, stored, owner)
  const kept = old && [...old.traces.keys()].every((id) => traces.has(id)) ? old : undefined
  const dictionary = kept?.dictionary ?? newDictionary()
  const lines: string[] = []
  for (const trace of assembly.traces) {
    const known = kept?.traces.get(trace.id)
    for (const record of known === trace ? [] : trace.records.values()) {
      if (known?.records.get(record.id) !== record) for (const line of pack(dictionary, record)) lines.push(line)
      await pause()
    }
  }
  const dropped = sumOf(assembly.traces, ({ id }) => refused.get(id)?.count ?? 0)
  const grewBy = sumOf(lines, ({ length }) => length)
  if (kept && grewBy + dropped === 0) return { conversation: kept, grewBy, kept }

  const head = {
    id: old?.id ?? ownId(owner, runIdOfTrace(assembly.traces[0]?.id ?? '')),
    source: old?.source ?? source,
    owner: old?.owner ?? owner,
    version: Math.max(now, (old?.version ?? 0) + 1),
    dropped: (old?.dropped ?? 0) + dropped,
  }
  const isIdle = assembly.traces.every(({ steps }) => steps.length === 0)
  const links = assembly.links.map((link) => ownLink(head.owner, link))
  const change: ConversationChange = { lines, links, isIdle, ...head }
  return { conversation: { traces, dictionary, size: (kept?.size ?? 0) + grewBy, ...head }, grewBy, kept, change }
}

async function admitOnce(store: Store, arrived: readonly Arrived[], sender: Sender): Promise<Admitted> {
  const gathered = await gather(store, sender.owner, arrived)
  const { stored, refused, lookups } = gathered
  const now = store.now()
  const cache = cacheOf(store)
  const updates = []
  try {
    for (const assembly of gathered.assemblies) updates.push(await update(assembly, gathered, sender, now))
    const changes = updates.flatMap(({ change }) => change ?? [])
    const kept = new Set(updates.map((each) => each.kept))
    const removed = [...stored.values()].flatMap((old) => (kept.has(old) ? [] : old.id))
    const ids = [...changes.map(({ id }) => id), ...lookups.flatMap(({ found }) => found)]
    const versions = new Map(ids.map((id) => [id, stored.get(id)?.version ?? null]))
    if (changes.length > 0) await store.conversations.save(changes, removed, { versions, lookups })
  } catch (error) {
    // Their dictionaries have taken in messages that the store has not.
    for (const id of stored.keys()) cache.delete(id)
    throw error
  }
  for (const { conversation, change } of updates) if (change) cache.set(conversation.id, conversation)
  return {
    conversations: updates.filter(
      ({ conversation, change }) => change ?? arrived.some(({ id }) => conversation.traces.has(id)),
    ),
    refused,
  }
}

/** Stores traces with the conversations that they belong to, which may join or split those. It builds no run. */
export function admit(
  { store, queues, caller }: RequestContext,
  arrived: readonly Arrived[],
  source: string,
): Promise<Admitted> {
  return queues.admit(async () => {
    for (let tries = 1; ; tries++)
      try {
        return await admitOnce(store, arrived, { source, owner: ownerOf({ caller }) })
      } catch (error) {
        if (!(error instanceof ConflictError) || tries === TRIES) throw error
        await delay(Math.random() * BACKOFF_MS * (tries - 1))
      }
  })
}

import { assemble, type Assembly, traceLink } from '../../import/assembler/assemble'
import { isSameRecord } from '../../import/assembler/pack'
import { type SpanRecord, supersedes } from '../../import/assembler/span-record'
import { type Trace, traceOf } from '../../import/assembler/trace'
import { UnreadableError } from '../../import/unreadable-error'
import type { ConversationReads } from '../../store/conversation-store'
import type { Store } from '../../store/store'
import { loadConversation, type Loaded } from './load'
import { linksOpenTo } from '../imports/ownership'

export const MAX_CONVERSATION_MEGABYTES = 256

const FULL = `A conversation has passed ${MAX_CONVERSATION_MEGABYTES} MB, with repeated contexts counted once. Start a new trace or session for each task.`

/** Some records of one trace. A file's have been read as a trace already. */
export type Arrived = { id: string; records: SpanRecord[] } | Trace

export interface Gathered extends Pick<ConversationReads, 'lookups'> {
  /** The stored conversations that the traces belong to, or might have. */
  stored: Map<string, Loaded>
  /** Those and the new traces, sorted into conversations. */
  assemblies: Assembly[]
  /** By trace id: how many of its new records could not be taken, and why. */
  refused: Map<string, { count: number; why: string }>
}

const recordsOf = ({ records }: Arrived) => [...records.values()]

function isNew(record: SpanRecord, known: Trace | undefined): boolean {
  const old = known?.records.get(record.id)
  return !old || (supersedes(record, old) && !isSameRecord(old, record))
}

/** Reads the stored conversations that some traces are a part of, or continue, and assembles them all anew. */
export async function gather(store: Store, owner: string, arrived: readonly Arrived[]): Promise<Gathered> {
  const stored = new Map<string, Loaded>()
  const homes = new Map<string, Loaded>()
  const lookups: Gathered['lookups'] = []
  async function load(sought: string[]): Promise<boolean> {
    const before = stored.size
    const links = linksOpenTo(owner, sought)
    const found = await store.linked(links)
    lookups.push({ links, found })
    const heads = await store.conversations.heads(found.filter((id) => !stored.has(id)))
    const byId = new Map(heads.map((head) => [head.id, head]))
    for (const head of found.flatMap((id) => byId.get(id) ?? [])) {
      const loaded = await loadConversation(store, head)
      if (!loaded) continue
      stored.set(head.id, loaded)
      for (const traceId of loaded.traces.keys()) homes.set(traceId, loaded)
    }
    return stored.size > before
  }

  await load(arrived.map(({ id }) => traceLink(id)))
  const changed = new Map<string, Trace>()
  const refused: Gathered['refused'] = new Map()
  for (const trace of arrived) {
    const { id } = trace
    const known = homes.get(id)?.traces.get(id)
    const fresh = recordsOf(trace).filter((record) => isNew(record, known))
    if (fresh.length === 0) continue
    try {
      if ((homes.get(id)?.size ?? 0) > MAX_CONVERSATION_MEGABYTES * 1e6) throw new UnreadableError(FULL)
      changed.set(
        id,
        !known && 'steps' in trace ? trace : await traceOf(id, [...(known ? recordsOf(known) : []), ...fresh]),
      )
    } catch (error) {
      if (!(error instanceof UnreadableError)) throw error
      refused.set(id, { count: fresh.length, why: error.message })
    }
  }

  const assembleAll = () =>
    assemble([...new Map([...[...stored.values()].flatMap(({ traces }) => [...traces]), ...changed]).values()])
  let assemblies = assembleAll()
  for (const strength of ['sure', 'likely'] as const) {
    const grown = assemblies.filter(({ traces }) => traces.some(({ id }) => changed.has(id)))
    if (await load(grown.flatMap(({ seeks }) => seeks[strength]))) assemblies = assembleAll()
  }
  return { stored, assemblies, refused, lookups }
}

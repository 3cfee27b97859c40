import { LRUCache } from 'lru-cache'
import { groupBy } from '../../base/sum'
import { type Dictionary, newDictionary, unpack } from '../../import/assembler/pack'
import type { SpanRecord } from '../../import/assembler/span-record'
import { type Trace, traceOf } from '../../import/assembler/trace'
import { pause } from '../../base/pause'
import type { ConversationHead } from '../../store/conversation-store'
import type { Store } from '../../store/store'
import { memoize } from '../../base/memoize'

/** A stored conversation, read back. */
export interface Loaded extends ConversationHead {
  traces: Map<string, Trace>
  dictionary: Dictionary
  /** Of its lines, in characters. */
  size: number
}

/** A conversation that is still growing is not read again for each batch. Sizes are in characters. */
const CACHE = { maxSize: 64e6, ttl: 60_000, ttlAutopurge: true, updateAgeOnGet: true }

const cacheFor = memoize(
  (_: Store['conversations']) => new LRUCache<string, Loaded>({ sizeCalculation: ({ size }) => size + 5000, ...CACHE }),
)

/** One for a project, though each person has their own view of its store. */
export const cacheOf = ({ conversations }: Store) => cacheFor(conversations)

/** The conversation at this version, or at a later one if it has just changed. Undefined if it has gone. */
export async function loadConversation(store: Store, head: ConversationHead): Promise<Loaded | undefined> {
  const { id } = head
  const cached = cacheOf(store).get(id)
  if (cached?.version === head.version) return cached

  const lines = await store.conversations.lines(head)
  if (!lines) {
    const [now] = await store.conversations.heads([id])
    return now && loadConversation(store, now)
  }
  const loaded: Loaded = { traces: new Map(), dictionary: newDictionary(), size: 0, ...head }
  const records: SpanRecord[] = []
  for (const line of lines) {
    const record = unpack(loaded.dictionary, line)
    if (record) records.push(record)
    loaded.size += line.length
    await pause()
  }
  for (const [traceId, own] of groupBy(records, (record) => record.traceId))
    loaded.traces.set(traceId, await traceOf(traceId, own))
  cacheOf(store).set(id, loaded)
  return loaded
}

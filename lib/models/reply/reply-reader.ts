import type { LanguageModelV4StreamPart, SharedV4ProviderMetadata } from '@ai-sdk/provider'
import { isJsonObject, type Json, type JsonObject, listOf } from '../../base/content'
import { argsOf, type CallPart, type ReplyPart } from '../../trace/reply'
import type { Envelope } from './envelope'
import type { Delta } from '../model'

type PartOf<Type> = Extract<ReplyPart, { type: Type }>
type Meta = Record<string, JsonObject>

/** The packages leave `undefined` in their objects, which JSON has not. */
const toJson = <T extends Json>(value: unknown): T => JSON.parse(JSON.stringify(value ?? null))

/** For Vertex AI, Google's package writes everything under two other names, and reads its usual one back as well. */
function metaOf(metadata: SharedV4ProviderMetadata = {}): Meta {
  const { googleVertex, vertex: _, ...others } = metadata
  return toJson(googleVertex ? { google: googleVertex, ...others } : others)
}

function addMeta(part: ReplyPart, metadata: SharedV4ProviderMetadata | undefined): void {
  if (!metadata) return
  for (const [provider, values] of Object.entries(metaOf(metadata)))
    part.meta = { ...part.meta, [provider]: { ...part.meta?.[provider], ...values } }
}

const SEARCHES = [
  { name: 'web_search', asked: 'webSearchQueries', source: 'web' },
  { name: 'document_search', asked: 'retrievalQueries', source: 'retrievedContext' },
]

/** On Vertex AI, and before Gemini 3, a search shows only as a note on the finished reply. */
function groundingParts(grounding: Json): ReplyPart[] {
  if (!isJsonObject(grounding)) return []
  return SEARCHES.flatMap(({ name, asked, source }) => {
    const queries = listOf(grounding[asked])
    const result = listOf(grounding.groundingChunks).filter((chunk) => isJsonObject(chunk) && chunk[source])
    if (queries.length + result.length === 0) return []
    return { type: 'hosted', id: '', name, rawArgs: JSON.stringify({ queries }), result, isError: false }
  })
}

/** Whether the reply ended inside this call. A finish reason can hide that, so JSON that is left open counts too. */
function isCut(call: CallPart, last: boolean, endedEarly: boolean): boolean {
  const text = call.rawArgs.trim()
  if (!text) return last && endedEarly
  return !argsOf(call) && (endedEarly || (last && text.startsWith('{') && !text.endsWith('}')))
}

/** Gathers the parts of one reply from a package's stream, in the order they began. */
export function replyReader(onDelta: (delta: Delta) => void) {
  const parts: ReplyPart[] = []
  const texts = new Map<string, PartOf<'text' | 'reasoning'>>()
  const openCalls = new Map<string, CallPart>()
  const hosted = new Map<string, PartOf<'hosted'>>()

  function add<Part extends ReplyPart>(index: Map<string, Part>, key: string, part: Part): Part {
    parts.push(part)
    index.set(key, part)
    return part
  }
  const startCall = (id: string, name: string) =>
    add(openCalls, id, { type: 'call', id, name, rawArgs: '', damage: 'cut' })
  const hostedPart = (id: string, name: string) =>
    hosted.get(id) ?? add(hosted, id, { type: 'hosted', id, name, rawArgs: '', result: null, isError: false })

  function read(event: LanguageModelV4StreamPart): void {
    switch (event.type) {
      case 'text-start':
      case 'text-delta':
      case 'text-end':
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end': {
        const type = event.type.startsWith('text') ? 'text' : 'reasoning'
        const key = `${type} ${event.id}`
        const part = (event.type.endsWith('start') ? undefined : texts.get(key)) ?? add(texts, key, { type, text: '' })
        addMeta(part, event.providerMetadata)
        if (!('delta' in event) || !event.delta) return
        part.text += event.delta
        return onDelta({ kind: type, text: event.delta })
      }
      case 'tool-input-start':
        if (!event.providerExecuted) startCall(event.id, event.toolName)
        return
      case 'tool-input-delta': {
        const call = openCalls.get(event.id)
        if (call) call.rawArgs += event.delta
        return
      }
      case 'tool-call': {
        const { toolCallId: id, toolName, input, providerMetadata } = event
        // A hosted part's `meta` says which of its halves this reply held, and what each needs back.
        if (event.providerExecuted) {
          Object.assign(hostedPart(id, toolName), { rawArgs: input, meta: { call: metaOf(providerMetadata) } })
          return
        }
        const call = openCalls.get(id) ?? startCall(id, toolName)
        openCalls.delete(id)
        delete call.damage
        // The packages write `{}` where no argument text arrived, which would hide a cut.
        if (input !== '{}') call.rawArgs = input
        return addMeta(call, providerMetadata)
      }
      case 'tool-result': {
        const part = hostedPart(event.toolCallId, event.toolName)
        part.result = toJson(event.result)
        part.isError = event.isError ?? false
        part.meta = { ...part.meta, result: metaOf(event.providerMetadata) }
        return
      }
      case 'finish':
        if ([...hosted.values()].every(({ name }) => name === 'code_execution'))
          parts.unshift(...groundingParts(metaOf(event.providerMetadata).google?.groundingMetadata ?? null))
    }
  }

  function finish({ reasoningField: field, reasoningDetails: details }: Envelope, endedEarly: boolean): ReplyPart[] {
    const all = parts.filter((part) => !('text' in part) || part.text || part.meta)
    const chat = details.length ? { details } : field && { field }
    if (chat) {
      const thought = all.find((part) => part.type === 'reasoning')
      if (thought) addMeta(thought, { chat })
      else all.unshift({ type: 'reasoning', text: '', meta: toJson<Meta>({ chat }) })
    }
    const lastCall = all.findLast((part) => part.type === 'call')
    return all.map((part) =>
      part.type === 'call' && isCut(part, part === lastCall, endedEarly) ? { ...part, damage: 'cut' } : part,
    )
  }

  return { read, finish }
}

import { hash } from 'node:crypto'
import { stringify } from 'safe-stable-stringify'
import { type JsonObject, objectsOf, textOf } from '../../base/content'
import { memoize } from '../../base/memoize'
import { contentKeyOf } from '../../import/assembler/history'
import { callsOf, type Message, type Reply, type TraceCall } from '../../import/conversation'
import { isRandomId } from '../../import/identity'
import { type MaybeJson, parsed, stringOf } from '../../import/json'
import { isCatalogItem } from '../../import/live/request-of'
import { readSettings } from '../../import/messages/exchange'
import { readMessages } from '../../import/messages/messages'
import type { Wire } from '../send'
import { FORMATS, itemsIn } from './formats'
import { signaturesIn, wrappedText } from './gemini'
import { textOfParts } from './wire-format'

/** A tool's result in a request. */
export interface Observation {
  /** The same in every request of its conversation, while its text is. Only a holder of the conversation can make it. */
  key: string
  /** Its place among the request's observations. */
  index: number
  /** Empty where the format has none. */
  id: string
  /** Empty where neither the result nor an earlier message of the request gives them. */
  name: string
  rawArgs: string
  text: string
  /** As a run records it, which in Gemini's format is with the object around the text. */
  recorded: string
  isError: boolean
  /** Whether it also holds an image or a file. */
  hasMedia: boolean
  /** How many of the model's replies come after it. It is 0 for one that the model has not seen. */
  sends: number
  /** The message or part that holds it. */
  holder: JsonObject
}

/** One reply of the model's in a request: the messages from `start` up to `end`. */
export interface PastReply {
  /** As an observation's. */
  key: string
  start: number
  end: number
  calls: TraceCall[]
}

export interface History {
  items: JsonObject[]
  replies: PastReply[]
  observations: Observation[]
}

export const keyOf = (...texts: string[]): string => hash('sha256', JSON.stringify(texts), 'base64')

/** Some servers number their calls, as in `functions.search:0`, and Gemini's clients add ids of their own. */
const isUnique = (wire: Wire, { id, name }: { id: string; name: string }) =>
  wire !== 'gemini' && isRandomId(id) && !(name && id.includes(name))

/** The API gives these results a schema, so no text can stand for them. */
const HAS_OWN_FORM = new Set<MaybeJson>(['computer_call_output', 'shell_call_output'])

const messagesOf = memoize((item: JsonObject): Message[] => (isCatalogItem(item) ? [] : readMessages(item)))

/** The result that a message or a part holds. */
const resultIn = memoize((holder: JsonObject) => {
  const [result] = holder.role ? messagesOf(holder) : readMessages({ role: 'user', content: [holder] })
  if (result?.role !== 'tool') return null
  const recorded = textOf(result.content ?? [])
  const text = wrappedText(holder)?.[1] ?? textOfParts(holder.content ?? holder.output) ?? recorded
  const hasMedia = Boolean(result.content?.some(({ type }) => type !== 'text'))
  return {
    id: result.id,
    name: result.name,
    text,
    recorded,
    hasMedia,
    isError: Boolean(result.failed),
    digest: hash('sha256', text),
  }
})

const isModels = (item: JsonObject) =>
  item.type === 'item_reference' ||
  item.role === 'assistant' ||
  item.role === 'model' ||
  (!item.role && !item.parts && !resultIn(item) && messagesOf(item)[0]?.role === 'model')

const histories = new WeakMap<JsonObject, History>()

/**
 * Reads a request's messages. `earlier` are the calls that it may answer without holding them, because the provider
 * keeps its history.
 */
export function historyOf(wire: Wire, body: JsonObject, earlier: TraceCall[] = []): History {
  const known = earlier.length === 0 && histories.get(body)
  if (known) return known
  const { partsKey } = FORMATS[wire]
  const items = itemsIn(wire, body)
  const history: History = { items, replies: [], observations: [] }
  const { continues = '', system = '' } = readSettings(body)
  /** Of all that was said since the last unique id. It tells apart what has no id of its own. */
  let said = keyOf(continues)
  let prompts = keyOf(system)
  let unanswered = [...earlier]

  function addReply(start: number, end: number): void {
    const own = items.slice(start, end)
    const parts = own.flatMap((item) => messagesOf(item).flatMap((each) => (each.role === 'model' ? each.parts : [])))
    const reply: Reply = { role: 'model', parts }
    const calls = callsOf(reply)
    const last = own.at(-1)
    const unique =
      calls.find((call) => isUnique(wire, call))?.id ?? (last?.type === 'item_reference' && stringOf(last.id))
    const args = () => calls.map(({ rawArgs }) => stringify(parsed(rawArgs) ?? rawArgs))
    said = unique ? keyOf(unique) : keyOf(said, contentKeyOf(reply), ...args(), ...own.flatMap(signaturesIn))
    history.replies.push({ key: keyOf('reply', said, unique ? '' : prompts), start, end, calls })
    unanswered = [...calls]
  }

  function addResult(holder: JsonObject): boolean {
    const result = resultIn(holder)
    if (!result || HAS_OWN_FORM.has(holder.type)) return false
    const { digest, ...read } = result
    const { id } = read
    const byId = unanswered.findIndex((call) => id && call.id === id)
    const place = byId < 0 ? unanswered.findIndex(({ name }) => name === result.name) : byId
    const [{ name, rawArgs } = { name: result.name, rawArgs: '' }] = place < 0 ? [] : unanswered.splice(place, 1)
    said = keyOf(said, digest, wire === 'gemini' ? '' : id)
    const key = isUnique(wire, { id, name }) ? keyOf(id, digest) : said
    const index = history.observations.length
    history.observations.push({ key, index, ...read, name, rawArgs, sends: -history.replies.length, holder })
    return true
  }

  let start = 0
  for (const [index, item] of items.entries()) {
    if (isModels(item)) continue
    if (start < index) addReply(start, index)
    start = index + 1
    const parts = partsKey ? objectsOf(item[partsKey]) : [item]
    if (parts.filter(addResult).length > 0) continue
    for (const message of messagesOf(item))
      if (message.role === 'system') prompts = keyOf(prompts, contentKeyOf(message))
      else said = keyOf(said, contentKeyOf(message))
  }
  if (start < items.length) addReply(start, items.length)
  for (const observation of history.observations) observation.sends += history.replies.length
  if (earlier.length === 0) histories.set(body, history)
  return history
}

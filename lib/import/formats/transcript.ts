import { plural } from '../../text/format'
import { isJsonObject, type Json, type JsonObject } from '../../trace/content'
import type { Conversation, Format, Message } from '../conversation'
import { isResponse, messagesIn, readSettings, readUsage } from '../exchange'
import { printOf } from '../history'
import { fieldOf, listOf, type Loose, objectOf, objectsOf, stringOf, timeOf } from '../json'
import { addMessage, isBareItem } from '../messages'
import { pause } from '../pause'
import { plainBodyOf } from '../streams/fold-stream'
import { type Exchange, exchangeIn, newCallLog } from './call-log'

export const isMessage = (value: Loose): boolean => {
  const message = objectOf(value)
  if (typeof message.role === 'string')
    return ['content', 'contents', 'parts', 'tool_calls', 'function_call'].some((key) => key in message)
  return isBareItem(message) || Array.isArray(message.parts) || (message.lc === 1 && message.kwargs != null)
}

const isMessageList = (value: Loose) => Array.isArray(value) && value.slice(0, 5).some(isMessage)

/** The messages of a transcript, which a data set may keep under any key. */
function transcriptIn(record: JsonObject): Loose {
  const own = messagesIn(record)
  return isMessageList(own) || (typeof own === 'string' && record.model)
    ? own
    : Object.values(record).find(isMessageList)
}

async function readTranscript(given: Loose, body: JsonObject = {}): Promise<Conversation> {
  const messages: Message[] = []
  for (const member of listOf(given)) {
    await pause()
    addMessage(messages, member)
    const { usage, model, timestamp, id } = objectOf(member)
    const last = messages.at(-1)
    if (last && timestamp) last.at = timeOf(timestamp)
    // A history often keeps each response as it came.
    if (last?.role === 'model' && usage)
      Object.assign(last, { usage: readUsage(usage), model: stringOf(model), id: stringOf(id) })
  }
  const { system, tools } = readSettings(body)
  const salt = ['id', 'conversation_id', 'session_id', 'task_id', 'trial'].map((key) => body[key] ?? '')
  return {
    salt: JSON.stringify(salt),
    model: stringOf(body.model),
    entries: [{ role: 'setup', system, tools }, ...messages],
  }
}

const printsOf = ({ entries }: Conversation) =>
  entries.flatMap((entry) => ('content' in entry || 'parts' in entry ? printOf(entry) : []))

/** In a log of request bodies alone, each holds all of the one before it. */
function isExtended(earlier: Conversation, later: Conversation): boolean {
  const isRequest = earlier.entries.at(-1)?.role !== 'model'
  if (!isRequest || earlier.salt !== later.salt || earlier.entries.length >= later.entries.length) return false
  const prints = printsOf(later)
  return printsOf(earlier).every((print, index) => print === prints[index])
}

/** A file may hold transcripts, messages one to a record, and logged calls, in any mixture. */
async function* read(records: AsyncIterable<Json>, notes: string[]): AsyncGenerator<Conversation> {
  const log = newCallLog()
  const loose: Json[] = []
  let held: Conversation | undefined
  let skipped = 0
  for await (const record of records) {
    const exchange = isJsonObject(record) ? exchangeIn(record) : undefined
    const isEnd = Array.isArray(record) && record.length === 0
    const messages = isEnd ? loose.splice(0) : Array.isArray(record) ? record : transcriptIn(objectOf(record))
    if (exchange) await log.add(exchange)
    else if (isMessage(record)) loose.push(record)
    else if (typeof messages === 'string' || isMessageList(messages)) {
      const next = await readTranscript(messages, objectOf(record))
      if (held && !isExtended(held, next)) yield held
      held = next
    } else if (!isEnd) skipped++
  }
  if (held) yield held
  if (loose.length > 0) yield await readTranscript(loose)
  yield* log.conversations
  if (skipped > 0) notes.push(`Left unread: ${plural(skipped, 'record')} with no messages.`)
}

/** A record's bodies, and its first messages and their parts: what tells the providers apart. */
function samplesOf(record: JsonObject) {
  const { request, response }: Exchange = exchangeIn(record) ?? { request: record }
  const listed = isMessage(record) ? [record] : listOf(transcriptIn(request))
  const messages = objectsOf(listed.slice(0, 200))
  const answer = objectOf(listOf(plainBodyOf(response))[0])
  const isKnown = listed.length > 0 || isResponse(answer)
  return { request, answer, messages, isKnown, parts: messages.flatMap(({ content }) => objectsOf(content)) }
}

const provider = (id: string, label: string, test: (samples: ReturnType<typeof samplesOf>) => unknown): Format => ({
  id,
  label,
  read,
  detect(record) {
    const samples = samplesOf(record)
    return samples.isKnown && Boolean(test(samples))
  },
})

export const gemini = provider(
  'gemini',
  'Gemini',
  ({ request, answer, messages }) =>
    request.contents ??
    answer.candidates ??
    fieldOf(request, 'systemInstruction') ??
    messages.some(({ parts }) => objectsOf(parts).some(({ type }) => !type)),
)

export const openaiResponses = provider(
  'openai-responses',
  'OpenAI Responses',
  ({ request, answer, messages, parts }) =>
    (!request.role && !request.messages && request.input) ||
    answer.output ||
    messages.some(isBareItem) ||
    parts.some(({ type }) => type === 'input_text' || type === 'output_text'),
)

export const anthropic = provider(
  'anthropic',
  'Anthropic Messages',
  ({ request, answer, parts }) =>
    request.system != null ||
    answer.type === 'message' ||
    objectsOf(request.tools).some((tool) => tool.input_schema) ||
    parts.some(({ type }) => /tool_use$|tool_result$|thinking$/.test(stringOf(type))),
)

export const openaiChat = provider('openai-chat', 'OpenAI Chat', () => true)

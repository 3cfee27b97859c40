import { plural } from '../../base/format'
import { isJsonObject, type Json, type JsonObject } from '../../base/content'
import type { SpanRecord } from '../assembler/span-record'
import type { Conversation } from '../conversation'
import type { Format } from './format'
import { isResponse, messagesIn } from '../messages/exchange'
import { contentKeyOf } from '../assembler/history'
import { fieldOf, asList, type MaybeJson, objectOf, objectsOf, stringOf } from '../json'
import { isBareItem, isMessage } from '../messages/messages'
import { foldedRecords, foldStream, plainBodyOf } from '../streams/fold-stream'
import { CONVERT, NoTraceError } from '../unreadable-error'
import type { LoggedCall } from './batch-line'
import { loggedCallIn, newCallReader } from './call-log'
import { mismatchIn, readTranscript } from './read-transcript'

const isMessageList = (value: MaybeJson) => Array.isArray(value) && value.slice(0, 5).some(isMessage)

/** The messages of a transcript, which a data set may keep under any key. */
function transcriptIn(record: JsonObject): MaybeJson {
  const own = messagesIn(record)
  return isMessageList(own) || (typeof own === 'string' && record.model)
    ? own
    : Object.values(record).find(isMessageList)
}

const contentKeysOf = ({ entries }: Conversation) =>
  entries.flatMap((entry) => ('content' in entry || 'parts' in entry ? contentKeyOf(entry) : []))

/** In a log of request bodies alone, each holds all of the one before it. */
function isExtended(earlier: Conversation, later: Conversation): boolean {
  const isRequest = earlier.entries.at(-1)?.role !== 'model'
  if (!isRequest || earlier.salt !== later.salt || earlier.entries.length >= later.entries.length) return false
  const keys = contentKeysOf(later)
  return contentKeysOf(earlier).every((key, index) => key === keys[index])
}

/** A file may hold transcripts, messages one to a record, and logged calls, in any mixture. */
async function* read(records: AsyncIterable<Json>, notes: string[]): AsyncGenerator<Conversation | SpanRecord> {
  const log = newCallReader()
  let hasCalls = false
  const loose: Json[] = []
  let held: Conversation | undefined
  const mismatches: string[] = []
  /** Records that are no messages may lie among those that are. */
  let stray: string | undefined
  let skipped = 0

  async function* add(messages: MaybeJson, body?: JsonObject) {
    const next = await readTranscript(messages, body)
    if ('mismatch' in next) return void mismatches.push(next.mismatch)
    if (held && !isExtended(held, next)) yield held
    held = next
  }
  async function* addLoose() {
    const messages = loose.splice(0)
    if (messages.length > 0 && stray) mismatches.push(stray)
    else if (messages.length > 0) yield* add(messages)
    stray = undefined
  }

  for await (const record of foldedRecords(records)) {
    const call = isJsonObject(record) ? loggedCallIn(record) : undefined
    hasCalls ||= call !== undefined
    const messages = Array.isArray(record) ? record : transcriptIn(objectOf(record))
    if (call) log.add(call)
    else if (isMessage(record)) loose.push(record)
    else if (typeof messages === 'string' || isMessageList(messages)) yield* add(messages, objectOf(record))
    else if (Array.isArray(record) && record.length === 0) yield* addLoose()
    else {
      skipped++
      stray ??= mismatchIn(objectOf(record))
    }
  }
  yield* addLoose()
  const [mismatch] = mismatches
  if (mismatch && !held && !hasCalls)
    throw new NoTraceError(
      `it resembles a list of messages, but holds ${mismatch}, so its bill would be wrong. ${CONVERT}`,
    )
  if (held) yield held
  yield* log.finish()
  if (mismatch)
    notes.push(
      `Left unread: ${plural(mismatches.length, 'transcript')} in another format. The first holds ${mismatch}.`,
    )
  if (skipped > 0) notes.push(`Left unread: ${plural(skipped, 'record')} with no messages.`)
}

/** A record's bodies, and its first messages and their parts: what tells the providers apart. */
function samplesOf(record: JsonObject) {
  const { request, response }: LoggedCall = loggedCallIn(record) ?? { request: record }
  const listed = isMessage(record) ? [record] : asList(transcriptIn(request))
  const messages = objectsOf(listed.slice(0, 200))
  const answer = objectOf(foldStream([record])?.body ?? asList(plainBodyOf(response))[0])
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

export const geminiTranscript = provider(
  'gemini',
  'Gemini',
  ({ request, answer, messages }) =>
    request.contents ??
    answer.candidates ??
    fieldOf(request, 'systemInstruction') ??
    messages.some(({ parts }) => objectsOf(parts).some(({ type }) => !type)),
)

export const responsesTranscript = provider(
  'openai-responses',
  'OpenAI Responses',
  ({ request, answer, messages, parts }) =>
    (!request.role && !request.messages && request.input) ||
    answer.output ||
    messages.some(isBareItem) ||
    parts.some(({ type }) => type === 'input_text' || type === 'output_text'),
)

export const anthropicTranscript = provider(
  'anthropic',
  'Anthropic Messages',
  ({ request, answer, parts }) =>
    request.system != null ||
    answer.type === 'message' ||
    objectsOf(request.tools).some((tool) => tool.input_schema) ||
    parts.some(({ type }) => /tool_use$|tool_result$|thinking$/.test(stringOf(type))),
)

export const chatTranscript = provider('openai-chat', 'OpenAI Chat', () => true)

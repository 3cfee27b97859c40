import { isJsonObject, type Json, type JsonObject } from '../../base/content'
import { readContent } from '../messages/content'
import { type Conversation, dropping, type Entry, type Reply, type Result } from '../conversation'
import type { Format } from './format'
import { readUsage } from '../messages/exchange'
import { asList, type MaybeJson, objectOf, objectsOf, stringOf, timeOf } from '../json'
import { callOf, readMessages } from '../messages/messages'
import { pause } from '../../base/pause'

interface Session {
  id: string
  /** In order. A log writes a message again each time it changes. */
  messages: Map<MaybeJson, JsonObject>
  /** The messages that a rewind took out of the context. Their calls were still paid for. */
  rewinds: { after: MaybeJson; to: MaybeJson }[]
  last?: MaybeJson
}

const isHeader = (record: JsonObject) => typeof record.sessionId === 'string' && 'projectHash' in record

function resultOf(call: JsonObject): Result | undefined {
  const [found] = readMessages({ role: 'user', parts: call.result ?? null })
  if (!found) return undefined
  const content = found.role === 'model' ? [] : found.content
  const failed =
    call.status === 'error' || (call.status === 'success' ? false : found.role === 'tool' ? found.failed : undefined)
  return { role: 'tool', id: stringOf(call.id), name: stringOf(call.name), content, failed, at: timeOf(call.timestamp) }
}

function entriesOf(message: JsonObject): Entry[] {
  const at = timeOf(message.timestamp)
  if (message.type === 'user') {
    // Results are read from the call's own record.
    const parts = asList(message.content).filter((part) => !objectOf(part).functionResponse)
    return parts.length > 0
      ? [{ role: 'user', at, content: parts.flatMap((part) => readContent(isJsonObject(part) ? [part] : part)) }]
      : []
  }
  if (message.type !== 'gemini' && message.type !== 'model') return []
  const tokens = objectOf(message.tokens)
  const calls = objectsOf(message.toolCalls)
  const thoughts = objectsOf(message.thoughts).map(
    ({ subject, description }) => `${stringOf(subject)}\n${stringOf(description).trim()}`,
  )
  const [said] = readMessages({ role: 'model', content: message.content ?? message.parts ?? null })
  const reply: Reply = {
    role: 'model',
    at,
    model: stringOf(message.model),
    parts: [
      ...(thoughts.length > 0 ? [{ type: 'reasoning' as const, text: thoughts.join('\n\n') }] : []),
      ...(said?.role === 'model' ? said.parts.filter(({ type }) => type === 'text') : []),
      ...calls.map(({ id, name, args }) => callOf(stringOf(id), stringOf(name), args)),
    ],
    usage: readUsage({
      promptTokenCount: tokens.input ?? null,
      toolUsePromptTokenCount: tokens.tool ?? null,
      cachedContentTokenCount: tokens.cached ?? null,
      candidatesTokenCount: tokens.output ?? null,
      thoughtsTokenCount: tokens.thoughts ?? null,
    }),
  }
  return [reply, ...calls.flatMap((call) => resultOf(call) ?? [])]
}

async function conversationOf({ id, messages, rewinds }: Session): Promise<Conversation> {
  const entries: Entry[] = []
  const places = new Map<MaybeJson, number>()
  const targets = new Map(rewinds.map(({ after, to }) => [after, to]))
  for (const [key, message] of messages) {
    await pause()
    places.set(key, entries.length)
    for (const entry of entriesOf(message)) entries.push(entry)
    const place = targets.has(key) ? places.get(targets.get(key)) : undefined
    if (place !== undefined) entries.push({ role: 'edit', changes: dropping(entries.slice(place)) })
  }
  return { key: id && `gemini-cli ${id}`, entries }
}

function put(session: Session, message: JsonObject): void {
  const key = stringOf(message.id) || session.messages.size
  if (!session.messages.has(key)) session.last = key
  session.messages.set(key, message)
}

function patch({ messages }: Session, change: JsonObject): void {
  const message = messages.get(change.id)
  if (!message) return
  const changed = new Map(objectsOf(change.toolCalls).map((call) => [call.id, call]))
  const toolCalls = objectsOf(message.toolCalls ?? change.toolCalls).map((call) => ({
    ...call,
    ...changed.get(call.id),
  }))
  Object.assign(message, change, { toolCalls })
}

/** A session is one JSON value, or a log of a header, messages and changes to them. */
async function* read(records: AsyncIterable<Json>): AsyncGenerator<Conversation> {
  let session: Session = { id: '', messages: new Map(), rewinds: [] }
  for await (const given of records) {
    const record = objectOf(given)
    if (isHeader(record) && record.sessionId !== session.id) {
      yield await conversationOf(session)
      session = { id: stringOf(record.sessionId), messages: new Map(), rewinds: [] }
    }
    for (const message of objectsOf(record.messages ?? objectOf(record.$set).messages)) put(session, message)
    for (const change of objectsOf(objectOf(record.$patch).updates ?? record.$patch)) patch(session, change)
    if (record.$rewindTo) session.rewinds.push({ after: session.last, to: record.$rewindTo })
    else if (record.type) put(session, record)
  }
  yield await conversationOf(session)
}

export const geminiCli: Format = {
  id: 'gemini-cli',
  label: 'Gemini CLI',
  detect: (record) =>
    isHeader(record) || [record, ...objectsOf(record.messages).slice(0, 9)].some(({ type }) => type === 'gemini'),
  read,
}

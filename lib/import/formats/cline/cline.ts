import { plural } from '../../../base/format'
import { isJsonObject, type Json, type JsonObject, textOf } from '../../../base/content'
import type { Usage } from '../../../trace/reply'
import { addUsage } from '../../../trace/usage-of'
import { callsOf, type Conversation, dropping, type Entry, type Reply } from '../../conversation'
import type { Format } from '../format'
import { digestOf } from '../../identity'
import { asList, numberOf, objectOf, objectsOf, stringOf, timeOf, written } from '../../json'
import { readMessages } from '../../messages/messages'
import { pause } from '../../../base/pause'
import { NoTraceError } from '../../unreadable-error'
import { idsAsTranscript } from '../read-transcript'
import { billingOfMessage, billingOfRow, hasMixedCache, modelOf, requestsOf, sideCallsOf } from './billing'
import { callsInText, takeResults } from './tool-text'

const ALONE = 'Import the task’s folder, whose ui_messages.json has the usage of each call.'

const isRow = ({ ts, type }: JsonObject) => typeof ts === 'number' && (type === 'say' || type === 'ask')
const isSession = ({ sessionId, agent, messages }: JsonObject) =>
  Boolean(sessionId) && /^(lead|subagent|teammate)$/.test(stringOf(agent)) && Array.isArray(messages)
const hasEnvironment = ({ content }: JsonObject) =>
  objectsOf(content).some(({ text }) => stringOf(text).startsWith('<environment_details>'))

/** These tools are how the model hands the turn back. */
const answers = (reply?: Reply) =>
  reply && callsOf(reply).some(({ name }) => /^(attempt_completion|plan_mode_respon)/.test(name))

function replyOf(message: JsonObject, place: number): Reply {
  const [said] = readMessages({ ...message, role: 'assistant' })
  const reply: Reply = {
    role: 'model',
    parts: said?.role === 'model' ? said.parts : [],
    model: modelOf(message),
    at: timeOf(message.ts),
  }
  if (callsOf(reply).length === 0) reply.parts.push(...callsInText(textOf(reply.parts), String(place)))
  return reply
}

function userEntries(message: JsonObject, asked: Reply | undefined): Entry[] {
  const at = timeOf(message.ts)
  // A file that the person attached is sent as text.
  const blocks = asList(message.content).map(
    (block) => (objectOf(block).type === 'file' && objectOf(block).content) || block,
  )
  const messages = readMessages({ role: 'user', content: blocks })
  const native = messages.filter((each) => each.role === 'tool')
  const content = messages.flatMap((each) => (each.role === 'user' ? each.content : []))
  const open = (asked ? callsOf(asked) : []).filter(({ id }) => !native.some((result) => result.id === id))
  const entries: Entry[] = [...native, ...takeResults(content, open)].map((result) => ({ ...result, at }))
  const injected =
    (entries.length > 0 || hasEnvironment(message)) && !/<(task|feedback|user_message)>/.test(textOf(content))
  if (answers(asked)) entries.push({ role: 'stop', reason: 'answered', at })
  return content.length > 0
    ? [...entries, { role: 'user', content, injected: injected && !answers(asked), at }]
    : entries
}

async function taskOf(history: JsonObject[], rows: JsonObject[]): Promise<Conversation> {
  const requests = requestsOf(history, rows)
  const entries: Entry[] = []
  const places: number[] = []
  let last: Reply | undefined
  let before = objectOf(null)
  let droppedTo = 0

  for (const [place, message] of history.entries()) {
    await pause()
    places.push(entries.length)
    const row = requests.get(message)
    // Cline makes room by dropping a range of messages, and Roo Code by putting a summary in place of all.
    const [from = 0, to = 0] = asList(row?.conversationHistoryDeletedRange).map((index) => numberOf(index) ?? 0)
    if (to > droppedTo) entries.push({ role: 'edit', changes: dropping(entries.slice(places[from], places[to + 1])) })
    droppedTo = to
    if (message.isSummary)
      entries.push(
        { role: 'edit', changes: 'drop all' },
        ...readMessages({ role: 'user', content: message.content ?? null }).map((said) => ({
          ...said,
          injected: true,
        })),
      )
    else if (message.role === 'user')
      entries.push(...userEntries(message, history[place - 1]?.role === 'assistant' ? last : undefined))
    else if (message.role === 'assistant') {
      last = Object.assign(replyOf(message, place), row ? billingOfRow(row) : billingOfMessage(message, before))
      entries.push(last)
      before = message
    }
  }
  if (history.at(-1)?.role === 'assistant' && answers(last))
    entries.push({ role: 'stop', reason: 'answered', at: last?.at })

  const side = sideCallsOf(rows, new Set(requests.values()))
  const [first = {}] = history
  const notes = [
    rows.length === 0 &&
      history.some(hasMixedCache) &&
      `The history counts cache reads and writes together, so they are told apart by estimate. ${ALONE}`,
    rows.length === 0 && !history.some(({ metrics }) => metrics) && `The history has no usage. ${ALONE}`,
    side.length > 0 &&
      `The task also paid for calls that its history does not hold, such as sub-agents’ and those that a checkpoint undid. They are shown as ${plural(side.length, 'call')} at the end.`,
  ].filter((note) => note !== false)
  // A task's id is only its folder's name. Its first message stands in where that has the time of day.
  const isDated = hasEnvironment(first) && (first.ts !== undefined || /\d:\d\d/.test(written(first.content)))
  return {
    key: isDated ? `cline ${digestOf(written(first.content) + written(first.ts))}` : undefined,
    formerIds: idsAsTranscript(history),
    entries: [...entries, ...side],
    notes,
  }
}

/** A session of Cline's SDK may give a turn's usage on its last reply alone, and then it is shared out. */
async function sessionOf({ sessionId, messages, system_prompt: system }: JsonObject): Promise<Conversation> {
  const { entries, formerIds } = await taskOf(objectsOf(messages), [])
  const replies = entries.filter((entry) => entry.role === 'model')
  const usage = replies.reduce<Usage | null>((sum, reply) => addUsage(sum, reply.usage ?? null), null)
  const isShared = usage && replies.some((reply) => !reply.usage && callsOf(reply).length > 0)
  const costUsd = replies.reduce((sum, reply) => sum + (reply.chargedUsd ?? reply.costUsd ?? 0), 0)
  if (isShared) for (const reply of replies) Object.assign(reply, { usage: null, costUsd: null, chargedUsd: null })
  return {
    key: `cline ${written(sessionId)}`,
    formerIds,
    entries: [{ role: 'setup', system: stringOf(system) || undefined }, ...entries],
    ...(isShared && { total: { usage, costUsd } }),
  }
}

/** A task is `api_conversation_history.json`, which `ui_messages.json` may follow in the same text. */
async function* read(records: AsyncIterable<Json>): AsyncGenerator<Conversation> {
  const history: JsonObject[] = []
  const rows: JsonObject[] = []
  for await (const record of records) {
    if (!isJsonObject(record)) continue
    if (isSession(record)) yield await sessionOf(record)
    else (isRow(record) ? rows : history).push(record)
  }
  if (history.length > 0) yield await taskOf(history, rows)
  else if (rows.length > 0)
    throw new NoTraceError(
      'it is what Cline showed on screen, without the calls that the model made. Import the task’s folder, with its api_conversation_history.json.',
    )
}

export const cline: Format = {
  id: 'cline',
  label: 'Cline',
  detect: (record) =>
    isSession(record) ||
    isRow(record) ||
    (record.role === 'user' ? hasEnvironment(record) : record.role === 'assistant' && modelOf(record) !== ''),
  read,
}

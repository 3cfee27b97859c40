import { sumOf } from '../../../base/sum'
import { plural } from '../../../base/format'
import { isJsonObject, type Json, type JsonObject, textContent } from '../../../base/content'
import type { SessionLinks } from '../../../trace/files/session-file'
import { type Conversation, dropping, type Entry } from '../../conversation'
import type { Format } from '../format'
import { type MaybeJson, numberOf, objectOf, objectsOf, stringOf, timeOf } from '../../json'
import { pause } from '../../../base/pause'
import { idsAsTranscript } from '../read-transcript'
import { assistantEntries, fileContent } from './steps'
import { memoize } from '../../../base/memoize'
import { agentLabels } from '../agent-labels'

/** What OpenCode sends in place of a result that it pruned. */
const CLEARED = textContent('[Old tool result content cleared]')

const isMessage = ({ info, parts }: JsonObject) =>
  Array.isArray(parts) && 'role' in objectOf(info) && 'id' in objectOf(info)
const isExport = ({ messages }: JsonObject) => Array.isArray(messages) && isMessage(objectOf(messages[0]))
/** A line that `opencode run --format json` prints. */
const isEvent = ({ sessionID, part }: JsonObject) => Boolean(sessionID && objectOf(part).messageID)

function userEntry(info: JsonObject, parts: JsonObject[]): Entry {
  const content = parts.flatMap((part) =>
    part.type === 'file'
      ? fileContent(part)
      : part.type === 'text' && !part.ignored
        ? textContent(stringOf(part.text))
        : [],
  )
  const injected = parts.every(({ type, synthetic }) => synthetic || type === 'compaction')
  return { role: 'user', content, injected, at: timeOf(objectOf(info.time).created) }
}

/** A sub-agent is a session of its own, which the call of `task` names. */
function linksOf(id: string, { parentID, tokens, cost }: JsonObject, messages: JsonObject[]): SessionLinks {
  const spawns = messages
    .flatMap(({ parts }) => objectsOf(parts))
    .flatMap(({ tool, callID, state }): SessionLinks['spawns'] => {
      const child = stringOf(objectOf(objectOf(state).metadata).sessionId)
      return tool === 'task' && child ? [[child, stringOf(callID)]] : []
    })
  const { input, output, reasoning, cache } = objectOf(tokens)
  const sum = (...counts: MaybeJson[]) => sumOf(counts, (count) => numberOf(count) ?? 0)
  const total = {
    input: sum(input, ...Object.values(objectOf(cache))),
    output: sum(output, reasoning),
    costUsd: numberOf(cost),
  }
  return { id, parent: stringOf(parentID) || undefined, spawns, ...(total.input > 0 && { total }) }
}

async function conversationOf(session: JsonObject, messages: JsonObject[]): Promise<Conversation> {
  const entries: Entry[] = []
  const places = new Map<MaybeJson, number>()
  const cleared = new Map<Entry, number>()
  const createdAt = timeOf(objectOf(session.time).created) ?? 0
  /** The entries before this place were dropped by a compaction. */
  let oldest = 0
  let tail: MaybeJson

  for (const message of messages) {
    await pause()
    const info = objectOf(message.info)
    const parts = objectsOf(message.parts)
    const at = timeOf(objectOf(info.time).created)
    const due = [...cleared].filter(([, time]) => at && time <= at).map(([entry]) => entry)
    for (const entry of due) cleared.delete(entry)
    if (due.length > 0) entries.push({ role: 'edit', changes: new Map(due.map((entry) => [entry, CLEARED])), at })

    places.set(info.id, entries.length)
    if (info.role === 'user') {
      tail = parts.find(({ type }) => type === 'compaction')?.tail_start_id
      entries.push(userEntry(info, parts))
      continue
    }
    for (const entry of assistantEntries(info, parts, stringOf(session.version), cleared)) {
      // A fork copies its parent's messages with their times.
      if (entry.role === 'model' && at && at < createdAt) entry.inherited = true
      entries.push(entry)
    }
    if (info.summary !== true || info.error) continue
    const kept = places.get(tail) ?? places.get(info.id) ?? 0
    entries.push({ role: 'edit', changes: dropping(entries.slice(oldest, kept)) })
    oldest = kept
  }
  const id = stringOf(session.id ?? objectOf(messages[0]?.info).sessionID)
  const formerIds = idsAsTranscript(messages.map(({ parts = null }) => ({ role: 'user', content: parts })))
  const labels = agentLabels({ project: session.directory, version: session.version })
  return {
    key: id && `opencode ${id}`,
    labels,
    formerIds,
    entries,
    session: id ? linksOf(id, session, messages) : undefined,
  }
}

/** An export holds a session. The server's lists of messages and a run's events are gathered into their sessions. */
async function* read(records: AsyncIterable<Json>, notes: string[]): AsyncGenerator<Conversation> {
  const sessions = new Map<MaybeJson, Map<MaybeJson, JsonObject>>()
  const messagesOf = memoize((_id: MaybeJson) => new Map<MaybeJson, JsonObject>(), sessions)
  let skipped = 0
  for await (const record of records) {
    if (!isJsonObject(record)) continue
    if (isExport(record)) yield await conversationOf(objectOf(record.info), objectsOf(record.messages))
    else if (isMessage(record)) messagesOf(objectOf(record.info).sessionID).set(objectOf(record.info).id, record)
    else if (isEvent(record)) {
      const { sessionID = null, timestamp = null } = record
      const messages = messagesOf(sessionID)
      const part = objectOf(record.part)
      const { info, parts } = messages.get(part.messageID) ?? {}
      const time = { created: objectOf(objectOf(info).time).created ?? timestamp, completed: timestamp }
      messages.set(part.messageID, { info: { sessionID, time }, parts: [...objectsOf(parts), part] })
    } else skipped++
  }
  for (const messages of sessions.values()) yield await conversationOf({}, [...messages.values()])
  if (skipped > 0) notes.push(`Left unread: ${plural(skipped, 'record')} with no messages.`)
}

export const opencode: Format = {
  id: 'opencode',
  label: 'OpenCode',
  detect: (record) => isExport(record) || isMessage(record) || isEvent(record),
  read,
}

import { type Content, isJsonObject, type Json, type JsonObject, textOf } from '../../trace/content'
import {
  type Agent,
  callsOf,
  type Conversation,
  type Entry,
  type Format,
  type Reply,
  type TraceCall,
} from '../conversation'
import { readResponse } from '../exchange'
import { fieldOf, objectOf, parsed, stringOf, timeOf } from '../json'
import { readMessages } from '../messages'

interface Session {
  key: string
  entries: Entry[]
  /** One API message is written as one line for each of its parts. */
  replies: Map<string, Reply>
  /** The calls that may start a sub-agent, by id and by prompt. */
  calls: Map<string, TraceCall[]>
  agents: Map<string, Agent>
}

/** What a later line inherits from the line that it names as its parent. */
interface Line {
  session: Session
  agent?: Agent
  at: number | null
  /** How many entries the session had after it. */
  count: number
  /** A person's message already follows it. */
  followed?: boolean
}

const INJECTED = /^<(?:system-reminder|local-command-\w+|bash-std\w+)>/
const sessionIdOf = (line: JsonObject) => stringOf(fieldOf(line, 'sessionId'))

function agentOf(line: JsonObject, session: Session, parent: Line | undefined): Agent | undefined {
  const callId = stringOf(line.parent_tool_use_id)
  if (!line.isSidechain && !callId) return undefined
  const name = callId || stringOf(line.agentId)
  const known = parent?.agent ?? session.agents.get(name)
  if (known) return known
  const [first] = readMessages(line.message)
  const prompt = first?.role === 'user' ? textOf(first.content) : ''
  const agent = { call: session.calls.get(callId || prompt)?.shift() }
  if (name) session.agents.set(name, agent)
  return agent
}

function addReply(line: JsonObject, { session, agent, at }: Line, startedAt: number | null): void {
  const { reply: piece } = readResponse(line.message)
  if (piece.model === '<synthetic>') {
    if (line.isApiErrorMessage)
      session.entries.push({ role: 'stop', agent, at, reason: 'model-error', message: textOf(piece.parts) })
    return
  }
  for (const call of callsOf(piece)) {
    call.at = at
    const prompt = call.rawArgs.includes('"prompt"') ? stringOf(objectOf(parsed(call.rawArgs)).prompt) : ''
    if (prompt)
      for (const key of [call.id, prompt]) session.calls.set(key, [...(session.calls.get(key) ?? []).slice(-20), call])
  }
  const reply = session.replies.get(piece.id ?? '')
  if (!reply) {
    session.entries.push(Object.assign(piece, { agent, at, startedAt }))
    if (piece.id) session.replies.set(piece.id, piece)
    return
  }
  // Earlier lines count only the output written so far.
  Object.assign(reply, { at, usage: piece.usage ?? reply.usage, finish: piece.finish ?? reply.finish })
  for (const part of piece.parts) reply.parts.push(part)
}

/** A second message after one line means that the person went back, and what followed that line left the context. */
function rewind({ session, agent, at }: Line, parent: Line): void {
  if (parent.followed) {
    const undone = session.entries.slice(parent.count).filter((entry) => entry.agent === agent)
    session.entries.push({
      role: 'edit',
      agent,
      at,
      changes: new Map<Entry, Content | null>(undone.map((entry) => [entry, null])),
    })
    parent.count = session.entries.length
  }
  parent.followed = true
}

function addUser(line: JsonObject, own: Line, parent: Line | undefined): void {
  const { session, agent, at } = own
  for (const message of readMessages(line.message)) {
    const text = message.role === 'user' ? textOf(message.content) : ''
    if (message.role === 'user') {
      const isInterrupt = text.startsWith('[Request interrupted by user')
      message.injected = Boolean(line.isMeta ?? line.isCompactSummary) || isInterrupt || INJECTED.test(text)
      if (isInterrupt) session.entries.push({ role: 'stop', agent, at, reason: 'cancelled' })
      if (!message.injected && parent) rewind(own, parent)
    } else if (message.role === 'tool') message.failed ??= false
    session.entries.push(Object.assign(message, { agent, at }))
  }
}

/** A sub-agent's own file has no main thread, so the sub-agent takes that place. */
function conversationOf({ key, entries }: Session): Conversation {
  const lead = entries.every(({ agent }) => agent) ? entries[0]?.agent : undefined
  for (const entry of entries) if (entry.agent === lead) entry.agent = undefined
  return { key, entries, notes: lead ? ['This is a sub-agent. The session that started it is in another file.'] : [] }
}

async function* read(records: AsyncIterable<Json>): AsyncGenerator<Conversation> {
  const sessions = new Map<string, Session>()
  const lines = new Map<string, Line>()
  for await (const line of records) {
    if (!isJsonObject(line)) continue
    const [uuid, sessionId] = [stringOf(line.uuid), sessionIdOf(line)]
    // A resumed session copies earlier lines, and goes on from them under a new id.
    if (lines.has(uuid) || (!uuid && !line.message)) continue
    const parent = lines.get(stringOf(line.parentUuid ?? line.logicalParentUuid))
    const session: Session = parent?.session ??
      sessions.get(sessionId) ?? {
        key: `claude-code ${sessionId} ${uuid} ${stringOf(line.agentId)}`,
        entries: [],
        replies: new Map(),
        calls: new Map(),
        agents: new Map(),
      }
    sessions.set(sessionId, session)
    const own = { session, agent: agentOf(line, session, parent), at: timeOf(line.timestamp), count: 0 }
    if (line.type === 'assistant') addReply(line, own, parent?.at ?? null)
    else if (line.type === 'user') addUser(line, own, parent)
    else if (line.subtype === 'compact_boundary')
      session.entries.push({ role: 'edit', agent: own.agent, at: own.at, changes: 'drop all' })
    own.count = session.entries.length
    if (uuid) lines.set(uuid, own)
  }
  for (const session of new Set(sessions.values())) yield conversationOf(session)
}

export const claudeCode: Format = {
  id: 'claude-code',
  label: 'Claude Code',
  detect: (line) =>
    (line.type === 'user' || line.type === 'assistant') &&
    isJsonObject(line.message) &&
    Boolean(sessionIdOf(line) || line.uuid),
  read,
}

import { isJsonObject, type Json, type JsonObject, textOf } from '../../base/content'
import type { Agent, Conversation } from '../conversation'
import type { Format } from './format'
import { fieldOf, objectOf, stringOf, timeOf } from '../json'
import { readMessages } from '../messages/messages'
import { isAgentMeta } from '../sessions/agent-meta'
import { addAttachment, addCompaction, addRequestRow, addUser } from './claude-code/context'
import { type SessionLog, newLog, type Row } from './claude-code/log'
import { addModelCall, addReply, markInherited } from './claude-code/replies'
import { addTotal } from './claude-code/totals'
import { agentLabels } from './agent-labels'

/** The logs in a file, which may be several files end to end. */
interface Logs {
  /** Each with the last session id that its rows gave. */
  all: Map<SessionLog, string>
  sessions: Map<string, SessionLog>
  /** The rows of all sessions, since a resumed one goes on from an earlier one's under a new id. */
  rows: Map<string, Row>
  /** By agent id: the sub-agents' own files, and the copies that a parent's progress rows hold. */
  sides: Map<string, SessionLog>
  copies: Map<string, SessionLog>
  last?: SessionLog
}

/** These agents are the session's own model, asked one more thing with the context that it has. */
const CONTINUING = /^a(?:compact|side_question|prompt_suggestion)-/

const sessionIdOf = (line: JsonObject) => stringOf(fieldOf(line, 'sessionId'))

function sideLog(logs: Map<string, SessionLog>, line: JsonObject, agentId: string): SessionLog {
  // All the calls made beside a session share one file and one agent id.
  const isNewCall = Boolean(objectOf(line.attachment).sent) && agentId === 'model-calls'
  const known = isNewCall ? undefined : logs.get(agentId)
  if (known) return known
  const log = newLog(agentId === 'model-calls' ? stringOf(line.uuid) : agentId, sessionIdOf(line))
  log.continues = CONTINUING.test(agentId) || line.type === 'fork-context-ref'
  if (agentId.startsWith('acompact-')) log.links.compacts = true
  logs.set(agentId, log)
  return log
}

function logOf({ sessions, rows, sides }: Logs, line: JsonObject): SessionLog {
  const agentId = stringOf(line.agentId)
  const sessionId = sessionIdOf(line)
  if (agentId && (line.isSidechain || !line.uuid)) return sideLog(sides, line, agentId)
  const parent = rows.get(stringOf(line.parentUuid ?? line.logicalParentUuid))
  const log = parent?.log ?? sessions.get(sessionId) ?? newLog(sessionId, undefined, rows)
  sessions.set(sessionId, log)
  return log
}

/** The sub-agent of a row that stands among the main thread's, as in early versions and in streams. */
function agentOf(line: JsonObject, log: SessionLog, parent: Row | undefined): Agent | undefined {
  const callId = stringOf(line.parent_tool_use_id)
  if (log.links.parent !== undefined || (!line.isSidechain && !callId)) return undefined
  const known = parent?.agent ?? log.agents.get(callId)
  if (known) return known
  const [first] = readMessages(line.message)
  const agent = { call: log.calls.get(callId || (first?.role === 'user' ? textOf(first.content) : ''))?.shift() }
  if (callId) log.agents.set(callId, agent)
  return agent
}

function addRow(line: JsonObject, log: SessionLog): void {
  const parent = log.rows.get(stringOf(line.parentUuid ?? line.logicalParentUuid))
  const row: Row = { log, parent, agent: agentOf(line, log, parent), at: timeOf(line.timestamp), entries: [], count: 0 }
  const attachment = objectOf(line.attachment)
  if (line.type === 'assistant') addReply(line, row)
  else if (line.type === 'user') addUser(line, row)
  else if (attachment.type === 'model_call') addModelCall(attachment, row)
  else if (line.type === 'attachment') addAttachment(line, row)
  else if (line.subtype === 'compact_boundary') addCompaction(line, row)
  else if (line.type === 'api-request' || line.type === 'api-request-shape') addRequestRow(line, log)
  else if (line.type === 'cost-state' || line.type === 'result') addTotal(line, log)
  row.count = log.entries.length
  if (line.uuid) log.rows.set(stringOf(line.uuid), row)
}

/** A progress row repeats one row of a sub-agent. Its own file has more of them, and takes this copy's place. */
function addProgress({ all, copies }: Logs, line: JsonObject, parent: SessionLog): void {
  const { agentId, message, prompt } = objectOf(line.data)
  const id = stringOf(agentId ?? line.parentToolUseID)
  const call = stringOf(line.parentToolUseID)
  const log = sideLog(copies, line, id)
  if (!log.key) {
    log.key = `claude-code progress ${sessionIdOf(line)} ${id}`
    log.links.copy = true
    parent.links.spawns.push([id, call])
    if (prompt && objectOf(message).type !== 'user') addRow({ type: 'user', message: prompt }, log)
  }
  all.set(log, sessionIdOf(line))
  const { timestamp = null, forkedFrom = null } = line
  const copied = { timestamp, forkedFrom, sessionId: sessionIdOf(line), ...objectOf(message) }
  if (!log.rows.has(stringOf(objectOf(message).uuid))) addRow(copied, log)
}

function addLine(logs: Logs, line: JsonObject): void {
  if (isAgentMeta(line)) {
    // It does not name its agent, so it is taken to follow that agent's file.
    const links = logs.last?.links
    if (links?.parent !== undefined && line.toolUseId) links.spawns.push([links.id, stringOf(line.toolUseId)])
    return
  }
  const log = logOf(logs, line)
  const uuid = stringOf(line.uuid)
  const sessionId = sessionIdOf(line)
  logs.last = log
  if (log.rows.has(uuid)) return
  if (uuid || line.message) {
    log.key ??= `claude-code ${sessionId} ${uuid} ${stringOf(line.agentId)}`
    logs.all.set(log, sessionId)
    if (line.cwd)
      log.labels ??= agentLabels({
        project: line.cwd,
        version: line.version ?? line.claude_code_version,
        branch: line.gitBranch,
      })
    // A stream holds its sub-agents, so no file is joined to it.
    if (log.links.parent === undefined) log.links.id = line.session_id && !line.sessionId ? log.key : sessionId
  }
  addRow(line, log)
  if (objectOf(line.data).type === 'agent_progress') addProgress(logs, line, log)
}

/** Where an early version's sub-agent is all that a file holds, it takes the main thread's place. */
function conversationOf({ key, entries, links, total, labels }: SessionLog): Conversation {
  const lead = entries.every(({ agent }) => agent) ? entries[0]?.agent : undefined
  for (const entry of entries) if (entry.agent === lead) entry.agent = undefined
  const notes = lead ? ['This is a sub-agent. The session that started it is in another file.'] : []
  return { key, entries, notes, total, labels, session: links.id ? links : undefined }
}

async function* read(records: AsyncIterable<Json>): AsyncGenerator<Conversation> {
  const logs: Logs = { all: new Map(), sessions: new Map(), rows: new Map(), sides: new Map(), copies: new Map() }
  for await (const line of records) if (isJsonObject(line)) addLine(logs, line)
  for (const [log, lastId] of logs.all) {
    const { links } = log
    // Progress rows that a resumed session copied name the earlier session.
    const sessionId = (links.copy && logs.all.get(logs.sessions.get(lastId) ?? log)) || lastId
    if (links.parent !== undefined) links.parent = sessionId
    markInherited(log, sessionId)
    yield conversationOf(log)
  }
}

export const claudeCode: Format = {
  id: 'claude-code',
  label: 'Claude Code',
  detect: (line) =>
    (((line.type === 'user' || line.type === 'assistant') && isJsonObject(line.message)) ||
      objectOf(line.attachment).type === 'model_call') &&
    Boolean(sessionIdOf(line) || line.uuid),
  read,
}

import { type Content, type JsonObject, textOf } from '../../../base/content'
import { readContent } from '../../messages/content'
import { callsOf, dropping, type Result, type SetupChange, type TextMessage, type TraceCall } from '../../conversation'
import { asList, type MaybeJson, numberOf, objectOf, objectsOf, stringOf, timeOf } from '../../json'
import { readMessages, systemTextOf } from '../../messages/messages'
import { addTo, type SessionLog, type Row } from './log'

const INJECTED = /^<(?:system-reminder|local-command-\w+|bash-std\w+)>/
const AGENT_ID = /^\s*agentId: ([\w-]+)/m

/** The attachments that are sent to the model, for versions that do not record the text as `rendered`. */
const SENT_FIELDS = new Map([
  ['file', 'content'],
  ['directory', 'content'],
  ['nested_memory', 'content'],
  ['skill_listing', 'content'],
  ['hook_additional_context', 'content'],
  ['edited_text_file', 'snippet'],
  ['queued_command', 'prompt'],
  ['deferred_tools_delta', 'addedLines'],
  ['agent_listing_delta', 'addedLines'],
  ['mcp_instructions_delta', 'addedBlocks'],
])

/** A second message after one row means that the person went back, and what followed that row left the context. */
function rewind({ log, agent, at }: Row, parent: Row): void {
  if (parent.followed) {
    const undone = log.entries.slice(parent.count).filter((entry) => entry.agent === agent)
    log.entries.push({ role: 'edit', agent, at, changes: dropping(undone) })
    parent.count = log.entries.length
  }
  parent.followed = true
}

/** A sub-agent has one turn, so only its first message opens one. */
function placeSaid(line: JsonObject, row: Row, said: TextMessage): void {
  const { log, parent, agent, at } = row
  const text = textOf(said.content)
  const isInterrupt = text.startsWith('[Request interrupted by user')
  if (isInterrupt) log.entries.push({ role: 'stop', agent, at, reason: 'cancelled' })
  said.injected = Boolean(line.isMeta ?? line.isCompactSummary) || isInterrupt || INJECTED.test(text)
  if (log.links.parent !== undefined) said.injected ||= log.opened
  else if (!said.injected && parent) rewind(row, parent)
  // A command that the program answers itself, such as /compact, is no turn of the model's.
  for (const entry of text.startsWith('<local-command-stdout>') ? (parent?.entries ?? []) : [])
    if (entry.role === 'user' && textOf(entry.content).startsWith('<command-')) entry.injected = true
  said.continues = log.continues
  log.opened ||= !said.injected
}

/** A sub-agent's own file has no `toolUseResult`, but the result's text names the agent too. */
function noteSpawn(line: JsonObject, { calls, links }: SessionLog, { id, name, content = [] }: Result): void {
  const isSpawn = /^(?:Agent|Task)$/.test(calls.get(id)?.[0]?.name ?? name) && !line.session_id
  const agentId = stringOf(objectOf(line.toolUseResult).agentId) || (isSpawn && AGENT_ID.exec(textOf(content))?.[1])
  if (agentId) links.spawns.push([agentId, id])
}

/** `WebSearch` has the provider search in a request of its own, which has no row. Its fee goes to the reply that asked. */
function noteSearch(line: JsonObject, { entries }: SessionLog, { id, content: [first] = [] }: Result): void {
  if (first?.type !== 'text' || !first.text.startsWith('Web search results for query')) return
  const isSearch = (call: TraceCall) => call.id === id && call.name === 'WebSearch'
  const reply = entries.findLast((entry) => entry.role === 'model' && callsOf(entry).some(isSearch))
  const searches = numberOf(objectOf(line.toolUseResult).searchCount) ?? 1
  if (reply?.role === 'model') reply.searches = (reply.searches ?? 0) + searches
}

export function addUser(line: JsonObject, row: Row): void {
  for (const message of readMessages(line.message)) {
    if (message.role === 'user') placeSaid(line, row, message)
    else if (message.role === 'tool') {
      message.failed ??= false
      noteSpawn(line, row.log, message)
      noteSearch(line, row.log, message)
    }
    addTo(row, message)
  }
}

/** A deferred tool is not in the context until the model asks for it. */
function setupOf(system: MaybeJson[], tools: MaybeJson): SetupChange {
  const listed = objectsOf(tools).map((tool) => objectOf(tool.schema ?? tool))
  return {
    role: 'setup',
    system: system.flatMap((part) => systemTextOf(part) || []).join('\n\n'),
    tools: tools ? listed.filter((tool) => !tool.defer_loading) : undefined,
  }
}

/** Reads the rows that record a request's system prompt and catalog. */
export function addRequestRow(line: JsonObject, log: SessionLog): void {
  const hash = stringOf(line.shapeHash)
  const { system, tools } = objectOf(line.shape)
  if (line.shape) log.shapes.set(hash, (log.shape = log.shapes.get(hash || '-') ?? setupOf(asList(system), tools)))
  else log.requests.set(stringOf(line.id), { shape: log.shapes.get(hash), at: timeOf(line.timestamp) })
}

/** The tools follow in a second snapshot, once the first call has been made with them. */
function addSnapshot({ cliPrefix, systemPrompt, tools }: JsonObject, log: SessionLog): void {
  const snapshot = setupOf([cliPrefix, ...asList(systemPrompt)], tools)
  if (log.snapshot && !log.snapshot.tools && tools) Object.assign(log.snapshot, snapshot)
  else log.snapshot = snapshot
}

function sentContentOf(attachment: JsonObject, rendered: MaybeJson): Content {
  const value = rendered ?? attachment[SENT_FIELDS.get(stringOf(attachment.type)) ?? '']
  return asList(value).flatMap((piece) => {
    const { file, content } = objectOf(piece)
    return readContent(file ? objectOf(file).content : (content ?? (typeof piece === 'string' ? piece : [piece])))
  })
}

export function addAttachment(line: JsonObject, row: Row): void {
  const { log } = row
  const attachment = objectOf(line.attachment)
  if (attachment.type === 'prompt_snapshot') return addSnapshot(attachment, log)
  const content = sentContentOf(attachment, line.rendered ?? attachment.rendered)
  // Before the first message, a system note would be taken for the system prompt.
  const role = line.renderedRole === 'system' && log.opened ? 'system' : 'user'
  if (content.length > 0) addTo(row, { role, content, injected: true, continues: log.continues })
}

/** The rows that a compaction keeps are listed, or in earlier versions given by the first and the last of them. */
function preservedBy({ preservedMessages, preservedSegment }: JsonObject, { rows }: SessionLog): Row[] {
  if (preservedMessages) return asList(objectOf(preservedMessages).uuids).flatMap((id) => rows.get(stringOf(id)) ?? [])
  const [head, tail] = ['headUuid', 'tailUuid'].map((key) => rows.get(stringOf(objectOf(preservedSegment)[key])))
  const kept: Row[] = []
  for (let row = tail; row; row = row.parent) {
    kept.push(row)
    if (row === head) return kept
  }
  return []
}

export function addCompaction(line: JsonObject, { log, agent, at }: Row): void {
  const kept = new Set(preservedBy(objectOf(line.compactMetadata), log).flatMap(({ entries }) => entries))
  const changes = kept.size > 0 ? dropping(log.entries.filter((entry) => !kept.has(entry))) : 'drop all'
  log.entries.push({ role: 'edit', agent, at, changes })
  const last = log.entries.findLast((entry) => entry.role === 'model')
  if (last && !line.session_id) log.compacted.push(last)
}

import { type JsonObject, textOf } from '../../../base/content'
import { callsOf, type Reply, sideCall } from '../../conversation'
import { isRandomId } from '../../identity'
import { readResponse, readUsage } from '../../messages/exchange'
import { fieldOf, numberOf, objectOf, objectsOf, parsed, stringOf } from '../../json'
import { addTo, type SessionLog, type Row } from './log'

/** The calls with one prompt that are remembered. */
const MOST_ALIKE = 20

const tierOf = ({ speed, service_tier: tier }: JsonObject) => (speed === 'fast' ? speed : stringOf(tier) || undefined)

function notePrompts({ log, at }: Row, reply: Reply): void {
  for (const call of callsOf(reply)) {
    call.at = at
    const prompt = call.rawArgs.includes('"prompt"') ? stringOf(objectOf(parsed(call.rawArgs)).prompt) : ''
    if (!prompt) continue
    for (const key of [call.id, prompt]) log.calls.set(key, [...(log.calls.get(key) ?? []).slice(-MOST_ALIKE), call])
  }
}

/** A message's usage adds up only its own model's iterations. An advisor's, or a summary's, are billed beside it. */
function addIterations({ log, at }: Row, reply: Reply, usage: JsonObject): void {
  for (const [index, iteration] of objectsOf(usage.iterations).entries()) {
    const type = stringOf(iteration.type)
    const model = stringOf(iteration.model) || reply.model
    const isOwn = type === 'fallback_message' || ((type || 'message') === 'message' && model === reply.model)
    const id = `${reply.id ?? log.replies.size}.${index}`
    if (isOwn || !numberOf(iteration.output_tokens) || log.iterations.has(id)) continue
    log.iterations.add(id)
    const [opening, call] = sideCall({ id: reply.id && id, model, at, usage: readUsage(iteration) })
    log.entries.push(opening, call)
    log.origins.set(call, log.origins.get(reply) ?? '')
  }
}

function startReply(line: JsonObject, row: Row, reply: Reply): void {
  const { log } = row
  const request = log.requests.get(stringOf(line.requestRef))
  const setup = request?.shape ?? log.shape ?? log.snapshot
  if (setup && setup !== log.sent && !row.agent) log.entries.push((log.sent = setup))
  reply.startedAt = request?.at ?? row.parent?.at ?? null
  // A sub-agent that is a fork begins with the parent's reply that started it.
  if (log.continues && log.entries.length === 0) reply.copied = true
  addTo(row, reply)
  if (reply.id) log.replies.set(reply.id, reply)
  const origin = objectOf(line.forkedFrom).sessionId ?? line.requestSessionId ?? fieldOf(line, 'sessionId')
  log.origins.set(reply, stringOf(origin))
  // A model call after the session's total makes that total out of date.
  delete log.links.total
}

/** Earlier rows count only the output written so far, and a hosted tool's result has a row of its own. */
function extendReply(row: Row, reply: Reply, piece: Reply, message: JsonObject): void {
  Object.assign(reply, { at: row.at, usage: piece.usage ?? reply.usage, finish: piece.finish ?? reply.finish })
  for (const part of piece.parts) reply.parts.push(part)
  for (const { tool_use_id: id, content = null } of objectsOf(message.content)) {
    const call = id && reply.parts.findLast((part) => part.type === 'hosted' && part.id === id)
    if (call) Object.assign(call, { result: content, isError: stringOf(objectOf(content).type).endsWith('_error') })
  }
  row.entries.push(reply)
}

/** Local servers give every reply one id. After a result or a message, such an id with another input begins a new reply. */
function replyContinuedBy(piece: Reply, { log }: Row): Reply | undefined {
  const reply = log.replies.get(piece.id ?? '')
  if (!reply || isRandomId(piece.id) || log.entries.at(-1) === reply) return reply
  const isSameCall = reply.usage?.inputTokens === piece.usage?.inputTokens && reply.finish !== 'end_turn'
  return isSameCall ? reply : undefined
}

export function addReply(line: JsonObject, row: Row): void {
  const message = objectOf(line.message)
  const { reply: piece } = readResponse(line.message)
  if (piece.model === '<synthetic>') {
    if (line.isApiErrorMessage) addTo(row, { role: 'stop', reason: 'model-error', message: textOf(piece.parts) })
    return
  }
  notePrompts(row, piece)
  const reply = replyContinuedBy(piece, row) ?? piece
  if (reply === piece) startReply(line, row, reply)
  else extendReply(row, reply, piece, message)
  reply.tier = tierOf(objectOf(message.usage)) ?? reply.tier
  addIterations(row, reply, objectOf(message.usage))
}

/** A call made beside the conversation is recorded as what was `sent`, then its prompt, then what `came` back. */
export function addModelCall({ source, sent, came }: JsonObject, row: Row): void {
  const { log } = row
  if (sent) {
    const [first] = objectsOf(objectOf(objectOf(sent).from).runs)
    log.model = stringOf(objectOf(sent).model)
    log.continues = first !== undefined && first.agentId === undefined
    if (source === 'compact' && log.continues) log.links.compacts = true
  }
  const { usage, requestId, stop_reason: finish } = objectOf(came)
  if (!usage || log.replies.size > 0) return
  addTo(row, {
    role: 'model',
    parts: [],
    unrecorded: 'content',
    id: stringOf(requestId) || undefined,
    startedAt: row.parent?.at,
    model: log.model,
    usage: readUsage(usage),
    tier: tierOf(objectOf(usage)),
    finish: stringOf(finish) || undefined,
  })
}

/** Marks the replies that a fork or a resumed session copied. Their side files belong to the earlier session. */
export function markInherited({ links, origins, compacted }: SessionLog, sessionId: string): void {
  for (const [reply, origin] of origins) if (origin && origin !== sessionId) reply.inherited = true
  const copied = new Set(
    [...origins.keys()].flatMap((reply) => (reply.inherited ? callsOf(reply) : [])).map(({ id }) => id),
  )
  links.spawns = links.spawns.filter(([, call]) => !copied.has(call))
  const compactions = compacted.filter(({ inherited }) => !inherited).length
  if (compactions > 0) links.compactions = compactions
}

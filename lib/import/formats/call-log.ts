import { groupBy } from '../../base/sum'
import { tierIn } from '../../trace/charge-of'
import type { JsonObject } from '../../base/content'
import { type Exchange, fingerprintOf, newExchangeMaker, type SpanRecord } from '../assembler/span-record'
import { conversationIn, errorTextOf, isResponse, messagesIn, readResponse, readSettings } from '../messages/exchange'
import { digestOf, isRandomId } from '../identity'
import { decoded, fieldOf, type MaybeJson, objectOf, stringOf, timeOf } from '../json'
import { readMessages } from '../messages/messages'
import { batchCallIn, type LoggedCall } from './batch-line'

const MERGED =
  'One response holds several model calls. They are told apart by their order, and its usage is given to the last.'
const UNREAD =
  'Some responses are missing, or are not JSON bodies, and were left unread. Their replies are taken from the next request.'

/** Loggers keep a body as it is, as JSON text, or under `body` beside the headers. */
function bodyOf(value: MaybeJson): MaybeJson {
  const outer = decoded(value)
  return decoded(objectOf(outer).body ?? objectOf(outer).body_raw) ?? outer
}

const sessionIn = (owner: MaybeJson) => stringOf(fieldOf(owner, 'sessionId') ?? fieldOf(owner, 'conversationId'))

export function loggedCallIn(record: JsonObject): LoggedCall | undefined {
  if (isResponse(record) && record.role === undefined) return { request: {}, response: record }
  const batched = batchCallIn(record)
  if (batched) return batched
  const sent = record.request ?? record.request_body ?? record.responses_create_params ?? record.body
  const response = bodyOf(record.response ?? record.response_body)
  const request = objectOf(sent == null ? record : bodyOf(sent))
  const isCall = messagesIn(request) === undefined ? isResponse(response) : sent != null || isResponse(response)
  if (!isCall) return undefined
  return {
    request,
    response,
    error: record.error,
    session:
      sessionIn(record) ||
      sessionIn(record.metadata) ||
      sessionIn(request.metadata) ||
      conversationIn(request) ||
      undefined,
    startedAt: timeOf(objectOf(sent).timestamp ?? record.start_time ?? record.startTime ?? record.timestamp),
    at: timeOf(objectOf(record.response).timestamp ?? record.end_time ?? record.endTime),
  }
}

const contextKey = ({ context = [], continues }: Exchange) =>
  digestOf(`${context.map(fingerprintOf).join()} ${continues}`)

type CallRecord = SpanRecord & { exchange: Exchange }

/**
 * Gives each call an id that is equal for one call that was logged twice, in one file or in two. Only a response id that
 * no other call has, or a time to the millisecond, shows that two equal calls are one.
 */
function identify(calls: CallRecord[]): void {
  const copies = new Map<string, number>()
  for (const [id, same] of groupBy(calls, ({ exchange }) => exchange.reply.id)) {
    // A response may also be logged alone.
    const contexts = new Set(same.flatMap(({ exchange }) => (exchange.context?.length ? contextKey(exchange) : [])))
    const isSpecific = id !== undefined && contexts.size <= 1
    for (const call of same) {
      const { reply } = call.exchange
      if (!isSpecific && isRandomId(id)) reply.hasSharedId = true
      const isKnownById = isSpecific && isRandomId(id)
      const marks = isKnownById ? [...contexts, id] : [contextKey(call.exchange), call.session, reply]
      const identity = digestOf(JSON.stringify(marks))
      const copy = isSpecific || (call.start ?? 0) % 1000 > 0 ? 0 : (copies.get(identity) ?? 0)
      copies.set(identity, copy + 1)
      call.traceId = `${identity}${copy || ''}`
    }
  }
}

/** Reads the calls of one log, each as a trace of its own. */
export function newCallReader() {
  const exchangeOf = newExchangeMaker()
  const calls: CallRecord[] = []
  let isAwaiting = false

  function add({ request: body, response, error, startedAt, at, session, tier }: LoggedCall): void {
    const { output, reply } = readResponse(response)
    if (error) reply.error = errorTextOf(error)
    reply.model ??= stringOf(body.model ?? body.modelId)
    // The tier that was asked for counts only where the response names none.
    reply.tier = tier ?? reply.tier ?? tierIn(body)
    reply.startedAt = startedAt ?? reply.startedAt
    reply.at = at ?? reply.at
    const { system, tools, continues } = readSettings(body)
    const messages = readMessages(messagesIn(body))
    const isWhole = !continues && messages.some(({ role }) => role !== 'system')
    const exchange = exchangeOf({ system, tools: tools ?? (isWhole ? [] : undefined), continues, messages }, reply)
    const place = output.indexOf(reply)
    if (output.length > 1) Object.assign(exchange, { before: output.slice(0, place), after: output.slice(place + 1) })

    // Some loggers write a request as it is sent, and again with its response.
    if (isAwaiting && contextKey(calls.at(-1)?.exchange ?? exchange) === contextKey(exchange)) calls.pop()
    isAwaiting = response == null && !error
    const note = output.length > 1 ? MERGED : reply.unrecorded && reply.error === undefined ? UNREAD : undefined
    calls.push({
      traceId: '',
      id: 'call',
      parentId: '',
      name: '',
      start: reply.startedAt ?? reply.at ?? null,
      end: reply.at ?? null,
      service: '',
      kind: 'model',
      session,
      exchange,
      notes: note ? [note] : undefined,
    })
  }

  function finish(): SpanRecord[] {
    identify(calls)
    // A call with no time, as a failed one often is, keeps its place in the file.
    let start = calls.find((call) => call.start !== null)?.start ?? null
    for (const call of calls) start = call.start ??= start
    return calls.splice(0)
  }

  return { add, finish }
}

import { groupBy } from '../../cost/sum'
import { type Exchange, fingerprintOf, type SpanRecord } from '../assembler/span-record'
import { callsOf, type Message } from '../conversation'
import { joinReplies } from '../exchange'
import { mergeExchanges } from '../spans/merge-exchanges'
import { keyOf } from './log-content'
import { microsecondsOf } from './log-spans'

const keysOf = ({ id, kind, exchange, ran, requestId }: SpanRecord): string[] => {
  if (kind === 'tool') return keyOf('call', ran?.id)
  return exchange ? [...keyOf('span', id), ...keyOf('response', exchange.reply.id), ...keyOf('request', requestId)] : []
}

/**
 * One request from the pieces that its batches brought, each message once. Where a coarse clock gives pieces one time,
 * the piece that ended a batch comes before the one that began the next.
 */
function messagesIn(pieces: SpanRecord[]): Message[] {
  const sizeOf = ({ log }: SpanRecord) => log?.times?.length ?? 0
  const ordered = pieces.toSorted(
    (a, b) => (a.start ?? 0) - (b.start ?? 0) || (b.log?.place ?? 0) - (a.log?.place ?? 0) || sizeOf(b) - sizeOf(a),
  )
  const [only] = pieces
  if (pieces.length === 1) return only?.exchange?.context ?? []
  const timed = new Map<string, { time: number; message: Message }>()
  for (const { exchange, log, start } of ordered) {
    const counts = new Map<string, number>()
    for (const [index, message] of (exchange?.context ?? []).entries()) {
      const time = microsecondsOf(start) + (log?.times?.[index] ?? 0)
      const key = `${time} ${fingerprintOf(message)}`
      const count = (counts.get(key) ?? 0) + 1
      counts.set(key, count)
      timed.set(`${count} ${key}`, { time, message })
    }
  }
  const messages = [...timed.values()].toSorted((a, b) => a.time - b.time).map(({ message }) => message)
  // Messages are shared, so one that is about to take in the next is copied.
  return joinReplies(
    messages.map((each, index) =>
      each.role === 'model' && messages[index + 1]?.role === 'model' ? { ...each, parts: [...each.parts] } : each,
    ),
  )
}

const isTextOnly = ({ name }: SpanRecord) => name === 'claude_code.assistant_response'

/** What all the logs of one model call say together. */
function exchangeIn(logs: SpanRecord[], hasFailed: boolean): Exchange | undefined {
  const [first, ...others] = logs
    .toSorted((a, b) => Number(isTextOnly(a)) - Number(isTextOnly(b)) || (b.end ?? 0) - (a.end ?? 0))
    .flatMap(({ exchange }) => exchange ?? [])
  const exchange = first && others.reduce(mergeExchanges, first)
  const pieces = logs.filter(({ log }) => log?.times)
  if (!exchange || pieces.length === 0) return exchange
  const context = messagesIn(pieces)
  // The reply is logged last, and a request opens with the system's or the user's words.
  const isWhole = (hasFailed || !exchange.reply.lacks) && (context[0]?.role === 'system' || context[0]?.role === 'user')
  return { ...exchange, context, partial: !isWhole || undefined }
}

/** A span is believed on how its call went, and logs on what it was sent. */
function withLogs(span: SpanRecord, logs: SpanRecord[]): SpanRecord {
  if (span.ran) return { ...span, ran: { ...span.ran, args: span.ran.args ?? logs[0]?.ran?.args } }
  const logged = exchangeIn(logs, span.exchange?.reply.error !== undefined)
  if (!span.exchange || !logged) return span
  const { reply } = mergeExchanges(span.exchange, logged)
  // The text of a reply is not all of one that calls tools.
  if (reply.finish === 'tool_use' && callsOf(reply).length === 0) reply.lacks = 'content'
  return { ...span, exchange: { ...mergeExchanges(logged, span.exchange), reply } }
}

/** Logs with a reply are a model call by themselves, until its span comes or if it never does. */
function callsIn(logs: SpanRecord[]): SpanRecord[] {
  const replies = logs.filter((log) => log.exchange && !log.exchange.reply.lacks && !isTextOnly(log))
  const [last] = replies
  const exchange = last && exchangeIn(logs, false)
  if (!last || !exchange) return []
  const start = logs.reduce((earliest, log) => Math.min(earliest, log.start ?? Infinity), last.end ?? 0) || null
  return [{ ...last, kind: 'model', start, exchange: { ...exchange, reply: { ...exchange.reply, startedAt: start } } }]
}

const idsOf = ({ log }: SpanRecord) => log?.keys ?? []
const bodyIn = (keys: string[]) => keys.find((key) => key.startsWith('body '))

/** Some instrumentations log just after their span has ended, and so under its parent. */
const LATEST_LOG_MS = 5

/** The spans of one trace, each with the content that its logs hold. */
export function joinLogs(records: readonly SpanRecord[]): readonly SpanRecord[] {
  const logs = records.filter(({ log }) => log)
  if (logs.length === 0) return records
  const spans = records.filter(({ log }) => !log)
  const byKey = new Map(spans.flatMap((span) => keysOf(span).map((key) => [key, span] as const)))
  const children = groupBy(
    spans.filter(({ exchange }) => exchange),
    ({ parentId }) => parentId,
  )
  // Claude Code's request names only its body, and its reply names both that and the span's request.
  for (const keys of logs.map(idsOf)) {
    const [body, span] = [bodyIn(keys), byKey.get(keys[0] ?? '')]
    if (body && span) byKey.set(body, span)
  }
  function spanOf({ name, log, parentId, start }: SpanRecord): SpanRecord | undefined {
    const keys = log?.keys ?? []
    if (!name.startsWith('gen_ai.')) return byKey.get(keys[0] ?? '')
    const wasRunning = (span: SpanRecord) =>
      start !== null && (span.start ?? 0) <= start && start <= (span.end ?? 0) + LATEST_LOG_MS
    return keys.map((key) => byKey.get(key)).findLast(Boolean) ?? children.get(parentId)?.findLast(wasRunning)
  }
  const groups = groupBy(logs, (log) => spanOf(log) ?? bodyIn(idsOf(log)) ?? idsOf(log)[0] ?? log.id)
  return [
    ...spans.map((span) => (groups.has(span) ? withLogs(span, groups.get(span) ?? []) : span)),
    ...[...groups].flatMap(([key, group]) => (typeof key === 'string' ? callsIn(group) : [])),
  ]
}

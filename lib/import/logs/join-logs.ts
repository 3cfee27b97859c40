import { groupBy } from '../../base/sum'
import type { SpanRecord } from '../assembler/span-record'
import type { SpanStep } from '../spans/steps'
import { callsOf } from '../conversation'
import { mergeExchanges } from '../spans/merge-exchanges'
import { logKeysOf } from './log-content'
import { exchangeIn, isTextOnly } from './logged-exchange'

const keysOf = ({ id, kind, exchange, ran, requestId }: SpanRecord): string[] => {
  if (kind === 'tool') return logKeysOf('call', ran?.id)
  return exchange
    ? [...logKeysOf('span', id), ...logKeysOf('response', exchange.reply.id), ...logKeysOf('request', requestId)]
    : []
}

/** The outcome of a call comes from its span, and its request from the logs. */
function withLogs(span: SpanRecord, logs: SpanRecord[]): SpanRecord {
  if (span.ran) return { ...span, ran: { ...span.ran, args: span.ran.args ?? logs[0]?.ran?.args } }
  const logged = exchangeIn(logs, span.exchange?.reply.error !== undefined)
  if (!span.exchange || !logged) return span
  const { reply } = mergeExchanges(span.exchange, logged)
  // A reply that calls tools is incomplete if the log holds only its text.
  if (reply.finish === 'tool_use' && callsOf(reply).length === 0) reply.unrecorded = 'content'
  return { ...span, exchange: { ...mergeExchanges(logged, span.exchange), reply } }
}

/** Logs with a reply are a model call by themselves, until its span comes or if it never does. */
function callsIn(logs: SpanRecord[]): SpanRecord[] {
  const replies = logs.filter((log) => log.exchange && !log.exchange.reply.unrecorded && !isTextOnly(log))
  const [last] = replies
  const exchange = last && exchangeIn(logs, false)
  if (!last || !exchange) return []
  const start = logs.reduce((earliest, log) => Math.min(earliest, log.start ?? Infinity), last.end ?? 0) || null
  return [{ ...last, kind: 'model', start, exchange: { ...exchange, reply: { ...exchange.reply, startedAt: start } } }]
}

const idsOf = ({ log }: SpanRecord) => log?.keys ?? []
const bodyIn = (keys: string[]) => keys.find((key) => key.startsWith('body '))

function usageKey({ exchange }: SpanRecord): string {
  const usage = exchange?.reply.usage
  return usage ? `${usage.inputTokens} ${usage.outputTokens} ${usage.cacheReadTokens}` : ''
}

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
  const byUsage = new Map(spans.map((span) => [usageKey(span), span]))
  byUsage.delete('')
  function spanOf(record: SpanRecord): SpanRecord | undefined {
    const { name, parentId, start } = record
    const wasRunning = (span: SpanRecord) =>
      start !== null && (span.start ?? 0) <= start && start <= (span.end ?? 0) + LATEST_LOG_MS
    const named = idsOf(record).map((key) => byKey.get(key))
    // Claude Code logs under the span of the turn, where several calls may be running.
    if (!name.startsWith('gen_ai.')) return named.find(Boolean) ?? byUsage.get(usageKey(record))
    return named.findLast(Boolean) ?? children.get(parentId)?.findLast(wasRunning)
  }
  // Claude Code's request names only its body, and its reply names that and the call.
  for (const log of logs) {
    const body = bodyIn(idsOf(log))
    const span = body && spanOf(log)
    if (span) byKey.set(body, span)
  }
  const groups = groupBy(logs, (log) => spanOf(log) ?? bodyIn(idsOf(log)) ?? idsOf(log)[0] ?? log.id)
  return [
    ...spans.map((span) => (groups.has(span) ? withLogs(span, groups.get(span) ?? []) : span)),
    ...[...groups].flatMap(([key, group]) => (typeof key === 'string' ? callsIn(group) : [])),
  ]
}

/** Leaves out the calls that were logged outside any trace and that a span of the same conversation records too. */
export function withoutRepeatedLogs<T extends { steps: SpanStep[]; records: Map<string, SpanRecord> }>(
  traces: readonly T[],
): readonly T[] {
  const loose = traces.filter(
    ({ steps }) => steps.length === 1 && steps[0]?.node.record.log && !steps[0].node.record.parentId,
  )
  if (loose.length === 0) return traces
  const spans = traces.flatMap(({ records }) => [...records.values()].filter(({ log }) => !log))
  const known = new Set(spans.flatMap(keysOf))
  const repeated = new Set(
    loose.filter(({ records }) => [...records.values()].flatMap(idsOf).some((key) => known.has(key))),
  )
  return traces.filter((trace) => !repeated.has(trace))
}

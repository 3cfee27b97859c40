import { type ExchangeMaker, newExchangeMaker, newRedactor, type SpanRecord } from '../assembler/span-record'
import { claudeCodeFields, withRemindersApart } from './claude-code'
import { CONVENTIONS, isClaudeCode } from './conventions'
import { ranOf, replyOf, sessionOf } from './read-call'
import { requestOf } from './request-of'
import { lossesOf } from './losses'
import type { Span } from './span'
import type { Message } from '../conversation'
import { asList, checkedSizeOf, objectOf } from '../json'
import { readMessages } from '../messages/messages'
import type { Json } from '../../base/content'
import { otlpSpansAndLogs } from '../logs/log-spans'
import { pause } from '../../base/pause'
import { reading } from '../unreadable-error'
import { spanLabelsOf } from './span-labels'

/** The messages of a request that is logged one at a time, each with the time of its log. */
function timedMessages({ attributes, log }: Span): { messages: Message[]; times: number[] } {
  const timed: { messages: Message[]; times: number[] } = { messages: [], times: [] }
  for (const [index, given] of asList(attributes['gen_ai.input.messages']).entries())
    for (const message of readMessages(given)) {
      const last = timed.messages.at(-1)
      if (last?.role === 'model' && message.role === 'model') last.parts.push(...message.parts)
      else timed.times[timed.messages.push(message) - 1] = log?.times?.[index] ?? 0
    }
  return timed
}

/** All that is kept of some logs. It has no kind, and counts only once it is joined to its span. */
function logRecordOf(span: Span, exchangeOf: ExchangeMaker): SpanRecord {
  const { attributes, resource, dropped, error, ...place } = span
  const record: SpanRecord = { ...place, session: sessionOf(span), labels: spanLabelsOf(span), notes: lossesOf(span) }
  if ('tool_input' in attributes) return { ...record, ran: ranOf(span) }
  if (!span.log?.times) {
    const request = requestOf(span)
    if (isClaudeCode(span.name)) request.messages &&= withRemindersApart(request.messages)
    return { ...record, exchange: exchangeOf(request, replyOf(span)) }
  }
  const { messages, times } = timedMessages(span)
  return { ...record, exchange: exchangeOf({ messages }, replyOf(span)), log: { ...span.log, times } }
}

/** All that is kept of a span. One that follows no convention, such as an HTTP request's, only links others. */
export function recordOf(span: Span, exchangeOf: ExchangeMaker): SpanRecord {
  if (span.log) return logRecordOf(span, exchangeOf)
  const { attributes, resource, dropped, error, ...place } = span
  const record: SpanRecord = { session: sessionOf(span), ...place }
  if (isClaudeCode(span.name)) Object.assign(record, claudeCodeFields(span))
  const convention = CONVENTIONS.find(({ kindOf }) => (record.kind = kindOf(attributes, span.name)))
  record.labels = spanLabelsOf(span, record.kind !== undefined || !span.parentId)
  if (record.kind === 'model') record.exchange = exchangeOf(requestOf(span), replyOf(span))
  // Langfuse's older SDKs give a tool a plain span, so any of those may turn out to be one.
  else if (record.kind === 'tool' || (record.kind === 'other' && 'langfuse.observation.type' in attributes))
    record.ran = ranOf(span)
  if (record.exchange?.reply.unrecorded ?? (record.ran && !record.ran.content)) record.capture = convention?.capture
  const losses = record.exchange || record.ran ? lossesOf(span) : []
  if (losses.length > 0) record.notes = losses
  return record
}

export interface ReceivedSpans {
  records: SpanRecord[]
  /** Spans or logs with no trace id or no span id. */
  withoutIds: number
}

/** What the spans or logs of a decoded OTLP export request say, with their secrets removed so that they can be stored. */
export function recordsOfOtlp(body: Json, keys: readonly string[] = []): Promise<ReceivedSpans> {
  return reading('the OTLP request', async () => {
    checkedSizeOf(body)
    const exchangeOf = newExchangeMaker()
    const redacted = newRedactor({ keys, shapes: true })
    const received: ReceivedSpans = { records: [], withoutIds: 0 }
    for (const span of otlpSpansAndLogs(objectOf(body))) {
      await pause()
      if (span.traceId && span.id) received.records.push(redacted(recordOf(span, exchangeOf)))
      else received.withoutIds++
    }
    return received
  })
}

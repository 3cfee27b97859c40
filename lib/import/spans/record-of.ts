import type { ExchangeMaker, SpanRecord } from '../assembler/span-record'
import { logRecordOf } from '../logs/log-record'
import { claudeCodeFields } from './claude-code'
import { CONVENTIONS, isClaudeCode } from './conventions'
import { ranOf, replyOf, requestOf, sessionOf } from './read-call'
import { lossesOf } from './losses'
import type { Span } from './span'

/** All that is kept of a span. One that follows no convention, such as an HTTP request's, only links others. */
export function recordOf(span: Span, exchangeOf: ExchangeMaker): SpanRecord {
  if (span.log) return logRecordOf(span, exchangeOf)
  const { attributes, dropped, error, ...place } = span
  const record: SpanRecord = { session: sessionOf(span), ...place }
  if (isClaudeCode(span.name)) Object.assign(record, claudeCodeFields(span))
  const convention = CONVENTIONS.find(({ kindOf }) => (record.kind = kindOf(attributes, span.name)))
  if (record.kind === 'model') record.exchange = exchangeOf(requestOf([span]), replyOf([span]))
  // Langfuse's older SDKs give a tool a plain span, so any of those may turn out to be one.
  else if (record.kind === 'tool' || (record.kind === 'other' && 'langfuse.observation.type' in attributes))
    record.ran = ranOf([span])
  if (record.exchange?.reply.unrecorded ?? (record.ran && !record.ran.content)) record.capture = convention?.capture
  const losses = record.exchange || record.ran ? lossesOf(span) : []
  if (losses.length > 0) record.notes = losses
  return record
}

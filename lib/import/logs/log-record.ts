import type { ExchangeMaker, SpanRecord } from '../assembler/span-record'
import type { Message } from '../conversation'
import { asList } from '../json'
import { readMessages } from '../messages/messages'
import { withRemindersApart } from '../spans/claude-code'
import { isClaudeCode } from '../spans/conventions'
import { ranOf, replyOf, requestOf, sessionOf } from '../spans/read-call'
import { lossesOf } from '../spans/losses'
import type { Span } from '../spans/span'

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
export function logRecordOf(span: Span, exchangeOf: ExchangeMaker): SpanRecord {
  const { attributes, dropped, error, ...place } = span
  const record: SpanRecord = { ...place, session: sessionOf(span), notes: lossesOf(span) }
  if ('tool_input' in attributes) return { ...record, ran: ranOf([span]) }
  if (!span.log?.times) {
    const request = requestOf([span])
    if (isClaudeCode(span.name)) request.messages &&= withRemindersApart(request.messages)
    return { ...record, exchange: exchangeOf(request, replyOf([span])) }
  }
  const { messages, times } = timedMessages(span)
  return { ...record, exchange: exchangeOf({ messages }, replyOf([span])), log: { ...span.log, times } }
}

import { textContent } from '../../base/content'
import type { SpanRecord } from '../assembler/span-record'
import type { Message } from '../conversation'
import { stringOf } from '../json'
import { ranOf } from './read-call'
import type { Span } from './span'
import { factOf } from './values'

/** What Claude Code's spans say that no convention has a place for. */
export function claudeCodeFields(span: Span): Pick<SpanRecord, 'prompt' | 'requestId' | 'isAside' | 'ran'> {
  const { request_id: requestId, query_source: given, query_source_safe: source = given } = span.attributes
  const ran = span.name === 'claude_code.tool.execution' ? ranOf(span) : undefined
  return {
    prompt: stringOf(factOf(span, 'prompt')) || undefined,
    requestId: stringOf(requestId) || undefined,
    isAside: !/^$|^(repl_main_thread|sdk|agent)/.test(stringOf(source)) || undefined,
    ...(ran?.failed && { ran }),
  }
}

/** Claude Code puts its reminders in the same message as what the person typed. */
export const withRemindersApart = (messages: Message[]): Message[] =>
  messages.flatMap((message): Message[] => {
    if (message.role !== 'user') return [message]
    const isReminder = (part: (typeof message.content)[number]) =>
      part.type === 'text' && part.text.startsWith('<system-reminder>')
    const parts: Extract<Message, { role: 'user' | 'system' }>[] = [
      { role: 'user', content: message.content.filter(isReminder), injected: true },
      { role: 'user', content: message.content.filter((part) => !isReminder(part)) },
    ]
    return parts.filter(({ content }) => content.length > 0)
  })

/**
 * Claude Code writes a turn's prompt on the span around its model calls, and a tool's failure on a span inside the
 * tool's. This moves each to its call. `records` are those of one trace, in the order they started.
 */
export function joinClaudeCode(records: readonly SpanRecord[]): SpanRecord[] {
  const prompts = new Map(records.flatMap(({ id, prompt }) => (prompt ? [[id, prompt] as const] : [])))
  const failures = new Map(
    records.flatMap(({ name, parentId, ran }) =>
      name === 'claude_code.tool.execution' ? [[parentId, ran] as const] : [],
    ),
  )
  return records.map((record) => {
    const { exchange, ran } = record
    const prompt = prompts.get(record.parentId)
    const failure = failures.get(record.id)
    if (ran && failure)
      return { ...record, ran: { ...ran, failed: true, error: ran.content ? undefined : failure.error } }
    if (!exchange || !prompt || record.isAside) return record
    prompts.delete(record.parentId)
    const context: Message[] = [{ role: 'user', content: textContent(prompt) }]
    return exchange.context ? record : { ...record, exchange: { ...exchange, context, partial: true } }
  })
}

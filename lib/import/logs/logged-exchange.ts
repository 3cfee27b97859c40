import { type Exchange, fingerprintOf, type SpanRecord } from '../assembler/span-record'
import type { Message } from '../conversation'
import { joinReplies } from '../messages/exchange'
import { mergeExchanges } from '../spans/merge-exchanges'
import { microsecondsOf } from './log-spans'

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
  // Messages are shared, so one is copied before the next is merged into it.
  return joinReplies(
    messages.map((each, index) =>
      each.role === 'model' && messages[index + 1]?.role === 'model' ? { ...each, parts: [...each.parts] } : each,
    ),
  )
}

export const isTextOnly = ({ name }: SpanRecord): boolean => name === 'claude_code.assistant_response'

/** What all the logs of one model call say together. */
export function exchangeIn(logs: SpanRecord[], hasFailed: boolean): Exchange | undefined {
  const [first, ...others] = logs
    .toSorted((a, b) => Number(isTextOnly(a)) - Number(isTextOnly(b)) || (b.end ?? 0) - (a.end ?? 0))
    .flatMap(({ exchange }) => exchange ?? [])
  const exchange = first && others.reduce(mergeExchanges, first)
  const pieces = logs.filter(({ log }) => log?.times)
  if (!exchange || pieces.length === 0) return exchange
  const context = messagesIn(pieces)
  // The reply is logged last, and a request opens with the system's or the user's words.
  const isWhole =
    (hasFailed || !exchange.reply.unrecorded) && (context[0]?.role === 'system' || context[0]?.role === 'user')
  return { ...exchange, context, partial: !isWhole || undefined }
}

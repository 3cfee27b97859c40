import { memoize } from '../../base/memoize'
import { removeSecrets, type SecretFilter } from '../../redaction/secrets'
import type { Message, Reply, Result } from '../conversation'
import { joinReplies, type Request } from '../messages/exchange'
import { digestOf } from '../identity'
import type { MaybeJson } from '../json'
import type { SpanKind } from '../spans/conventions'
import type { Span } from '../spans/span'
import type { RunLabels } from '../../trace/labels/labels'

/** One model request with its reply. Its `setup` and messages are shared with other exchanges, and never changed. */
export interface Exchange {
  setup: Pick<Request, 'system' | 'tools'>
  /** Absent where the source does not record what was sent. */
  context?: Message[]
  continues?: string
  /** `context` lost some of its messages. */
  partial?: boolean
  reply: Reply
  /** What a harness merged into the response, before the reply and after it. */
  before?: Message[]
  after?: Message[]
}

/** What one span says, in no convention's terms. A call in a request log is a trace of one such span. */
export interface SpanRecord extends Omit<Span, 'attributes' | 'resource' | 'dropped' | 'error'> {
  kind?: SpanKind
  session?: string
  /** For its run, which takes each key from the earliest span that has it. */
  labels?: RunLabels
  exchange?: Exchange
  ran?: Result & { args: MaybeJson }
  /** What the person typed, on the span of a turn whose model calls do not record it. */
  prompt?: string
  /** The provider's id for the request, where logs name a call by that. */
  requestId?: string
  /** A call that is no part of the conversation, such as one for a title. */
  isAside?: boolean
  /** The setting that makes its sender record content, if it holds none. */
  capture?: string
  /** Sentences for the run, on what is missing or was assumed. */
  notes?: string[]
}

const fullnessOf = (exchange?: Exchange) => (exchange?.reply.usage ? 2 : 0) + (exchange?.context?.length ? 1 : 0)

/** Of two records of one span, the one that has usage or a request counts, and otherwise the one that ended later. */
export const supersedes = (record: SpanRecord, old: SpanRecord | undefined): boolean =>
  (fullnessOf(record.exchange) - fullnessOf(old?.exchange) || (record.end ?? 0) - (old?.end ?? 0)) >= 0

/** Equal for equal messages or set-ups. */
export const fingerprintOf = memoize((value: object): string => digestOf(JSON.stringify(value)))

function newPool<T extends object>(): (value: T) => T {
  const pool = new Map<string, T>()
  return (value) => {
    const fingerprint = fingerprintOf(value)
    const known = pool.get(fingerprint)
    if (known) return known
    pool.set(fingerprint, value)
    return value
  }
}

export type ExchangeMaker = (request: Request, reply: Reply) => Exchange

/** Makes the exchanges of one file or export. Each request repeats the one before it, so a message is kept only once. */
export function newExchangeMaker(): ExchangeMaker {
  const messageLike = newPool<Message>()
  const setupLike = newPool<Exchange['setup']>()
  return ({ system, tools, messages, continues, partial }, reply) => ({
    setup: setupLike({ system, tools }),
    context: messages && joinReplies(messages).map(messageLike),
    continues,
    partial,
    reply,
  })
}

/** Removes the secrets from records, so that they can be stored. What records share is read once. */
export function newRedactor(filter: SecretFilter): (record: SpanRecord) => SpanRecord {
  const clean = <T>(value: T) => removeSecrets(value, filter).value
  const cleanMessage = memoize(clean<Message>)
  const cleanSetup = memoize(clean<Exchange['setup']>)
  return ({ exchange, ...record }) => {
    if (!exchange) return clean(record)
    const { setup, context, ...own } = exchange
    return {
      exchange: { setup: cleanSetup(setup), context: context?.map(cleanMessage), ...clean(own) },
      ...clean(record),
    }
  }
}

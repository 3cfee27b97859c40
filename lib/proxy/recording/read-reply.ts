import { type JsonObject, textOf } from '../../base/content'
import { preview } from '../../base/format'
import { parseJson } from '../../base/json-path'
import { fieldOf, type MaybeJson, objectOf, objectsOf, parsed, stringOf } from '../../import/json'
import { DONE } from '../../import/streams/chunks'
import { UnreadableError } from '../../import/unreadable-error'
import type { LiveReply } from '../../import/live/live-run'
import { readResponse } from '../../import/messages/exchange'
import { CUT_OFF, plainBodyOf } from '../../import/streams/fold-stream'
import { removeSecrets, type SecretFilter } from '../../redaction/secrets'
import type { Draft } from '../../store/recording-store'
import { NO_USAGE } from '../../trace/reply'
import { bodyText, encodingOf } from '../encoding'
import type { Reply } from '../send'

/** What has passed of one reply. */
export interface Heard {
  head?: Pick<Reply, 'status' | 'headers'>
  chunks: Buffer[]
  /** When each chunk came, by `performance.now()`. */
  times?: number[]
  /** Why it did not come to its end. */
  failure?: string
}

export const HUNG_UP = 'The client cancelled the call.'

const MOST_ERROR_CHARS = 2000

const textIn = ({ head, chunks }: Heard) => bodyText(head?.headers ?? [], chunks)

/** Whether its first `count` chunks hold all that a client waits for. Only an encoding's trailer may follow that. */
export function isWhole({ head, chunks }: Heard, count: number): boolean {
  if (count < chunks.length && encodingOf(head?.headers ?? []) === 'identity') return false
  const text = textIn({ head, chunks: chunks.slice(0, count) })
  if (text.startsWith('{')) return text.trimEnd().endsWith('}') && parseJson(text) !== undefined
  const last = /^data:(.*)\r?\n/.exec(text.slice(text.lastIndexOf('\ndata:') + 1))?.[1]?.trim() ?? ''
  return (
    last === DONE ||
    /^(?:message_stop|response\.(?:completed|incomplete|failed))$/.test(stringOf(objectOf(parseJson(last)).type))
  )
}

/** A body that is nested too deeply is taken for none. */
function bodyOf(heard: Heard, filter: SecretFilter): MaybeJson {
  const text = textIn(heard)
  try {
    return removeSecrets(plainBodyOf(/^\s*\{/.test(text) ? (parsed(text) ?? text) : text), filter).value
  } catch (error) {
    if (error instanceof UnreadableError) return undefined
    throw error
  }
}

/** A reply that was whole stands, though its connection broke: some SDKs hang up as soon as they have read `[DONE]`. */
function errorOf({ head, failure }: Heard, { error, unrecorded }: LiveReply, text: string): string | undefined {
  if (head && head.status >= 300) return `${head.status} ${error ?? text}`.trim()
  return error === CUT_OFF || (unrecorded && error === undefined) ? (failure ?? error) : error
}

const UNREAD = 'A reply was passed on but could not be read, so its run lacks what it said and cost.'
const IN_BACKGROUND = 'A response runs in the background, so its run lacks what it said, and its cost is unknown.'

/** `items` are the reply's own, which later requests may name by their ids. `problem` says what the record lacks. */
export function readReply(
  heard: Heard,
  filter: SecretFilter,
  isByPerson: boolean,
): { reply: LiveReply; items: JsonObject[]; problem?: string } {
  const given = bodyOf(heard, filter)
  const body = objectOf(given)
  const { reply } = readResponse(given)
  const error = errorOf(heard, reply, typeof given === 'string' ? given : '')
  const usage = body.usage ?? fieldOf(body, 'usageMetadata') ?? null
  const raw = { status: heard.head?.status ?? null, model: reply.model ?? null, usage }
  if (error !== undefined)
    Object.assign(reply, {
      error: preview(removeSecrets(error, filter).value, MOST_ERROR_CHARS),
      unrecorded: undefined,
    })
  if (isByPerson) Object.assign(reply, { edited: true, usage: { ...NO_USAGE, inputTokens: 0, outputTokens: 0 } })
  const items = objectsOf(body.output)
  // Its output repeats messages of the history, and what the model wrote is encrypted. A replay needs both.
  if (body.object === 'response.compaction')
    return {
      reply: { ...reply, parts: [], unrecorded: 'content', finish: 'stop', raw: { ...raw, compacted: items } },
      items,
    }
  const isUnfinished = body.background === true && !usage && error === undefined
  return {
    reply: isUnfinished ? { ...reply, raw, unrecorded: 'content' } : { ...reply, raw },
    items,
    problem: reply.unrecorded ? UNREAD : isUnfinished ? IN_BACKGROUND : undefined,
  }
}

/** What a reply has said so far, up to its last whole word: the start of a secret cannot be told from other text. */
export function draftOf(heard: Heard, filter: SecretFilter, seq: number): Draft {
  const { parts } = readResponse(bodyOf(heard, filter)).reply
  const wholeWords = (text: string) => text.slice(0, Math.max(text.lastIndexOf(' '), text.lastIndexOf('\n')) + 1)
  const reasoning = parts.flatMap((part) => (part.type === 'reasoning' ? part.text : [])).join('')
  return { seq, text: wholeWords(textOf(parts)), reasoning: wholeWords(reasoning) }
}

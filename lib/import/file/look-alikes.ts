import { isJsonObject, type JsonObject } from '../../base/content'
import { asList, objectOf, stringOf } from '../json'
import { CONVERT } from '../unreadable-error'
import type { Conversation } from '../conversation'

const unread = (what: string) => `it is ${what}, which is not read. ${CONVERT}`

/** Files that would pass for a known format, or that people take for one, each with the reason for its refusal. */
const LOOK_ALIKES: [(record: JsonObject) => unknown, string][] = [
  [
    ({ uuid, sessionId, message }) => uuid && sessionId && Array.isArray(objectOf(message).parts),
    unread('a session with Claude Code’s lines around Gemini’s messages, as Qwen Code writes'),
  ],
  [
    ({ id, sessionID }) => /^(msg|prt)_/.test(stringOf(id)) && sessionID,
    'it is one piece of an OpenCode session. Import the output of “opencode export” instead.',
  ],
  [
    (record) => 'source_message_count' in record,
    'it is the shortened context of a Cline session. Import the session’s messages file, which has all of its calls.',
  ],
  [(record) => isJsonObject(record.eval) && 'plan' in record, unread('an Inspect evaluation log')],
  [(record) => isJsonObject(record.mapping) && 'current_node' in record, unread('a ChatGPT data export')],
  [(record) => 'sender' in objectOf(asList(record.chat_messages)[0]), unread('a Claude data export')],
]

/** Completes the message "Cannot read FILE: ". */
export const whyRefused = (records: JsonObject[]): string | undefined =>
  LOOK_ALIKES.find(([isOne]) => records.some(isOne))?.[1]

/**
 * Whether a reader found only empty messages, as it does in another program's file with the same
 * field names. Replies that the source says it does not record, or that failed, count as content.
 */
export function hasNoContent({ entries }: Conversation): boolean {
  const replies = entries.filter((entry) => entry.role === 'model')
  if (replies.length === 0) return !entries.some(({ role }) => role === 'user' || role === 'tool')
  return replies.every(
    ({ parts, usage, unrecorded, error, finish }) =>
      !(parts.length || usage || unrecorded || finish) && error === undefined,
  )
}

import type { Conversation } from '../conversation'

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

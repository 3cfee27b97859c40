import type { RunEvent } from '../../trace/events'
import { isRandomId } from '../identity'
import { stringOf } from '../json'
import { isReply, type SessionPart } from './part'

/** Mocks and local servers reuse ids, so with such an id the time is taken too. */
function markOf(event: RunEvent): string | undefined {
  const id = isReply(event) ? stringOf(event.raw.id) : ''
  return id ? `${id} ${isRandomId(id) || event.at}` : undefined
}

export const replyMarksOf = ({ events }: SessionPart): Set<string> =>
  new Set(events.flatMap((event) => markOf(event) ?? []))

/** The reply that a call id names, by its sequence number. */
export const replySeqOf = (callId: string): number => Number.parseInt(callId)

/**
 * The file of a side question or a compaction may begin with its session's history. That is cut away, and the thread
 * continues from its parent's context instead, so each call is held once.
 */
export function withoutCopiedHistory(part: SessionPart, known: Set<string>): SessionPart {
  const { file, events } = part
  const last = events.findLastIndex((event) => known.has(markOf(event) ?? ''))
  if (last < 0) return part
  const isOwn = ({ thread }: RunEvent) => (thread ?? null) === file.threads[0]
  const start = events.findIndex((event, index) => index > last && isOwn(event) && event.type === 'model-started')
  if (start < 0) return { file, events: [] }

  const before = events.slice(0, start).filter(isOwn)
  const after = events.slice(start)
  const asked = events
    .slice(last, start)
    .findLast((event) => event.type === 'turn-started' || (event.type === 'context-added' && event.as.kind === 'user'))
  const { content = [], tokens = 0 } = asked?.type === 'turn-started' || asked?.type === 'context-added' ? asked : {}
  const at = asked?.at ?? null
  const opening = before.flatMap((event): RunEvent | [] => {
    if (event.type === 'turn-started') return { ...event, at, content, tokens, continues: true, unrecorded: undefined }
    if (event.type === 'context-packed') return { ...event, at }
    return event.type === 'run-started' || event.type === 'setup-changed' ? event : []
  })
  const isKept = (event: RunEvent) => !('call' in event && replySeqOf(event.call ?? '') < (after[0]?.seq ?? 0))
  return { file, events: [...opening, ...after.filter(isKept)] }
}

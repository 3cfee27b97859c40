import { groupBy } from '../../base/sum'
import type { ReplyPart } from '../../trace/reply'
import type { Conversation } from '../conversation'
import { digestOf, isRandomId } from '../identity'
import { stringOf } from '../json'
import type { BuiltCall } from './thread'

/** How a reply begins, which stays the same while it is still being written and however it is spaced. */
export function openingOf(parts: readonly ReplyPart[]): string {
  const first = parts.find(({ type }) => type !== 'reasoning')
  return !first ? '' : 'text' in first ? first.text.slice(0, 200).replace(/\s/g, '').slice(0, 100) : first.name
}

/**
 * Marks each model call that can be known again where another run repeats it: by the provider's id for it, or else by
 * its time. A span or a logged call has an id of its own, so there an equal time proves nothing, except in a
 * twin, which has the same key.
 */
export function addFingerprints(
  attempts: readonly BuiltCall[],
  { assembled, mayHaveTwin, key }: Omit<Conversation, 'entries'>,
): void {
  for (const [id, same] of groupBy(attempts, ({ ended }) => stringOf(ended.raw.id)))
    for (const { ended, hasSharedId } of same) {
      const isKnownById = same.length === 1 && isRandomId(id) && !hasSharedId
      if (!isKnownById && !mayHaveTwin && (assembled || ended.at === null || !ended.usage)) continue
      const marks = [id, isKnownById || ended.at, ended.usage?.inputTokens, openingOf(ended.parts)]
      if (!isKnownById && mayHaveTwin) marks.push(key)
      if (ended.type === 'model-replied' || ended.usage) ended.fingerprint = digestOf(JSON.stringify(marks))
    }
}

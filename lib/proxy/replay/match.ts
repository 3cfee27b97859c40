import { sumOf } from '../../base/sum'
import type { Comparer } from './comparer'
import { type Part, partsOf } from './parts'
import type { RecordedCall } from './recording'
import type { Sent } from './sent'

/** A recorded call during a replay. */
export interface Expected extends RecordedCall {
  /** From 1, in the order that the calls began. */
  number: number
  served: boolean
}

export const isAbandoned = ({ reply }: RecordedCall): boolean => reply.cut === 'abandoned'

const isIdentical: Comparer['isSame'] = (recorded, sent) =>
  recorded?.text === sent?.text && recorded?.place === sent?.place

/** A model's name and a reply's id look like dates and ids, but never vary. */
const sameAt = (key: string, recorded: Map<string, Part>, sent: Map<string, Part>, isSame: Comparer['isSame']) =>
  (key === 'model' || key === 'continues' ? isIdentical : isSame)(recorded.get(key), sent.get(key))

/**
 * The waiting call that a request repeats. Only content decides, so parallel conversations may come in any order. One
 * that is the same to the letter goes before one that varies, and one that was answered before one that was abandoned.
 */
export function findCall(calls: Expected[], request: Sent, { isSame }: Comparer): Expected | undefined {
  const sent = partsOf(request)
  const waiting = calls.filter((call) => !call.served && call.sent.messages.length === request.messages.length)
  // Conversations differ soonest at their ends.
  const keys = [...sent.keys()].toReversed()
  for (const abandoned of [false, true])
    for (const test of [isIdentical, isSame])
      for (const call of waiting.filter((each) => isAbandoned(each) === abandoned)) {
        const recorded = partsOf(call.sent)
        if (recorded.size === sent.size && keys.every((key) => sameAt(key, recorded, sent, test))) return call
      }
  return undefined
}

const isMessage = (key: string) => key.startsWith('message ')

/**
 * For a request that repeats none, the waiting call that it is most like and the first part in which they differ.
 * Undefined if it is one call too many: none waits, or it is more like a finished conversation that it goes on from.
 */
export function nearestCall(calls: Expected[], request: Sent, { isSame }: Comparer) {
  const sent = partsOf(request)
  const compared = calls.map((call) => {
    const recorded = partsOf(call.sent)
    const keys = [...new Set([...recorded.keys(), ...sent.keys()])]
    const differing = new Set(keys.filter((key) => !sameAt(key, recorded, sent, isSame)))
    // A whole catalog weighs less than one message, so that a new catalog does not hide which conversation this is.
    const weightOf = (key: string) => (key.startsWith('tool ') ? 1 / keys.length : 1)
    const first = [...differing].find((key) => !isMessage(key)) ?? [...differing][0] ?? ''
    return {
      call,
      score: sumOf(keys, (key) => weightOf(key) * (differing.has(key) ? -1 : 1)),
      isContinued: [...differing].every((key) => !recorded.has(key)),
      recorded: recorded.get(first),
      sent: sent.get(first),
    }
  })
  const ranked = compared
    .filter(({ call, isContinued }) => !call.served || isContinued)
    .toSorted((a, b) => b.score - a.score || Number(a.call.served) - Number(b.call.served))
  return ranked[0]?.call.served ? undefined : ranked[0]
}

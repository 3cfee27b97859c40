import { memoize } from '../../base/memoize'
import type { SentMessage } from './sent'

/** A node of a trie of messages, with the first call that began so. */
interface Start {
  call: number
  next: Map<string, Start>
}

/** Takes the messages of each call in turn, and gives the longest start that they share with an earlier call's. */
export function newSharedStarts() {
  const root: Start = { call: 0, next: new Map() }
  let texts = 0
  const numberOf = memoize<string, number>(() => texts++, new Map())

  return (call: number, messages: readonly SentMessage[]): { asInCall: number; first: number } => {
    const shared = { asInCall: 0, first: 0 }
    let start = root
    for (const { role, tool = '', text } of messages) {
      const key = `${numberOf(text)} ${role} ${tool}`
      const known = start.next.get(key)
      if (known) {
        shared.asInCall = known.call
        shared.first++
      }
      const next = known ?? { call, next: new Map() }
      start.next.set(key, next)
      start = next
    }
    return shared
  }
}

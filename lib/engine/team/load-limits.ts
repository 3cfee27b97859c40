import { LRUCache } from 'lru-cache'
import { TooManyError } from '../../base/input-error'

/** How many of each one person may have under way in one process, and how to make room. */
export const AT_ONCE = {
  turns: { most: 50, remedy: 'Wait for one to end, or cancel one on the Runs page.' },
  experiments: { most: 4, remedy: 'Wait for one to end, or stop one.' },
  streams: { most: 100, remedy: 'Close some tabs that show a running run.' },
  uploads: { most: 8, remedy: 'Send the next when one has been taken.' },
  // A service's every instance may send with one token.
  batches: { most: 100, remedy: 'Send fewer at a time, or give each service a token of its own person.' },
  requests: { most: 200, remedy: 'Send fewer at a time.' },
}
export type Load = keyof typeof AT_ONCE

export const RATE = { requests: 1000, seconds: 10 }

/** They guard a process's own time and memory, so each process counts for itself. */
export function newLoadLimits() {
  const underWay = new Map<string, number>()
  const recent = new LRUCache<string, { requests: number }>({ max: 100_000, ttl: RATE.seconds * 1000 })
  return {
    countRequest(person: string): void {
      const window = recent.get(person)
      if (!window) return void recent.set(person, { requests: 1 })
      if (++window.requests <= RATE.requests) return
      const seconds = Math.ceil(recent.getRemainingTTL(person) / 1000)
      throw new TooManyError(
        `You have sent ${RATE.requests} requests in ${RATE.seconds} seconds, which is the most. Wait ${seconds} s and send them more slowly.`,
        seconds,
      )
    },

    /** Gives the function that frees the place. */
    take(person: string, load: Load): () => void {
      const key = `${load} ${person}`
      const [{ most, remedy }, taken = 0] = [AT_ONCE[load], underWay.get(key)]
      if (taken >= most) throw new TooManyError(`You have ${most} ${load} under way, which is the most. ${remedy}`, 1)
      underWay.set(key, taken + 1)
      let isFreed = false
      return () => {
        if (isFreed) return
        isFreed = true
        const left = (underWay.get(key) ?? 0) - 1
        if (left > 0) underWay.set(key, left)
        else underWay.delete(key)
      }
    },
  }
}

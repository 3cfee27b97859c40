import { randomBytes } from 'node:crypto'

/** How long the process that holds a run or an experiment is taken to be alive, by the store's clock. */
export const LEASE_MS = 10_000
const BEAT_MS = 1000
/** How often a lease is renewed by a holder that does not use `keepLease`. */
export const RENEW_MS = LEASE_MS / 4
/** Work ends after this many beats with no renewal, which is before another process may take it over. */
const MOST_MISSED = LEASE_MS / BEAT_MS - 1

export const newId = (): string => randomBytes(6).toString('hex')

/** All leases are renewed on one beat, so that the store can renew them in one statement. */
const beats = new Set<() => void>()
let timer: NodeJS.Timeout | undefined

/**
 * Renews a lease until the function given is called. The work is cancelled once `renew` resolves to false, and interrupted
 * if renewals keep failing or hang.
 */
export function keepLease(controller: AbortController, renew: () => Promise<boolean>): () => void {
  let missed = 0
  function beat(): void {
    if (++missed >= MOST_MISSED) controller.abort('interrupted')
    renew().then(
      (isHeld) => (isHeld ? (missed = 0) : controller.abort('cancelled')),
      () => {},
    )
  }
  if (beats.size === 0) timer = setInterval(() => beats.forEach((each) => each()), BEAT_MS)
  beats.add(beat)
  return () => {
    if (beats.delete(beat) && beats.size === 0) clearInterval(timer)
  }
}

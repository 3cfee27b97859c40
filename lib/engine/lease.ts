import { randomBytes } from 'node:crypto'

/** How long the process that holds a run or an experiment is taken to be alive. */
export const LEASE_MS = 10_000
const RENEW_EVERY_MS = 1000

export const newId = (): string => randomBytes(6).toString('hex')

/** Renews a lease until the timer is cleared, and cancels the work once `renew` resolves to false. */
export function keepLease(controller: AbortController, renew: () => Promise<boolean>): NodeJS.Timeout {
  const beat = async () => {
    // A renewal that fails is tried again at the next beat; the next write is what decides whether the work goes on.
    if (!(await renew().catch(() => true))) controller.abort('cancelled')
  }
  return setInterval(() => void beat(), RENEW_EVERY_MS)
}

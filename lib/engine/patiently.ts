import { setTimeout as delay } from 'node:timers/promises'
import { UnavailableError } from '../base/input-error'
import { LEASE_MS } from './lease'

const RETRY_MS = 200

/** Tries work again while the database cannot be reached, for as long as a lease lasts. An earlier try may have been committed. */
export async function patiently<T>(work: (isRetry: boolean) => Promise<T>): Promise<T> {
  const end = performance.now() + LEASE_MS
  for (let isRetry = false; ; isRetry = true)
    try {
      return await work(isRetry)
    } catch (error) {
      if (!(error instanceof UnavailableError) || performance.now() > end) throw error
      await delay(RETRY_MS)
    }
}

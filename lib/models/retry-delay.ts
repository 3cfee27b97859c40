import type { ModelError } from '../trace/reply'

const RETRIES = 2
const FIRST_BACKOFF_MS = 500
export const LONGEST_WAIT_MS = 60_000

/** How long to wait before asking again after `tries` earlier failures. Undefined to give up. */
export function retryDelay(error: ModelError, tries: number, retries = RETRIES): number | undefined {
  const ms = error.retryAfterMs ?? FIRST_BACKOFF_MS * 2 ** tries
  return error.retryable && tries < retries && ms <= LONGEST_WAIT_MS ? ms : undefined
}

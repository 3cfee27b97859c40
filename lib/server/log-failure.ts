import { messageOf } from '../text/input-error'
import { removeSecrets } from '../text/secrets'

/** Logs a fault of ours, and gives its message. Neither holds a key. */
export function logFailure(error: unknown): string {
  const text = error instanceof Error ? (error.stack ?? error.message) : String(error)
  console.error(removeSecrets(text, { keys: [], shapes: true }).value)
  return removeSecrets(messageOf(error), { keys: [], shapes: true }).value
}

import { messageOf } from '../base/input-error'
import { withoutKeyShapes } from '../redaction/secrets'

/** Logs a fault of ours, and gives its message. Neither holds a key. */
export function logFailure(error: unknown): string {
  const text = error instanceof Error ? (error.stack ?? error.message) : String(error)
  console.error(withoutKeyShapes(text))
  return withoutKeyShapes(messageOf(error))
}

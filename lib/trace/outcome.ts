import { failedCheck } from './check'
import type { Outcome } from './events'
import type { Call } from './run'

/** What became of a call that is over, whatever the model was then shown. */
export function outcomeOf({ guard, decided, attempts, tool }: Call): Outcome {
  const ended = attempts.at(-1)?.ended
  if (ended) {
    const { failure } = ended
    if (!failure) return 'ok'
    return failure === 'stopped' || (failure === 'timeout' && tool?.effect !== 'read-only') ? 'unknown' : 'error'
  }
  if (guard && failedCheck(guard.checks)) return 'refused'
  if (decided?.approved === false) return 'denied'
  return attempts.length === 0 ? 'refused' : 'unknown'
}

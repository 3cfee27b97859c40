import type { Call, Iteration } from '../trace/run'

/** The model asked for nothing but tools that had just failed. */
export const onlyRetries = ({ calls }: Iteration): boolean =>
  calls.length > 0 && calls.every((call) => call.modelRetry > 0)

/** The call failed, and the next iteration asked for its tool again. */
export function wasRetried({ observed, iteration, request }: Call): boolean {
  if (observed?.outcome === 'ok') return false
  return iteration.turn.iterations[iteration.number]?.calls.some((next) => next.request.name === request.name) ?? false
}

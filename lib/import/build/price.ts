import { priceCall } from '../../cost/prices/price-call'
import type { BuiltCall } from './thread'

/** Each call has the price of its own day. One with no time is taken to follow the call before it. */
export function priceAttempts(attempts: BuiltCall[], start: number): void {
  let time = start
  for (const attempt of attempts) {
    time = attempt.started.at ?? attempt.ended.at ?? time
    Object.assign(attempt.ended, priceCall(attempt, time))
  }
}

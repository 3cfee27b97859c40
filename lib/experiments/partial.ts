import { formatCount, plural } from '../base/format'
import { type Experiment, STOP_WORDS } from './experiment'
import { settle, attemptCount } from './attempt'

/** How much of a stopped experiment has a result, where that is not all of it. */
export interface Coverage {
  answered: number
  planned: number
  /** Attempts that the provider failed on. */
  failed: number
  /** It was cancelled or otherwise stopped before every attempt had been tried. No verdict is then given. */
  early: boolean
}

/** Null while the experiment runs, and once every attempt has a result. */
export function partialOf({ shape, trials, stop }: Experiment<unknown, unknown>): Coverage | null {
  const { answered, failed } = settle(trials)
  const planned = attemptCount(shape)
  if (!stop || answered.length >= planned) return null
  return { answered: answered.length, planned, failed: failed.length, early: answered.length + failed.length < planned }
}

/** The sentence that a partial result begins with. */
export function partialWords(
  { answered, planned, failed, early }: Coverage,
  stop: Experiment<unknown, unknown>['stop'],
) {
  const causes = [
    early && stop && STOP_WORDS[stop.reason].toLowerCase(),
    failed > 0 && `the provider failed on ${formatCount(failed)}`,
  ]
  return `Partial result, from ${formatCount(answered)} of ${plural(planned, 'attempt')} (${causes.filter(Boolean).join('; ')}).`
}

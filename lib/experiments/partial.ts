import { formatCount, plural } from '../base/format'
import { type Experiment, STOP_WORDS } from './experiment'
import { settle, attemptCount, type Failed } from './attempt'

/** How much of a stopped experiment has a result, where that is not all of it. */
export interface Coverage {
  answered: number
  planned: number
  /** Attempts that the provider failed on, or whose program could not be run. */
  failed: number
  /** How many of those were the program's. */
  unseen?: number
  /** It was cancelled or otherwise stopped before every attempt had been tried. No verdict is then given. */
  early: boolean
}

export const agentErrorsIn = (failed: Failed[]): Failed[] => failed.filter(({ failure }) => failure.kind === 'agent')

/** Who failed, and how often. */
export const failedWords = (failed: Failed[]): string =>
  agentErrorsIn(failed).length > 0
    ? `${plural(failed.length, 'attempt')} could not be run`
    : `The provider failed on ${plural(failed.length, 'attempt')}`

/** Null while the experiment runs, and once every attempt has a result. */
export function partialOf({ shape, trials, stop }: Experiment<unknown, unknown>): Coverage | null {
  const { answered, failed } = settle(trials)
  const planned = attemptCount(shape)
  if (!stop || answered.length >= planned) return null
  const unseen = agentErrorsIn(failed).length || undefined
  return {
    answered: answered.length,
    planned,
    failed: failed.length,
    unseen,
    early: answered.length + failed.length < planned,
  }
}

/** The sentence that a partial result begins with. */
export function partialWords(
  { answered, planned, failed, unseen = 0, early }: Coverage,
  stop: Experiment<unknown, unknown>['stop'],
) {
  const causes = [
    early && stop && STOP_WORDS[stop.reason].toLowerCase(),
    failed > unseen && `the provider failed on ${formatCount(failed - unseen)}`,
    unseen > 0 && `${formatCount(unseen)} could not be run`,
  ]
  return `Partial result, from ${formatCount(answered)} of ${plural(planned, 'attempt')} (${causes.filter(Boolean).join('; ')}).`
}

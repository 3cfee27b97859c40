import { formatCount, formatUsd, plural } from '../base/format'
import type { Attempt, Estimate, ExperimentStop, Spend } from './attempt'
import type { ExperimentHead } from './experiment-schema'

export type * from './experiment-schema'

export const EXPORT_FORMATS = ['html', 'csv', 'json', 'md'] as const
export type ExportFormat = (typeof EXPORT_FORMATS)[number]

/** `spec` is all that an attempt needs, looked up once, so that a resumed experiment asks what it first asked. */
export interface Experiment<Spec, Result> extends ExperimentHead {
  spec: Spec
  /** Its attempts, under the name that the API gives them. */
  trials: Attempt<Result>[]
}

export const STOP_WORDS: Record<ExperimentStop['reason'], string> = {
  finished: 'Finished',
  limit: 'Stopped at the spending limit',
  provider: 'Stopped by the provider',
  cancelled: 'Cancelled',
  interrupted: 'Interrupted',
  failed: 'Failed',
}

function amountOf({ tokens, costUsd, unpricedTokens }: Spend): string {
  const size = `${formatCount(tokens)} tokens`
  if (unpricedTokens === 0) return `${formatUsd(costUsd)} for ${size}`
  if (unpricedTokens === tokens) return `${size}, with no known price`
  return `${formatUsd(costUsd)} for ${size}, of which ${formatCount(unpricedTokens)} have no known price`
}

export const formatSpend = (spend: Spend): string =>
  amountOf(spend) +
  (spend.dropped ? `, with an estimate for ${plural(spend.dropped, 'request')} stopped in flight` : '') +
  (spend.partial ? `, plus fees with no known price in ${plural(spend.partial, 'request')}` : '')

/** A command's estimate has no tokens, since nothing tells what it will send. */
export const isUnknown = ({ tokens }: Spend): boolean => tokens === 0

export const formatEstimate = (estimate: Estimate): string =>
  `${plural(estimate.trials, 'attempt')}, ${isUnknown(estimate) ? 'at a cost that the first ones will show' : `≈ ${formatSpend(estimate)}`}`

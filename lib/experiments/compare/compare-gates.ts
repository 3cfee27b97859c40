import { settle } from '../attempt'
import { agentErrorsIn, failedWords } from '../partial'
import type { CompareExperiment } from './comparison'
import { costGate, type Gate, successGate } from '../gates'
import { type CompareReport, compareReportOf } from './report'
import { firstMissesOf } from './write-report'

export interface Thresholds {
  minPass?: number
  maxMeanCost?: number
}

/** Every variant is held to the thresholds, the baseline too. */
const thresholdGates = (report: CompareReport, { minPass, maxMeanCost }: Thresholds): Gate[] =>
  report.variants.flatMap((variant, index) => {
    const tried = { ...variant, rate: variant.success.value }
    const detail = firstMissesOf(report, index)
      .map(([task, run, why]) => `Task ${task}, run ${run}, failed the check: ${why}`)
      .join('\n')
    const meanUsd = variant.total.unpricedTokens > 0 ? null : variant.costUsd.value
    return [
      { ...successGate(tried, minPass), detail },
      ...(maxMeanCost === undefined ? [] : [costGate(tried, meanUsd, maxMeanCost)]),
    ]
  })

/** An agent that crashes before its first call is in no rate, and must not pass for that. */
function launchGate({ name, trials }: CompareExperiment): Gate {
  const errors = agentErrorsIn(settle(trials).failed)
  const problem = errors.length > 0 ? `${failedWords(errors)}, which fails the experiment.` : undefined
  return { subject: name, name: 'Runs every attempt', problem, detail: errors[0]?.failure.message }
}

export const compareGatesOf = (experiment: CompareExperiment, thresholds: Thresholds): Gate[] => [
  ...(experiment.spec.folder === undefined ? [] : [launchGate(experiment)]),
  ...thresholdGates(compareReportOf(experiment), thresholds),
]

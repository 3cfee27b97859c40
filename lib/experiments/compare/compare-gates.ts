import { costGate, type Gate, successGate } from '../gates'
import type { CompareReport } from './report'
import { firstMissesOf } from './write-report'

export interface Thresholds {
  minPass?: number
  maxMeanCost?: number
}

/** Every variant is held to the thresholds, the baseline too. */
export const compareGatesOf = (report: CompareReport, { minPass, maxMeanCost }: Thresholds): Gate[] =>
  report.variants.flatMap((variant, index) => {
    const tried = { ...variant, rate: variant.success.value }
    const detail = firstMissesOf(report, index)
      .map(([task, run, why]) => `Task ${task}, run ${run}: ${why}`)
      .join('\n')
    const meanUsd = variant.total.unpricedTokens > 0 ? null : variant.costUsd.value
    return [
      { ...successGate(tried, minPass), detail },
      ...(maxMeanCost === undefined ? [] : [costGate(tried, meanUsd, maxMeanCost)]),
    ]
  })

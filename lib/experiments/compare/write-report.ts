import { stringify } from 'csv-stringify/sync'
import { CSV_OPTIONS } from '../../base/csv-options'
import { formatCount, preview } from '../../base/format'
import { modelName } from '../../scenario/model'
import type { ExportFormat } from '../experiment'
import { type Block, markdownOf } from '../report-text'
import { itemAt } from '../selection/selection'
import { settledInOrder } from '../attempt'
import { paragraphsOf, verdictOf, verdictPartsOf } from '../verdict/verdict'
import type { CompareExperiment } from './comparison'
import { htmlReportOf } from './html-report'
import { type CompareReport, compareReportOf, savingsOf, usableSavingsOf, type VariantReport } from './report'
import { figureRowsOf, formatCost, measureText, missesOf, notesOf, statusOf, warningsOf } from './report-words'

const MOST_MISSES = 5

/** A variant's first failed runs, each as its task, its id and the checks that failed. */
export const firstMissesOf = ({ runs }: CompareReport, index: number): [task: string, run: string, why: string][] =>
  runs
    .filter(({ variant, result }) => variant === index && !result.passed)
    .slice(0, MOST_MISSES)
    .map(({ case: task, result }) => [String(task + 1), result.run, preview(missesOf(result), 70)])

/** The summary, for the terminal and for Markdown. */
export function compareBlocksOf(experiment: CompareExperiment, report: CompareReport, volume = 0): Block[] {
  const verdict = verdictPartsOf(experiment, report)
  const savings = usableSavingsOf(report, volume).map(({ name, saved }) => [
    name,
    measureText(saved, formatCost(report)),
  ])
  const misses = report.variants.flatMap(({ name }, index) =>
    firstMissesOf(report, index).map((miss) => [name, ...miss]),
  )
  const saved = report.unit === 'usd' ? 'Saved' : 'Tokens saved'
  return [
    ...warningsOf(experiment.spec),
    statusOf(experiment),
    ...(verdict ? paragraphsOf(verdict) : []),
    figureRowsOf(report),
    ...(volume && savings.length > 0 ? [[[`Over ${formatCount(volume)} runs`, saved], ...savings]] : []),
    ...(misses.length > 0 ? [[['First misses', 'Task', 'Run', 'Failed check'], ...misses]] : []),
    ...notesOf(experiment, report),
  ]
}

const CSV_COLUMNS =
  'variant model task repeat message run outcome why judged stop answer tokens inputTokens cachedTokens costUsd modelCalls toolCalls ms judgeTokens judgeCostUsd'.split(
    ' ',
  )

/** Tasks and repeats count from 1. */
function rowsOf({ spec, trials }: CompareExperiment) {
  return settledInOrder(trials).map((attempt) => {
    const { name, model } = itemAt(spec.variants, attempt.variant)
    const { message } = itemAt(spec.design.tasks, attempt.case)
    const place = {
      variant: name,
      model: model ? modelName(model.choice) : 'result' in attempt ? attempt.result.models?.join(' ') : undefined,
      task: attempt.case + 1,
      repeat: attempt.repeat + 1,
      message,
    }
    if ('failure' in attempt)
      return {
        ...place,
        outcome: attempt.failure.kind === 'agent' ? 'agent-error' : 'provider-failure',
        why: attempt.failure.message,
        ...attempt.cost,
      }
    const { passed, bill, judge, ...ran } = attempt.result
    return {
      ...place,
      ...ran,
      ...bill,
      outcome: passed ? 'pass' : 'fail',
      why: missesOf(attempt.result),
      judged: judge && 'model-judged',
      judgeTokens: judge?.tokens,
      judgeCostUsd: judge?.costUsd,
    }
  })
}

/** What `--json` prints. */
export function compareSummaryOf(experiment: CompareExperiment, report: CompareReport, volume?: number) {
  const { id, spec, stop } = experiment
  const { unit, sample, totals, partial, baselineFails } = report
  const brief = ({ value, before, after, interval, verdict }: NonNullable<VariantReport['difference']>['cost']) => ({
    value,
    before,
    after,
    interval,
    verdict,
  })
  const leader = verdictPartsOf(experiment, report)?.leader
  return {
    id,
    stop,
    warning: warningsOf(spec).join(' ') || undefined,
    verdict: verdictOf(experiment, report),
    recommendation: leader ? { variant: leader.name, decision: leader.decision, moreTasks: leader.moreTasks } : null,
    acceptableLoss: report.acceptableLoss,
    partial,
    baselineFails,
    unit,
    sample,
    judge: spec.judge && modelName(spec.judge.choice),
    variants: report.variants.map(({ success, cost: _, difference, ...variant }, index) => ({
      ...variant,
      rate: success.value,
      interval: success.interval,
      meanInputTokens: variant.inputTokens.value,
      meanCostUsd: variant.costUsd.value,
      difference: difference && { success: brief(difference.success), cost: brief(difference.cost) },
      runs: report.runs.flatMap((attempt) =>
        attempt.variant === index ? [attempt.result.run, ...(attempt.result.otherRuns ?? [])] : [],
      ),
    })),
    savings: volume === undefined ? undefined : savingsOf(report, volume),
    spent: totals.spent,
    totals,
    notes: notesOf(experiment, report),
  }
}

export function writeCompareReport(experiment: CompareExperiment, format: ExportFormat): string {
  if (format === 'csv') return stringify(rowsOf(experiment), { ...CSV_OPTIONS, columns: CSV_COLUMNS })
  const report = compareReportOf(experiment)
  if (format === 'html') return htmlReportOf(experiment, report)
  if (format === 'json')
    return JSON.stringify(
      { ...compareSummaryOf(experiment, report), setup: experiment.spec, runs: rowsOf(experiment) },
      null,
      2,
    )
  return markdownOf(`Experiment: ${experiment.name}`, compareBlocksOf(experiment, report))
}

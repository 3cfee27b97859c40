import { stringify } from 'csv-stringify/sync'
import { CSV_OPTIONS } from '../../base/csv-options'
import { formatCount, preview } from '../../base/format'
import { modelName } from '../../scenario/model'
import { type ExportFormat, STOP_WORDS } from '../experiment'
import { type Block, formatInterval, formatRate, markdownOf } from '../report-text'
import { itemAt } from '../selection/selection'
import type { Measure } from '../statistics'
import { settledInOrder } from '../attempt'
import type { CompareExperiment } from './comparison'
import { type CompareReport, compareReportOf, savingsOf, type VariantReport } from './report'
import {
  figuresOf,
  type FigureFormat,
  formatCost,
  hasScriptedVariant,
  compareMethodOf,
  missesOf,
  notesOf,
  SCRIPTED_COMPARE_WARNING,
} from './report-words'
import { verdictOf } from './verdict'

const MOST_MISSES = 5

const cell = ({ value, interval }: Measure, format: FigureFormat) =>
  value === null ? '–' : `${format(value)}${interval ? ` (${formatInterval(interval, format)})` : ''}`

/** The summary, for the terminal and for Markdown. Variants are columns, since there are more figures than variants. */
export function compareBlocksOf(experiment: CompareExperiment, report: CompareReport, volume?: number): Block[] {
  const { spec, stop } = experiment
  const row = (label: string, text: (variant: VariantReport) => string) => [label, ...report.variants.map(text)]
  const figures = [
    row('Per run', ({ name }) => name),
    row('Passed', ({ passed, trials }) => `${formatCount(passed)} of ${formatCount(trials)}`),
    row(spec.judge ? 'Success, model-judged' : 'Success', ({ success }) => cell(success, formatRate)),
    ...figuresOf(report).map(({ label, of, format }) => row(label, (variant) => cell(of(variant), format))),
    row('Ended by a cap', ({ capped }) => formatCount(capped)),
    row('Provider failures', ({ errors }) => formatCount(errors)),
  ]
  const savings = savingsOf(report, volume ?? 0).map(({ name, saved, failures }) => [
    name,
    cell(saved, formatCost(report)),
    cell(failures, formatCount),
  ])
  const misses = report.variants.flatMap(({ name }, index) =>
    report.runs
      .filter(({ variant, result }) => variant === index && !result.passed)
      .slice(0, MOST_MISSES)
      .map(({ case: task, result }) => [name, String(task + 1), result.run, preview(missesOf(result), 70)]),
  )
  const saved = report.unit === 'usd' ? 'Saved' : 'Tokens saved'
  return [
    ...(hasScriptedVariant(spec) ? [SCRIPTED_COMPARE_WARNING] : []),
    `${compareMethodOf(spec)}. ${stop ? STOP_WORDS[stop.reason] : 'Still running'}.`,
    ...[verdictOf(experiment, report) ?? []].flat(),
    figures,
    ...(volume && savings.length > 0
      ? [[[`Over ${formatCount(volume)} runs`, saved, 'More failures'], ...savings]]
      : []),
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
      model: modelName(model.choice),
      task: attempt.case + 1,
      repeat: attempt.repeat + 1,
      message,
    }
    if ('failure' in attempt)
      return { ...place, outcome: 'provider-failure', why: attempt.failure.message, ...attempt.cost }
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
  return {
    id,
    stop,
    warning: hasScriptedVariant(spec) ? SCRIPTED_COMPARE_WARNING : undefined,
    verdict: verdictOf(experiment, report),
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
      runs: report.runs.flatMap((attempt) => (attempt.variant === index ? attempt.result.run : [])),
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
  if (format === 'json')
    return JSON.stringify(
      { ...compareSummaryOf(experiment, report), setup: experiment.spec, runs: rowsOf(experiment) },
      null,
      2,
    )
  return markdownOf(`Experiment: ${experiment.name}`, compareBlocksOf(experiment, report))
}

import { sumOf } from '../../base/sum'
import { formatCount, formatMs, formatUsd, plural } from '../../base/format'
import { modelName } from '../../scenario/model'
import { formatSpend } from '../experiment'
import type { Measure } from '../statistics'
import type { CompareExperiment, Comparison, GradedRun } from './comparison'
import { taskChecksOf } from './design'
import { FEW_TASKS, type CompareReport, type VariantReport } from './report'

export type FigureFormat = (value: number) => string

export const formatCost = ({ unit }: CompareReport): FigureFormat => (unit === 'usd' ? formatUsd : formatCount)
const formatCalls: FigureFormat = (calls) => calls.toFixed(1)

/** The columns of the table, after success. */
export function figuresOf(
  report: CompareReport,
): { label: string; of: (variant: VariantReport) => Measure; format: FigureFormat }[] {
  const about = report.estimated ? '≈ ' : ''
  const hasMoney = report.variants.some(({ costUsd }) => costUsd.value)
  return [
    { label: `${about}Tokens`, of: ({ tokens }) => tokens, format: formatCount },
    ...(hasMoney ? [{ label: `${about}Cost`, of: ({ costUsd }: VariantReport) => costUsd, format: formatUsd }] : []),
    {
      label: `${about}${report.unit === 'usd' ? 'Cost' : 'Tokens'} per success`,
      of: ({ perSuccess }) => perSuccess,
      format: formatCost(report),
    },
    { label: 'Model calls', of: ({ modelCalls }) => modelCalls, format: formatCalls },
    { label: 'Tool calls', of: ({ toolCalls }) => toolCalls, format: formatCalls },
    { label: 'Latency', of: ({ ms }) => ms, format: formatMs },
  ]
}

export const SCRIPTED_COMPARE_WARNING =
  'The scripted model is not an AI: it follows fixed rules, at example prices. This shows how an experiment works, and proves nothing about a real model.'

export const hasScriptedVariant = ({ variants }: Comparison): boolean =>
  variants.some(({ model }) => model.choice.provider === 'scripted')

export function compareMethodOf({ variants, design: { tasks, repeats } }: Comparison): string {
  const models = [...new Set(variants.map(({ model }) => modelName(model.choice)))].join(', ')
  return `${plural(tasks.length, 'task')} × ${plural(variants.length, 'variant')} × ${plural(repeats, 'repeat')} on ${models}`
}

function cacheNote({ runs, variants, unit }: CompareReport): string {
  const cached = sumOf(runs, ({ result }) => result.cachedTokens)
  if (cached === 0)
    return 'No cache reads were reported, so all input is priced as fresh. A cache would help the variants that send the most, and one that is not reported can still shorten later runs.'
  const helped = variants.flatMap(({ name, trials }, index) => {
    const own = runs.filter(({ variant }) => variant === index).map(({ result }) => result.borrowed)
    const [tokens, usd] = [sumOf(own, (cost) => cost.tokens) / trials, sumOf(own, (cost) => cost.costUsd ?? 0) / trials]
    return tokens > 0
      ? `${name} ${formatCount(tokens)} tokens${unit === 'usd' ? ` (${formatUsd(usd)} saved)` : ''}`
      : []
  })
  const read = `The provider read ${plural(cached, 'token')} from its cache, and costs count them at that rate.`
  return helped.length === 0
    ? `${read} No run read more than it had sent itself, so no attempt is seen to have helped a later one.`
    : `${read} Some were left there by earlier attempts, which a new question might not find. Per run, at least: ${helped.join(', ')}.`
}

/** What a reader must know before relying on the figures. */
export function notesOf({ spec: { design, judge }, shape }: CompareExperiment, report: CompareReport): string[] {
  const { runs, totals, sample, unit } = report
  const about = (key: keyof Pick<GradedRun, 'denied' | 'wrote' | 'unanswered'>, words: (tools: string) => string) => {
    const hit = runs.filter(({ result }) => result[key].length > 0)
    const tools = [...new Set(hit.flatMap(({ result }) => result[key]))].join(', ')
    return hit.length > 0 && `In ${plural(hit.length, 'run')}, ${words(tools)}`
  }
  const unchecked = design.tasks.filter((task) => taskChecksOf(design, task).length === 0).length
  return [
    report.partial &&
      'Each variant’s own figures are over the runs that it has. Differences and savings count only the tasks that both variants have a result for.',
    unchecked > 0 && `For ${plural(unchecked, 'task')} with no check, any answer counts as a success.`,
    judge &&
      `Success is model-judged, by ${modelName(judge.choice)}, which can be wrong. Judging cost ${formatSpend(totals.judge)}; no variant's figures include that.`,
    about('denied', (tools) => `a call to ${tools} was denied, because this experiment does not allow it.`),
    about(
      'wrote',
      (tools) => `${tools} changed an outside system. Nothing resets that, so attempts may have affected each other.`,
    ),
    about('unanswered', (tools) => `${tools} had no recorded result to give, and the model got an error.`),
    sample === 'run'
      ? `With fewer than ${FEW_TASKS} tasks each run counts as a sample, so the 95% intervals hold for ${shape.cases === 1 ? 'this task' : 'these tasks'} only.`
      : 'Intervals are 95%. Each task counts as one sample, and repeats sharpen its mean.',
    unit === 'tokens' && 'A model here is free or has no price, so cost is compared in tokens.',
    `Each attempt began with fresh built-in state, and the variants took turns. ${cacheNote(report)}`,
    `The bills of ${plural(runs.length, 'run')} add up to ${formatSpend(totals.runs)}.${totals.lost.tokens > 0 ? ` Attempts that failed or were cut short took another ${formatSpend(totals.lost)}.` : ''}`,
  ].flatMap((note) => note || [])
}

export const missesOf = ({ checks }: GradedRun): string =>
  checks
    .filter(({ passed }) => !passed)
    .map(({ check, why }) => (why ? `${check} (${why})` : check))
    .join('; ')

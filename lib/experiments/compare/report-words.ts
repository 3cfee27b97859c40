import { sumOf } from '../../base/sum'
import { formatCount, formatMs, formatUsd, plural, preview } from '../../base/format'
import { modelName } from '../../scenario/model'
import { unappliedNote } from '../../variants/unapplied'
import { ignoresMessage } from '../command/programs'
import { formatSpend, STOP_WORDS } from '../experiment'
import { formatInterval, formatRate } from '../report-text'
import type { Measure } from '../statistics'
import type { CompareExperiment, Comparison, GradedRun } from './comparison'
import { isChecked, taskKeyOf } from './design'
import { isFresh } from './fresh'
import { costIn, FEW_TASKS, type CompareReport, type VariantReport } from './report'

export type FigureFormat = (value: number) => string

export const formatCost = ({ unit }: CompareReport): FigureFormat => (unit === 'usd' ? formatUsd : formatCount)
export const runCostOf = (report: CompareReport, ran: GradedRun): string =>
  `${formatCost(report)(costIn(report.unit, ran) ?? 0)}${report.unit === 'usd' ? '' : ' tokens'}`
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

/** The mark on a variant's success, where a model decided some of it. */
export const judgedMarkOf = ({ judged, trials }: VariantReport): string | undefined =>
  judged === 0
    ? undefined
    : judged === trials
      ? 'model-judged'
      : `${formatCount(judged)} of ${formatCount(trials)} model-judged`

export const measureText = ({ value, interval }: Measure, format: FigureFormat): string =>
  value === null ? '–' : `${format(value)}${interval ? ` (${formatInterval(interval, format)})` : ''}`

/** The table as text. Variants are columns, since there are more figures than variants. */
export function figureRowsOf(report: CompareReport): string[][] {
  const row = (label: string, text: (variant: VariantReport) => string) => [label, ...report.variants.map(text)]
  return [
    row('Per run', ({ name }) => name),
    row('Passed', ({ passed, trials }) => `${formatCount(passed)} of ${formatCount(trials)}`),
    row('Success', (each) => [measureText(each.success, formatRate), judgedMarkOf(each) ?? []].flat().join(', ')),
    ...figuresOf(report).map(({ label, of, format }) => row(label, (variant) => measureText(of(variant), format))),
    row('Ended by a cap', ({ capped }) => formatCount(capped)),
    row('Without a result', ({ errors }) => formatCount(errors)),
  ]
}

const SCRIPTED_WARNING =
  'The scripted model is not an AI: it follows fixed rules, at example prices. This shows how an experiment works, and proves nothing about a real model.'

export const isScripted = ({ variants, design }: Comparison): boolean =>
  design.scripted !== undefined || variants.some(({ model }) => model?.choice.provider === 'scripted')

/** What a person must know of the set-up, before it runs and after. */
export function warningsOf(spec: Comparison): string[] {
  const { design } = spec
  return [
    isScripted(spec) && SCRIPTED_WARNING,
    ignoresMessage(design) && 'The command has no {message}, so every task is the same to it, and they count as one.',
    ...design.variants.map((variant) => unappliedNote(variant, design.command ? 'command' : 'loop')),
  ].flatMap((warning) => warning || [])
}

export function compareMethodOf({ spec: { variants, design }, trials }: CompareExperiment): string {
  const { tasks, repeats, command } = design
  const models = new Set([
    ...variants.flatMap(({ model }) => (model ? modelName(model.choice) : [])),
    ...trials.flatMap((attempt) => ('result' in attempt && attempt.result.models) || []),
  ])
  const size = `${plural(tasks.length, 'task')} × ${plural(variants.length, 'variant')} × ${plural(repeats, 'repeat')}`
  return [size, command && `of ${preview(command.join(' '))}`, models.size > 0 && `on ${[...models].join(', ')}`]
    .filter(Boolean)
    .join(' ')
}

export const statusOf = (experiment: CompareExperiment): string =>
  `${compareMethodOf(experiment)}. ${experiment.stop ? STOP_WORDS[experiment.stop.reason] : 'Still running'}.`

function cacheNote({ runs, variants, unit }: CompareReport): string {
  const cached = sumOf(runs, ({ result }) => result.cachedTokens)
  if (cached === 0)
    return 'No cache reads were reported, so all input is priced as fresh. A cache would help the variants that send the most, and one that is not reported can still shorten later runs.'
  const helped = variants.flatMap(({ name, trials }, index) => {
    const own = runs.filter(({ variant }) => variant === index).map(({ result }) => result.borrowed)
    const tokens = sumOf(own, (cost) => cost.tokens) / trials
    const usd = sumOf(own, (cost) => cost.costUsd ?? 0) / trials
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
  const unchecked = design.tasks.filter((task) => !isChecked(design, task)).length
  const copies = design.tasks.length - new Set(design.tasks.map(taskKeyOf)).size
  const judged = sumOf(report.variants, (variant) => variant.judged)
  return [
    report.partial &&
      'Each variant’s own figures are over the runs that it has. Differences and savings count only the tasks that both variants have a result for.',
    unchecked > 0 &&
      `For ${plural(unchecked, 'task')} with no check, any answer counts as a success in the table, and that is no evidence for shipping.`,
    copies > 0 && `Tasks that ask the same thing count once in the verdict, which sets aside ${formatCount(copies)}.`,
    judge &&
      judged > 0 &&
      `The success of ${formatCount(judged)} of ${plural(runs.length, 'run')} is model-judged, by ${modelName(judge.choice)}, which can be wrong. Everything else is measured. Judging cost ${formatSpend(totals.judge)}; no variant's figures include that.`,
    about('denied', (tools) => `a call to ${tools} was denied, because this experiment does not allow it.`),
    about(
      'wrote',
      (tools) => `${tools} changed an outside system. Nothing resets that, so attempts may have affected each other.`,
    ),
    about('unanswered', (tools) => `${tools} had no recorded result to give, and the model got an error.`),
    shape.variants > 1 &&
      'The verdict counts tasks, not repeats, and aims to be wrong at most 1 time in 20 however often tasks are added. It holds for traffic like these tasks, and cannot see a rare, very costly one that has not come up.',
    sample === 'run'
      ? `With fewer than ${FEW_TASKS} tasks the table takes each run as a sample, so its 95% intervals hold for ${shape.cases === 1 ? 'this task' : 'these tasks'} only.`
      : 'The table’s intervals are 95%, with each task as one sample.',
    unit === 'tokens' && 'A model here is free or has no price, so cost is compared in tokens.',
    design.command
      ? 'The bill has the model calls that passed the proxy. The agent’s tools really ran, so outside each attempt’s own folder they may have affected each other.'
      : `Each attempt began with fresh built-in state${isFresh(design) ? ', a new folder and its own copy of each local server' : ''}.`,
    `The variants took turns. ${cacheNote(report)}`,
    `The bills of ${plural(runs.length, 'run')} add up to ${formatSpend(totals.runs)}.${totals.lost.tokens > 0 ? ` Attempts that failed or were cut short took another ${formatSpend(totals.lost)}.` : ''}`,
  ].flatMap((note) => note || [])
}

export const missesOf = ({ checks }: GradedRun): string =>
  checks
    .filter(({ passed }) => !passed)
    .map(({ check, why }) => (why ? `${check} (${why})` : check))
    .join('; ')

import { formatCount, plural, preview } from '../../base/format'
import { groupBy } from '../../base/sum'
import { isCap } from '../../trace/listing/rollup'
import type { CompareExperiment } from '../compare/comparison'
import { sharedStateWarning } from '../compare/fresh'
import type { CompareReport, VariantReport } from '../compare/report'
import { missesOf } from '../compare/report-words'
import { partialWords } from '../partial'
import { formatRate } from '../report-text'
import { LEAST_SAVING, MOST_MORE } from './finding'
import { leaderOf, type Recommendation } from './recommend'

/** One variant's recommendation, in words. */
export interface Ruling extends Recommendation {
  /** Its place among the variants. */
  variant: number
  name: string
  label: string
  why: string
}

export interface Verdict {
  /** What makes the rest unsafe to rely on. */
  warnings: string[]
  headline: string
  /** The variant that the headline is about. */
  leader?: Ruling
  rulings: Ruling[]
}

const OBSTACLES = {
  'no-runs': 'No task has a result under both it and the baseline.',
  'no-success': 'Neither it nor the baseline passed a task.',
  'no-checks': 'No check says whether the answers are right, so add one.',
  'missing-attempts': 'Too many of its attempts have no result, so resume the experiment.',
}

function labelOf({ decision, reason, moreTasks }: Recommendation): string {
  if (decision !== 'undecided') return decision === 'ship' ? 'Ship it' : 'Do not ship'
  if (reason !== 'undecided') return 'No verdict'
  return moreTasks === null ? 'Too close to call' : `About ${plural(moreTasks, 'more task')}`
}

function costClause(ratio: number, { unit }: CompareReport): string {
  const size = formatRate(Math.abs(ratio - 1))
  if (Math.abs(ratio - 1) < 0.001) return unit === 'usd' ? 'costs the same' : 'uses as many tokens'
  if (unit === 'usd') return `costs ${size} ${ratio < 1 ? 'less' : 'more'}`
  return `uses ${size} ${ratio < 1 ? 'fewer' : 'more'} tokens`
}

function groundsOf({ reason, tasks, moreTasks, success, costRatio }: Recommendation, acceptable: number): string {
  const count = plural(tasks, 'task')
  const accepted = `the ${acceptable} that you accept`
  const worst = Math.max(0, -100 * (success?.interval[0] ?? -1))
  if (reason === 'ship') return `Over ${count}, it loses at worst ${Number(worst.toFixed(1))} points of ${accepted}.`
  if (reason === 'loses-success')
    return `Over ${count}, it is shown to lose more than the ${acceptable} points that you accept.`
  if (reason === 'saves-too-little')
    return `Over ${count}, ${(costRatio?.interval?.[0] ?? 0) > 1 ? 'it clearly raises the bill' : `it saves under ${formatRate(LEAST_SAVING)} at best`}.`
  if (reason !== 'undecided') return OBSTACLES[reason]
  const open =
    worst > acceptable
      ? `${count} cannot rule out a loss of ${Math.ceil(worst)} points, against ${accepted}.`
      : `Its success holds, but ${count} cannot show that it saves.`
  return moreTasks === null ? `${open} ${formatCount(MOST_MORE)} more would hardly settle it.` : open
}

function whyOf(recommendation: Recommendation, report: CompareReport, acceptable: number): string {
  const { success, costRatio, reason } = recommendation
  const grounds = groundsOf(recommendation, acceptable)
  if (!success || reason === 'no-success') return grounds
  const cost = costRatio ? `${costClause(costRatio.value, report)} per success, and ` : ''
  const passes = reason === 'no-checks' ? 'answers' : 'passes'
  return `It ${cost}${passes} ${formatRate(success.after)} against the baseline’s ${formatRate(success.before)}. ${grounds}`
}

function failingBaseline({ name, passed, trials }: VariantReport, { runs }: CompareReport): string {
  const misses = runs.flatMap(({ variant, result }) => (variant === 0 && !result.passed ? result : []))
  const causes = groupBy(misses, (ran) =>
    isCap(ran.stop) ? `ended at the ${ran.stop.replace('-', ' ')}` : `failed “${preview(missesOf(ran), 80)}”`,
  )
  const [cause, { length }] = [...causes].reduce((most, each) => (each[1].length > most[1].length ? each : most))
  const share = `${passed === 0 ? 'none' : `only ${formatCount(passed)}`} of ${plural(trials, 'run')}`
  return `The baseline fails: ${name} passed ${share}, and ${formatCount(length)} ${cause}. Mend that before you rely on a saving.`
}

/** A variant that was not applied in whole, or a bill that lacks some requests, would mislead. */
function proxyProblemsIn({ runs, variants }: CompareReport): string[] {
  const met = runs.flatMap(({ variant, result }) => (result.problems ?? []).map((problem) => ({ variant, problem })))
  return [...groupBy(met, ({ problem }) => problem)].map(([problem, own]) => {
    const names = variants.filter((_, index) => own.some(({ variant }) => variant === index)).map(({ name }) => name)
    return `Under ${names.join(' and ')}: ${problem}`
  })
}

function headlineOf({ name, decision, reason, moreTasks, label }: Ruling, count: number): string {
  if (decision === 'ship') return `Ship it: ${name}.`
  if (decision === 'do-not-ship') return `Do not ship ${count === 1 ? name : 'any of these variants'}.`
  return reason === 'undecided' && moreTasks !== null ? `${label} would settle it.` : `${label}.`
}

/** Null while the experiment runs. */
export function verdictPartsOf({ stop, spec }: CompareExperiment, report: CompareReport): Verdict | null {
  const [first] = report.variants
  if (!stop || !first) return null
  if (report.runs.length === 0)
    return { warnings: [], headline: 'No run finished, so there is nothing to compare.', rulings: [] }
  const acceptable = report.acceptableLoss
  const rulings = report.variants.flatMap(({ name, recommendation: found }, variant) =>
    found ? { ...found, variant, name, label: labelOf(found), why: whyOf(found, report, acceptable) } : [],
  )
  const leader = leaderOf(rulings, acceptable)
  const without =
    report.variants.length === 1
      ? `${first.name} passed ${formatCount(first.passed)} of ${plural(first.trials, 'run')}. A verdict needs a second variant.`
      : 'Resume it for a verdict.'
  const writers = report.runs.filter(({ result }) => result.wrote.length > 0).length
  return {
    warnings: [
      !spec.design.command && writers > 0 && report.runs.length > 1 && sharedStateWarning(spec.design, writers),
      report.baselineFails && failingBaseline(first, report),
      report.partial && partialWords(report.partial, stop),
      ...proxyProblemsIn(report),
    ].flatMap((warning) => warning || []),
    headline: leader ? headlineOf(leader, rulings.length) : without,
    leader,
    rulings,
  }
}

/** A lone variant's label is the headline already. */
export const paragraphsOf = ({ warnings, headline, rulings }: Verdict): string[] => [
  ...warnings,
  headline,
  ...rulings.map(({ name, label, why }) => `${name}: ${rulings.length > 1 ? `${label}. ` : ''}${why}`),
]

/** The whole verdict as one text. */
export function verdictOf(experiment: CompareExperiment, report: CompareReport): string | null {
  const verdict = verdictPartsOf(experiment, report)
  return verdict && paragraphsOf(verdict).join(' ')
}

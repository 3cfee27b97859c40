import { groupBy } from '../../base/sum'
import { formatCount, plural, preview } from '../../base/format'
import { isCap } from '../../trace/listing/rollup'
import { partialWords } from '../partial'
import { formatInterval, formatPoints, formatRate } from '../report-text'
import type { CompareExperiment } from './comparison'
import { everyCheck } from './design'
import type { CompareReport, VariantReport } from './report'
import { missesOf } from './report-words'

/** Every figure is over the tasks that both variants have a result for, so that the comparison is paired. */
function clauseOf({ name, difference, passed }: VariantReport, report: CompareReport, isChecked: boolean): string {
  if (!difference || difference.cost.value === null) return `${name} has no run to compare`
  if (report.baselineFails && passed === 0) return `${name} passed none`
  const { verdict, value, interval, before } = difference.cost
  const [size, isLess] = [formatRate(Math.abs(value) / (before || 1)), value < 0]
  const change =
    report.unit === 'usd'
      ? `costs ${size} ${isLess ? 'less' : 'more'}`
      : `uses ${size} ${isLess ? 'fewer' : 'more'} tokens`
  const cost = verdict === 'no clear difference' ? 'has no clear difference in cost' : change
  const { verdict: outcome, interval: points, ...success } = difference.success
  const rates = `${formatRate(success.after)} against ${formatRate(success.before)}`
  if (!interval || verdict === 'partial')
    return `${name} ${value === 0 ? 'costs the same' : change}${isChecked ? ` with success at ${rates}` : ''}`
  // With no check, success still says whether a run came to an answer at all.
  if (outcome === 'no clear difference')
    return isChecked
      ? `${name} ${cost}, and the data cannot tell their success apart (${formatInterval(points, formatPoints)} points)`
      : `${name} ${cost}`
  const joint = verdict === 'no clear difference' || verdict === outcome ? 'and' : 'but'
  return `${name} ${cost} ${joint} succeeds ${outcome === 'better' ? 'more' : 'less'} often (${rates})`
}

function failingBaseline({ name, passed, trials }: VariantReport, { runs }: CompareReport): string {
  const misses = runs.flatMap(({ variant, result }) => (variant === 0 && !result.passed ? result : []))
  const causes = groupBy(misses, (ran) =>
    isCap(ran.stop) ? `ended at the ${ran.stop.replace('-', ' ')}` : `failed “${preview(missesOf(ran), 80)}”`,
  )
  const [cause, { length }] = [...causes].reduce((most, each) => (each[1].length > most[1].length ? each : most))
  const share = `${passed === 0 ? 'none' : `only ${formatCount(passed)}`} of ${plural(trials, 'run')}`
  return `The baseline fails: ${name} passed ${share}, and ${formatCount(length)} ${cause}. A lower cost is no saving until it passes.`
}

function comparisonOf({ spec }: CompareExperiment, report: CompareReport, first: VariantReport): string {
  const others = report.variants.slice(1)
  if (others.length === 0) return `There is nothing to compare ${first.name} with: add a second variant.`
  const isChecked = everyCheck(spec.design).length > 0
  const clauses = others.map((variant) => clauseOf(variant, report, isChecked))
  if (!isChecked) clauses.push('no check says whether the answers are right')
  const against = `${first.name}, ${clauses.join('; ')}.`
  if (report.partial?.early) return `Resume it for a verdict: so far, against ${against}`
  if (!report.baselineFails && others.some(({ difference }) => !difference?.cost.interval))
    return `Too few runs to tell, so ${report.partial ? 'resume it' : 'add tasks or repeats'}: so far, against ${against}`
  return `Against ${against}`
}

/** What the data shows, after whatever makes it unsafe to rely on. Null while the experiment runs. */
export function verdictOf(experiment: CompareExperiment, report: CompareReport): string | null {
  const [first] = report.variants
  if (!experiment.stop || !first) return null
  if (report.runs.length === 0) return 'No run finished, so there is nothing to compare.'
  const sentences = [
    report.baselineFails && failingBaseline(first, report),
    report.partial && partialWords(report.partial, experiment.stop),
    comparisonOf(experiment, report, first),
  ]
  return sentences.filter(Boolean).join(' ')
}

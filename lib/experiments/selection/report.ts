import { formatCount, plural, preview } from '../../base/format'
import { modelName } from '../../scenario/model'
import { partialOf, partialWords } from '../partial'
import { formatInterval, formatPoints } from '../report-text'
import { type Difference, differenceOf, type Interval, meanOf, rateOf } from '../statistics'
import { addCost, type Answered, NO_SPEND, samplesOf, settle, type Spend } from '../attempt'
import { callsLabel, type Case, expectedLabel, NO_TOOL } from './case'
import { firstEquals } from './equal-cases'
import {
  itemAt,
  type GradedDecision,
  type SelectionOutcome,
  type Selection,
  type SelectionExperiment,
  type ToolSearch,
} from './selection'

export interface SelectionReport {
  name: string
  /** Those that the model answered. */
  trials: number
  passed: number
  /** Attempts that the provider failed on. No rate counts them. */
  errors: number
  /** The mean over distinct cases. Null with no answers. */
  rate: number | null
  interval: Interval
  outcomes: Record<SelectionOutcome, number>
  /** The mean, where cases bring their own tools. */
  catalogTokens: number | null
  /** Under `defer`: of the answers to cases that expect a tool, those in which it was loaded or kept. */
  found?: { count: number; of: number }
  spent: Spend
  /** Absent while the experiment runs: a verdict that is watched until it turns clear is wrong far too often. */
  difference?: Difference & { baseline: string }
}

/** For each variant: case → 1 or 0 for each answer. A case that repeats an earlier one adds samples to that one. */
export function passesOf(spec: Selection, attempts: SelectionExperiment['trials']): Map<number, number[]>[] {
  const firsts = firstEquals(spec.cases)
  const answered = settle(attempts).answered.map((attempt) => ({ ...attempt, case: itemAt(firsts, attempt.case) }))
  return spec.variants.map((_, index) => samplesOf(answered, index, ({ result }) => Number(result.outcome === 'pass')))
}

export function selectionReportsOf(experiment: SelectionExperiment): SelectionReport[] {
  const { spec, trials, stop } = experiment
  const comparing = {
    of: 'rate',
    comparisons: spec.variants.length - 1,
    stoppedEarly: partialOf(experiment)?.early,
  } as const
  const { answered, failed } = settle(trials)
  const passes = passesOf(spec, trials)
  return spec.variants.map(({ name, baseline }, index) => {
    const isOwn = ({ variant }: { variant: number }) => variant === index
    const results = answered.filter(isOwn).map(({ result }) => result)
    const outcomes = { pass: 0, 'wrong-tool': 0, 'no-tool': 0, 'bad-arguments': 0 }
    for (const { outcome } of results) outcomes[outcome]++
    const searches = results.flatMap(({ search }) => search?.found ?? [])
    const { value: rate, interval } = rateOf(itemAt(passes, index))
    return {
      name,
      trials: results.length,
      passed: outcomes.pass,
      errors: failed.filter(isOwn).length,
      rate,
      interval,
      outcomes,
      catalogTokens: results.length > 0 ? Math.round(meanOf(results.map((result) => result.catalogTokens))) : null,
      found: searches.length > 0 ? { count: searches.filter(Boolean).length, of: searches.length } : undefined,
      spent: trials.filter(isOwn).reduce((spent, { cost }) => addCost(spent, cost), NO_SPEND),
      difference:
        stop && baseline !== null
          ? {
              baseline: itemAt(spec.variants, baseline).name,
              ...differenceOf(itemAt(passes, baseline), itemAt(passes, index), comparing),
            }
          : undefined,
    }
  })
}

/** What goes before the rates and verdicts of a trial that lacks some results. */
export function partialSentence(experiment: SelectionExperiment): string | undefined {
  const partial = partialOf(experiment)
  if (!partial) return undefined
  return `${partialWords(partial, experiment.stop)} Resume it for ${partial.early ? 'a verdict' : 'the rest'}.`
}

export function verdictSentence({ name, difference }: SelectionReport): string | undefined {
  if (!difference) return undefined
  const { baseline, verdict, value, interval, cases, before, after } = difference
  const claim =
    verdict === 'partial'
      ? `So far, ${name} against ${baseline}`
      : verdict === 'no clear difference'
        ? `No clear difference between ${name} and ${baseline}`
        : `${name} is ${verdict} than ${baseline}`
  if (value === null) return `${claim}: no case was answered under both.`
  if (before === 0 && after === 0) return `Neither ${baseline} nor ${name} passed any of ${plural(cases, 'case')}.`
  return `${claim}: ${formatPoints(value)} points over ${plural(cases, 'case')} (${formatInterval(interval, formatPoints)}).`
}

function repeatsSentence(cases: Case[]): string | undefined {
  const distinct = new Set(firstEquals(cases)).size
  if (distinct === cases.length) return undefined
  return `Cases that ask the same count once, so the rates and verdicts rest on ${plural(distinct, 'case')}.`
}

export function selectionMethodOf({ cases, samples, models, shuffle, seed, distractors, defer }: Selection): string {
  const written = cases.filter(({ source }) => source === 'model').length
  const marked = written > 0 ? ` (${formatCount(written)} model-written)` : ''
  const names = models.map(({ choice }) => modelName(choice)).join(', ')
  return [
    `${plural(cases.length, 'case')}${marked} × ${plural(samples, 'sample')} on ${names}.`,
    repeatsSentence(cases),
    defer && 'Tools deferred behind a search.',
    shuffle && `Tool order shuffled with seed ${seed}.`,
    distractors.length > 0 && `${plural(distractors.length, 'distractor')}.`,
  ]
    .filter(Boolean)
    .join(' ')
}

export const foundWords = ({ found }: SelectionReport): string =>
  found ? `${formatCount(found.count)} of ${formatCount(found.of)}` : '–'

export const queriesWords = ({ queries }: ToolSearch): string =>
  queries.map(({ query }) => `“${preview(query, 100)}”`).join(', ') || 'no search'

export const rankWords = ({ rank, queries }: ToolSearch): string =>
  rank !== null ? `ranked ${formatCount(rank)}` : queries.length > 0 ? 'matched no query' : 'was not searched for'

export interface Cell {
  expected: string
  chosen: string
  trials: Answered<GradedDecision>[]
  passed: number
}

/** Cases with tools of their own share no names, so they are told apart only by whether the choice was right. */
function labelsOf(given: Case, { outcome, calls }: GradedDecision): [expected: string, chosen: string] {
  const expected = expectedLabel(given)
  const chosen = callsLabel(calls)
  if (!given.catalog) return [expected, chosen]
  const own = "the case's tool"
  return [
    expected === NO_TOOL ? NO_TOOL : own,
    chosen === NO_TOOL ? NO_TOOL : outcome === 'wrong-tool' ? 'another tool' : own,
  ]
}

/** The cells of one variant's confusion matrix that hold anything, those with the most misses first. */
export function confusionOf({ spec, trials }: SelectionExperiment, variant: number): Cell[] {
  const cells = new Map<string, Cell>()
  for (const attempt of settle(trials).answered) {
    if (attempt.variant !== variant) continue
    const [expected, chosen] = labelsOf(itemAt(spec.cases, attempt.case), attempt.result)
    const key = JSON.stringify([expected, chosen])
    const cell = cells.get(key) ?? { expected, chosen, trials: [], passed: 0 }
    cell.trials.push(attempt)
    cell.passed += Number(attempt.result.outcome === 'pass')
    cells.set(key, cell)
  }
  return [...cells.values()].toSorted((a, b) => b.trials.length - b.passed - (a.trials.length - a.passed))
}

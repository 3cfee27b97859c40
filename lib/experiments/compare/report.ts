import { sumOf } from '../../base/sum'
import { isCap } from '../../trace/listing/rollup'
import { type Coverage, partialOf } from '../partial'
import { averageOf, type Difference, differenceOf, type Interval, type Measure, rateOf } from '../statistics'
import { addCost, type Answered, NO_SPEND, samplesOf, settle, type Spend } from '../attempt'
import { isTolerable, type Recommendation, recommendationsOf } from '../verdict/recommend'
import type { CompareExperiment, GradedRun } from './comparison'
import { acceptableLossOf } from './design'

/** With fewer tasks than this, the table's intervals take each run as a sample. A recommendation never does. */
export const FEW_TASKS = 8

/** A baseline that succeeds less often than this is too weak to judge the others by. */
const LEAST_BASELINE = 0.5

export interface VariantReport {
  name: string
  /** The runs that were graded. */
  trials: number
  passed: number
  /** Attempts that the provider failed on, or whose program could not be run. No figure counts them. */
  errors: number
  /** Runs that a cap ended. */
  capped: number
  /** Runs whose success a model decided. */
  judged: number
  success: Measure & { interval: Interval }
  /** Each is a mean per run. */
  tokens: Measure
  inputTokens: Measure
  costUsd: Measure
  modelCalls: Measure
  toolCalls: Measure
  ms: Measure
  /** In the report's unit, as is `perSuccess`. That is null where nothing succeeded. */
  cost: Measure
  perSuccess: Measure
  /** The sum of its runs' bills. */
  total: Spend
  /** Against the first variant. Absent while the experiment runs: a verdict that is watched until it turns clear is wrong far too often. */
  difference?: { success: Difference; cost: Difference }
  /** Absent for the first variant, and until every attempt has been tried. */
  recommendation?: Recommendation
}

export interface CompareReport {
  variants: VariantReport[]
  runs: Answered<GradedRun>[]
  partial: Coverage | null
  /** In points. */
  acceptableLoss: number
  /** The first variant fails most of its runs. */
  baselineFails: boolean
  /** Cost is in tokens where a model is free or has no price. */
  unit: 'usd' | 'tokens'
  /** What the intervals take as one sample. */
  sample: 'task' | 'run'
  /** Some tokens were not reported by a provider. */
  estimated: boolean
  /** `spent` is the other three together. `lost` went on attempts that the provider failed or a cancel cut short. */
  totals: Record<'runs' | 'judge' | 'lost' | 'spent', Spend>
}

export const costIn = (unit: CompareReport['unit'], { bill }: GradedRun): number | null =>
  unit === 'usd' ? bill.costUsd : bill.tokens

/** The interval runs from the low cost at the high rate to the high cost at the low rate. */
function perSuccessOf({ value, interval, cases }: Measure, rate: VariantReport['success']): Measure {
  if (value === null || !rate.value) return { value: null, interval: null, cases }
  const [low, high] = rate.interval
  return { value: value / rate.value, interval: interval && [interval[0] / high, interval[1] / low], cases }
}

export function compareReportOf(experiment: CompareExperiment): CompareReport {
  const { spec, shape, trials, stop } = experiment
  const { answered: runs, failed, spent } = settle(trials)
  const isPriced = spec.design.command
    ? runs.every(({ result: { bill } }) => bill.costUsd && !bill.unpricedTokens)
    : spec.variants.every(({ model }) => model?.price && model.price.input + model.price.output > 0)
  const unit = isPriced ? 'usd' : 'tokens'
  const sample = shape.cases < FEW_TASKS && shape.repeats > 1 ? 'run' : 'task'
  const units = sample === 'task' ? runs : runs.map((run) => ({ ...run, case: run.case * shape.repeats + run.repeat }))
  const of = (variant: number, value: (ran: GradedRun) => number | null) =>
    samplesOf(units, variant, ({ result }) => value(result))
  const passes = (variant: number) => of(variant, ({ passed }) => Number(passed))
  const costs = (variant: number) => of(variant, (ran) => costIn(unit, ran))
  const billed = (results: GradedRun[]) => results.map(({ bill }) => bill).reduce(addCost, NO_SPEND)
  const partial = partialOf(experiment)
  const comparing = { comparisons: shape.variants - 1, stoppedEarly: partial?.early }

  const recommendations =
    stop && !partial?.early ? recommendationsOf(experiment, runs, (ran) => costIn(unit, ran) ?? 0) : []

  const variants = spec.variants.map(({ name }, index): VariantReport => {
    const own = runs.filter(({ variant }) => variant === index).map(({ result }) => result)
    const mean = (value: (ran: GradedRun) => number | null) => averageOf(of(index, value))
    const success = rateOf(passes(index))
    const cost = averageOf(costs(index))
    return {
      name,
      trials: own.length,
      passed: sumOf(own, ({ passed }) => Number(passed)),
      errors: failed.filter(({ variant }) => variant === index).length,
      capped: own.filter((ran) => isCap(ran.stop)).length,
      judged: own.filter(({ checks }) => checks.some(({ judged }) => judged)).length,
      success,
      tokens: mean(({ bill }) => bill.tokens),
      inputTokens: mean(({ inputTokens }) => inputTokens),
      costUsd: mean(({ bill }) => bill.costUsd),
      modelCalls: mean(({ modelCalls }) => modelCalls),
      toolCalls: mean(({ toolCalls }) => toolCalls),
      ms: mean(({ ms }) => ms),
      cost,
      perSuccess: perSuccessOf(cost, success),
      total: billed(own),
      difference:
        stop && index > 0
          ? {
              success: differenceOf(passes(0), passes(index), { of: 'rate', ...comparing }),
              cost: differenceOf(costs(0), costs(index), { of: 'cost', ...comparing }),
            }
          : undefined,
      recommendation: recommendations[index - 1],
    }
  })
  const totals = {
    runs: billed(runs.map(({ result }) => result)),
    judge: runs.flatMap(({ result }) => result.judge ?? []).reduce(addCost, NO_SPEND),
    lost: trials.flatMap((attempt) => ('failure' in attempt ? attempt.cost : [])).reduce(addCost, NO_SPEND),
    spent,
  }
  const baselineFails = (variants[0]?.success.value ?? 1) < LEAST_BASELINE
  const estimated = runs.some(({ result }) => result.estimated)
  return {
    variants,
    runs,
    partial,
    acceptableLoss: acceptableLossOf(spec.design),
    baselineFails,
    unit,
    sample,
    estimated,
    totals,
  }
}

export interface Saving {
  /** Its place among the variants. */
  variant: number
  name: string
  /** In the report's unit. Below 0, the variant costs more. */
  saved: Measure
  /** How many more runs fail. */
  failures: Measure
}

/**
 * What each variant would change over `volume` runs like these, against the first. Failing more cheaply saves nothing,
 * so against a baseline that fails, only a variant that clearly does better is listed. An early stop lists none.
 */
export function savingsOf({ variants, partial, baselineFails }: CompareReport, volume: number): Saving[] {
  const lost = ({ value, interval, cases }: Measure): Measure => ({
    value: value === null ? null : 0 - value * volume,
    interval: interval && [0 - interval[1] * volume, 0 - interval[0] * volume],
    cases,
  })
  return variants.flatMap(({ name, difference }, variant) =>
    difference && !partial?.early && (!baselineFails || difference.success.verdict === 'better')
      ? { variant, name, saved: lost(difference.cost), failures: lost(difference.success) }
      : [],
  )
}

/** The savings that a person is shown: none of a variant that has so far lost more success than they accept. */
export const usableSavingsOf = (report: CompareReport, volume: number): Saving[] =>
  savingsOf(report, volume).filter(({ variant }) =>
    isTolerable(report.variants[variant]?.recommendation, report.acceptableLoss),
  )

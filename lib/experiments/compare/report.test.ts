import { expect, test } from 'vitest'
import { seededRandom } from '../random'
import { itemsOf } from '../attempt'
import { compareReportOf, savingsOf } from './report'
import { verdictOf } from './verdict'

/** Two variants, whose runs give `[passed, dollars, stop reason]`, `failed`, or nothing where they never ran. */
function made(
  cases,
  repeats,
  outcome,
  { price = { input: 1, output: 1 }, stop = { reason: 'finished' }, checks = [{}] } = {},
) {
  const shape = { variants: 2, cases, repeats }
  const trials = itemsOf(shape).flatMap((item, index) => {
    const given = outcome(item, index)
    if (!given) return []
    if (given === 'failed') return { ...item, cost: { tokens: 0, costUsd: 0 }, failure: { kind: 'network' } }
    const [passed, usd, reason = 'answered'] = given
    const bill = { tokens: usd * 1000, costUsd: price && usd }
    return {
      ...item,
      cost: bill,
      result: {
        passed,
        bill,
        checks: [{ check: 'Gives 7', passed }],
        stop: reason,
        inputTokens: 1,
        modelCalls: 1,
        toolCalls: 0,
        ms: 1,
      },
    }
  })
  const spec = {
    design: { expect: checks, tasks: [] },
    variants: ['A', 'B'].map((name) => ({ name, model: { price } })),
  }
  const experiment = { spec, shape, trials, stop }
  const report = compareReportOf(experiment)
  return { report, verdict: verdictOf(experiment, report) }
}

const halved = ({ variant }) => [true, variant ? 1 : 2]

test.each([
  [[20, 1, halved], 'Against A, B costs 50% less, and the data cannot tell their success apart (−14 to +14 points).'],
  [
    [20, 1, ({ variant }) => [!variant, variant ? 1 : 2]],
    'Against A, B costs 50% less but succeeds less often (0% against 100%).',
  ],
  [
    [20, 1, ({ variant }) => [!variant, variant ? 3 : 2]],
    'Against A, B costs 50% more and succeeds less often (0% against 100%).',
  ],
  [
    [20, 1, ({ variant }) => [Boolean(variant), 2]],
    'The baseline fails: A passed none of 20 runs, and 20 failed “Gives 7”. A lower cost is no saving until it passes. Against A, B has no clear difference in cost and succeeds more often (100% against 0%).',
  ],
  [
    [3, 1, halved],
    'Too few runs to tell, so add tasks or repeats: so far, against A, B costs 50% less with success at 100% against 100%.',
  ],
  [
    [20, 1, halved, { price: null, checks: [] }],
    'Against A, B uses 50% fewer tokens; no check says whether the answers are right.',
  ],
  [[20, 1, halved, { stop: null }], null],
])('the verdict says what the data shows, %#', (given, verdict) => expect(made(...given).verdict).toBe(verdict))

test('where no run passes, the verdict leads with the baseline and offers no saving', () => {
  const { verdict, report } = made(1, 8, ({ variant }) => [false, variant ? 0.26 : 1, 'iteration-cap'])
  expect(verdict).toBe(
    'The baseline fails: A passed none of 8 runs, and 8 ended at the iteration cap. A lower cost is no saving until it passes. Against A, B passed none.',
  )
  expect(savingsOf(report, 1000)).toEqual([])
})

test('with no check, a variant that stops answering is not just cheaper', () => {
  expect(made(20, 1, ({ variant }) => [!variant, variant ? 1 : 2], { checks: [] }).verdict).toContain(
    'costs 50% less but succeeds less often',
  )
})

test('where the provider failed, a change in cost is a share of the same tasks', () => {
  // B has results only for the costly tasks, and its saving on those is more than A's mean over all.
  const { verdict } = made(20, 1, ({ variant, case: task }) =>
    task < 8 ? [true, variant ? 10 : 100] : variant ? 'failed' : [task % 4 > 0, 1],
  )
  expect(verdict).toMatch(
    /^Partial result, from 28 of 40 attempts \(the provider failed on 12\)\. Against A, B costs 90% less, and the data/,
  )
})

test('an experiment that stopped early has no verdict and no saving', () => {
  const stop = { reason: 'cancelled' }
  const { verdict, report } = made(40, 1, (item, index) => index < 30 && halved(item), { stop })
  expect(verdict).toBe(
    'Partial result, from 30 of 80 attempts (cancelled). Resume it for a verdict: so far, against A, B costs 50% less with success at 100% against 100%.',
  )
  expect([report.variants[1].difference.cost.verdict, savingsOf(report, 10)]).toEqual(['partial', []])
})

test('repeats count as samples only where there are few tasks', () => {
  expect(
    [made(1, 10, halved), made(8, 10, halved)].map(({ report }) => [report.sample, report.variants[0].success.cases]),
  ).toEqual([
    ['run', 10],
    ['task', 8],
  ])
})

test('cost per success and the saving follow from the means', () => {
  const { report } = made(10, 1, ({ variant, case: task }) => [!variant || task < 4, variant ? 1 : 2])
  const { value, interval } = report.variants[1].perSuccess
  expect([value, interval[0] < value && value < interval[1]]).toEqual([2.5, true])
  expect(savingsOf(report, 1000)).toMatchObject([
    { saved: { value: 1000, interval: [1000, 1000] }, failures: { value: 600 } },
  ])
})

test('variants that are the same are seldom told apart, also on tasks of very different cost', () => {
  const random = seededRandom(9)
  const outcome = ({ case: task }) => [random() < 0.2 + 0.3 * task, 10 ** task * (1 + random())]
  const differences = Array.from({ length: 300 }, () => made(3, 3, outcome).report.variants[1].difference)
  for (const key of ['success', 'cost'])
    expect(differences.filter((difference) => difference[key].verdict !== 'no clear difference').length).toBeLessThan(
      24,
    )
})

import { expect, test } from 'vitest'
import { seededRandom } from '../random'
import { itemsOf } from '../trial'
import { reportOf, savingsOf } from './report'
import { verdictOf } from './report-words'

/** Two variants, whose runs give `[passed, dollars]`. */
function made(
  cases,
  repeats,
  outcome,
  { price = { input: 1, output: 1 }, stop = { reason: 'finished' }, checks = [{}] } = {},
) {
  const shape = { variants: 2, cases, repeats }
  const trials = itemsOf(shape).map((item) => {
    const [passed, usd] = outcome(item)
    const bill = { tokens: usd * 1000, costUsd: price && usd }
    return {
      ...item,
      cost: bill,
      result: { passed, bill, stop: 'answered', inputTokens: 1, modelCalls: 1, toolCalls: 0, ms: 1 },
    }
  })
  const spec = {
    design: { expect: checks, tasks: [] },
    variants: ['A', 'B'].map((name) => ({ name, model: { price } })),
  }
  const experiment = { spec, shape, trials, stop }
  const report = reportOf(experiment)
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
    'Against A, B has no clear difference in cost and succeeds more often (100% against 0%).',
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

import { expect, test } from 'vitest'
import { seededRandom } from '../random'
import { itemsOf } from '../attempt'
import { compareReportOf, savingsOf, usableSavingsOf } from './report'
import { verdictOf } from '../verdict/verdict'

/** Two variants, whose runs give `[passed, dollars, stop reason]`, `failed`, or nothing where they never ran. */
function made(
  cases,
  repeats,
  outcome,
  { price = { input: 1, output: 1 }, stop = { reason: 'finished' }, checks = [{}], design = {} } = {},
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
        wrote: [],
      },
    }
  })
  const spec = {
    design: {
      expect: checks,
      tasks: Array.from({ length: cases }, (_, task) => ({ message: `Task ${task}`, expect: [] })),
      ...design,
    },
    variants: ['A', 'B'].map((name) => ({ name, model: { price } })),
  }
  const experiment = { spec, shape, trials, stop }
  const report = compareReportOf(experiment)
  return { report, verdict: verdictOf(experiment, report), ...report.variants[1].recommendation }
}

const halved = ({ variant }) => [true, variant ? 1 : 2]

test.each([
  [
    [80, 1, halved],
    'Ship it: B. B: It costs 50% less per success, and passes 100% against the baseline’s 100%. Over 80 tasks, it loses at worst 4.8 points of the 5 that you accept.',
  ],
  [
    [20, 1, halved],
    'About 60 more tasks would settle it. B: It costs 50% less per success, and passes 100% against the baseline’s 100%. 20 tasks cannot rule out a loss of 18 points, against the 5 that you accept.',
  ],
  [
    [20, 1, ({ variant }) => [!variant, variant ? 1 : 2]],
    'Do not ship B. B: It passes 0% against the baseline’s 100%. Over 20 tasks, it is shown to lose more than the 5 points that you accept.',
  ],
  [
    [20, 1, ({ variant }) => [true, variant ? 3 : 2]],
    'Do not ship B. B: It costs 50% more per success, and passes 100% against the baseline’s 100%. Over 20 tasks, it clearly raises the bill.',
  ],
  [
    [60, 1, () => [true, 2]],
    'Do not ship B. B: It costs the same per success, and passes 100% against the baseline’s 100%. Over 60 tasks, it saves under 5% at best.',
  ],
  [
    [80, 1, ({ variant }) => [true, variant ? 1.8 : 2]],
    'About 450 more tasks would settle it. B: It costs 10% less per success, and passes 100% against the baseline’s 100%. Its success holds, but 80 tasks cannot show that it saves.',
  ],
  [
    [80, 1, halved, { price: null, checks: [] }],
    'No verdict. B: It uses 50% fewer tokens per success, and answers 100% against the baseline’s 100%. No check says whether the answers are right, so add one.',
  ],
  [
    [1, 8, ({ variant }) => [false, variant ? 0.26 : 1, 'iteration-cap']],
    'The baseline fails: A passed none of 8 runs, and 8 ended at the iteration cap. Mend that before you rely on a saving. No verdict. B: Neither it nor the baseline passed a task.',
  ],
  [[20, 1, halved, { stop: null }], null],
])('the verdict says what to do, and why, %#', (given, verdict) => expect(made(...given).verdict).toBe(verdict))

test('a variant that is cheaper for each run but dearer for each success does not ship', () => {
  const outcome = ({ variant, case: task }) => [!variant || task % 5 < 3, variant ? 1.7 : 2]
  expect(made(300, 1, outcome, { design: { acceptableLoss: 50 } }).reason).toBe('saves-too-little')
})

test('a larger acceptable loss needs fewer tasks', () => {
  const at = (acceptableLoss) => made(40, 1, ({ variant }) => [true, variant ? 1 : 5], { design: { acceptableLoss } })
  expect([at(5).decision, at(12).decision]).toEqual(['undecided', 'ship'])
})

test('repeats, copies of a task and tasks with no check are no further evidence', () => {
  const tasks = (task) => ({ design: { tasks: Array.from({ length: 200 }, (_, index) => task(index)) }, checks: [] })
  const copies = tasks((index) => ({ message: `Task ${index % 4}`, expect: [{}] }))
  const unchecked = tasks((index) => ({ message: `Task ${index}`, expect: index < 4 ? [{}] : [] }))
  const { moreTasks } = made(4, 1, halved)
  for (const found of [made(4, 50, halved), made(200, 1, halved, copies), made(200, 1, halved, unchecked)])
    expect(found).toMatchObject({ decision: 'undecided', tasks: 4, moreTasks })
})

test('a variant does not ship on the tasks that happened to give it a result', () => {
  const missing = (count) => made(200, 1, (item) => (item.variant && item.case < count ? 'failed' : halved(item)))
  expect([missing(1).decision, missing(30).reason]).toEqual(['ship', 'missing-attempts'])
  expect(missing(30).verdict).toMatch(/^Partial result, from 370 of 400 attempts/)
})

test('no saving is shown where nothing passes, or for a variant that loses too much success', () => {
  expect(savingsOf(made(1, 8, ({ variant }) => [false, variant ? 0.26 : 1]).report, 1000)).toEqual([])
  expect(usableSavingsOf(made(20, 1, ({ variant }) => [!variant, variant ? 1 : 2]).report, 1000)).toEqual([])
})

test('an experiment that stopped early has no verdict and no saving', () => {
  const stop = { reason: 'cancelled' }
  const { verdict, report } = made(40, 1, (item, index) => index < 30 && halved(item), { stop })
  expect(verdict).toBe('Partial result, from 30 of 80 attempts (cancelled). Resume it for a verdict.')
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

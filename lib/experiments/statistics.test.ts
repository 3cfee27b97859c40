import { expect, test } from 'vitest'
import { seededRandom, shuffled } from './random'
import { averageOf, differenceOf, rateOf } from './statistics'

const samples = (cases, values) => new Map(Array.from({ length: cases }, (_, id) => [id, values(id)]))
const near = (...values) => values.map((value) => expect.closeTo(value, 3))

test("a rate has Wilson's interval, and repeats do not narrow it", () => {
  const once = rateOf(samples(10, (id) => [Number(id < 8)]))
  expect(once).toEqual({ value: 0.8, cases: 10, interval: near(0.4902, 0.9433) })
  expect(rateOf(samples(10, (id) => Array(50).fill(Number(id < 8))))).toEqual(once)
})

test("a mean has Student's interval", () => {
  expect(averageOf(samples(5, (id) => [id + 1])).interval).toEqual(near(1.0368, 4.9632))
  expect(averageOf(samples(4, (id) => [id + 1])).interval).toEqual(near(0.4457, 4.5543))
})

test('differences are paired, and name the cases that went each way', () => {
  const before = samples(30, (id) => [Number(id < 10)])
  const after = samples(29, (id) => [Number(id > 0)])
  expect(differenceOf(before, after, { of: 'rate' })).toMatchObject({ verdict: 'better', cases: 29, regressed: [0] })
  expect(differenceOf(after, before, { of: 'rate' }).verdict).toBe('worse')
  expect(differenceOf(before, after, { of: 'cost' }).verdict).toBe('worse')
})

test('a hundred repeats of two cases prove nothing, and six cases that all improve do', () => {
  const verdict = (cases, repeats) => {
    const [before, after] = [0, 1].map((value) => samples(cases, () => Array(repeats).fill(value)))
    return differenceOf(before, after, { of: 'rate' }).verdict
  }
  expect([verdict(2, 100), verdict(5, 1), verdict(6, 1)]).toEqual([
    'no clear difference',
    'no clear difference',
    'better',
  ])
})

/** The share of simulated experiments with a clear verdict. Each case has its own chance, and the edit adds `gain`. */
function calledDifferent(cases, repeats, gain) {
  const random = seededRandom(cases * 100 + repeats)
  const clear = Array.from({ length: 1000 }).filter(() => {
    const chances = Array.from({ length: cases }, random)
    const draw = (more) =>
      samples(cases, (id) => Array.from({ length: repeats }, () => +(random() < chances[id] + more)))
    return differenceOf(draw(0), draw(gain), { of: 'rate' }).verdict !== 'no clear difference'
  })
  return clear.length / 1000
}

test.each([
  [8, 1],
  [20, 1],
  [60, 1],
  [60, 3],
])(
  'identical variants over %i cases × %i are called different at most 5% of the time',
  { timeout: 60_000 },
  (cases, repeats) => {
    const share = calledDifferent(cases, repeats, 0)
    expect(share).toBeLessThanOrEqual(0.05)
  },
)

test('a real gain is usually found', { timeout: 60_000 }, () => {
  expect(calledDifferent(30, 3, 0.3)).toBeGreaterThan(0.8)
})

test('a shuffle follows from its seed', () => {
  const items = [...'abcdefgh']
  expect(shuffled(items, 1)).toEqual(shuffled(items, 1))
  expect(shuffled(items, 1)).not.toEqual(shuffled(items, 2))
  expect(shuffled(items, 1).toSorted()).toEqual(items)
})

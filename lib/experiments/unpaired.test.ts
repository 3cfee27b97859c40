import { expect, test } from 'vitest'
import { seededRandom } from './random'
import { meanChange, rateChange } from './unpaired'

const TRIALS = 200

/** Log-normal costs with this mean. A `spread` of 1.5 puts half of the money in one run in fifteen. */
function costsFrom(random) {
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
  return (length, mean, spread) => Array.from({ length }, () => mean * Math.exp(spread * normal() - spread ** 2 / 2))
}

const shareOf = (holds) => Array.from({ length: TRIALS }, holds).filter(Boolean).length / TRIALS

test.each([
  [10, 10, 1, 1, 0.93],
  [30, 30, 1.5, 1.5, 0.93],
  [10, 100, 1.5, 0.5, 0.9],
  [30, 30, 2, 0.5, 0.9],
])('the interval of %i against %i skewed costs holds the true change', (before, after, spread, spreadAfter, least) => {
  const costs = costsFrom(seededRandom(1))
  const covered = shareOf(() => {
    const [low, high] = meanChange(costs(before, 1, spread), costs(after, 0.14, spreadAfter)).change.interval
    return low <= -0.86 && high >= -0.86
  })
  expect(covered).toBeGreaterThan(least)
})

test('a real drop is found, and equal costs are seldom told apart', () => {
  const costs = costsFrom(seededRandom(2))
  expect(shareOf(() => meanChange(costs(30, 1, 1), costs(30, 0.14, 1)).direction === 'lower')).toBeGreaterThan(0.95)
  expect(shareOf(() => meanChange(costs(30, 1, 1.5), costs(30, 1, 1.5)).direction !== 'unclear')).toBeLessThan(0.05)
})

test.each([
  [5, 100],
  [10, 100],
  [10, 10],
])('%i runs that may lack a rare costly kind are seldom told from %i of the same mix', (before, after) => {
  const random = seededRandom(3)
  const mix = (length) => costsFrom(random)(length, 1, 0.3).map((usd) => (random() < 0.1 ? usd * 20 : usd))
  expect(shareOf(() => meanChange(mix(before), mix(after)).direction !== 'unclear')).toBeLessThan(0.05)
})

test('runs of which one in ten costs a hundred times the rest are seldom told from more of the same', () => {
  const random = seededRandom(4)
  const mix = () => costsFrom(random)(20, 1, 0.3).map((usd) => (random() < 0.1 ? usd * 100 : usd))
  // The test is exact, so this is 5% but for the simulation's own error.
  expect(shareOf(() => meanChange(mix(), mix()).direction !== 'unclear')).toBeLessThan(0.08)
})

test('rates agree with Newcombe’s worked example', () => {
  const side = (yes, length) => Array.from({ length }, (_, index) => index < yes)
  expect(rateChange(side(48, 80), side(56, 70)).change.interval).toEqual([
    expect.closeTo(0.0524, 3),
    expect.closeTo(0.3339, 3),
  ])
})

test('too few runs, or none, give no interval and no direction', () => {
  expect(meanChange([2, 2], [1, 1])).toMatchObject({ change: { value: -0.5, interval: null }, direction: 'unclear' })
  expect(meanChange([7, 8, 9], [1, 2, 3]).change.interval).toBeNull()
  expect(meanChange([], [1, 2, 3]).change.value).toBeNull()
  expect(meanChange([0, 0, 0], [1, 2, 3]).change.value).toBeNull()
  expect(rateChange([], [true]).direction).toBe('unclear')
})

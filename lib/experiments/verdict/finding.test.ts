import fc from 'fast-check'
import { expect, test } from 'vitest'
import { evidenceOf } from './evidence'
import { figuresBehind, findingOf } from './finding'
import { agentOf, simulate } from './simulate.test-support'

// `npm run bench -- verdict` is the long form of these.
const EAGER = { experiments: 120, step: 12, most: 240 }

test.each([
  ['loses just the acceptable 5 points', { loss: 0.05 }, {}],
  ['loses them at random', { loss: 0.05, steady: false }, {}],
  ['is one of four that each lose them', { loss: 0.05 }, { variants: 4, experiments: 60 }],
  ['saves nothing', { ratio: 1 }, {}],
  ['saves nothing, because 1 task in 50 costs 20 times as much', { ratio: 1, blowUp: 0.02 }, {}],
  ['saves nothing, because 1 task in 20 costs 20 times as much', { ratio: 1, blowUp: 0.05 }, {}],
])('a variant that %s seldom ships, however often someone looks', (_, agent, options) =>
  expect(simulate(agentOf(agent), { ...EAGER, ...options }).shipped).toBeLessThanOrEqual(0.05),
)

test('a harmless variant at half the cost ships, after about as many more tasks as the verdict asked for', () => {
  const { shipped, refused, tasks, looks } = simulate(agentOf({}), { experiments: 30, most: 150 })
  expect({ shipped, refused, looks }).toEqual({ shipped: 1, refused: 0, looks: 2 })
  expect(tasks).toBeLessThan(110)
})

test.each([{ loss: 0.3 }, { ratio: 1.5 }])('a variant with %o is soon refused', (agent) => {
  const { refused, tasks } = simulate(agentOf(agent), { experiments: 30, most: 150 })
  expect([refused, tasks < 50]).toEqual([1, true])
})

test('the figures that are shown agree with the finding', () => {
  const terms = { loss: 0.2, comparisons: 2 }
  const outcome = fc.record({ success: fc.constantFrom(0, 0.5, 1, 1, 1), cost: fc.integer({ min: 1, max: 9 }) })
  const pairsOf = (tasks, price) => tasks.map(([before, after]) => [before, { ...after, cost: after.cost * price }])
  const tasks = fc.array(fc.tuple(outcome, outcome), { minLength: 1, maxLength: 150, size: 'max' })
  fc.assert(
    fc.property(tasks, fc.constantFrom(0.1, 1, 3), (given, price) => {
      const pairs = pairsOf(given, price)
      const { success, costRatio } = figuresBehind(pairs, terms)
      const [low, high] = success.interval
      expect(low <= success.after - success.before && success.after - success.before <= high).toBe(true)
      const isShown = low > -terms.loss && costRatio?.interval?.[1] < 1
      expect(findingOf(evidenceOf(pairs, terms.loss), terms) === 'ship').toBe(isShown)
    }),
    { seed: 1, numRuns: 40 },
  )
})

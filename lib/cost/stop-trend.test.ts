import fc from 'fast-check'
import { expect, test } from 'vitest'
import { capRiseOf, periodsOf } from './stop-trend'

/** Each period is `[answered, capped by tool]`. */
const stopsOf = (...periods) =>
  periods.flatMap(([answered, capped = {}], period) => [
    { period, reason: 'answered', tool: '', turns: answered },
    ...Object.entries(capped).map(([tool, turns]) => ({ period, reason: 'token-cap', tool, turns })),
  ])

test('between 12 and 24 periods hold any span', () => {
  const time = fc.integer({ min: -1e12, max: 4e12 })
  const span = fc.oneof(fc.nat(1e7), fc.nat(2e9), fc.integer({ min: 0, max: 4e12 }))
  fc.assert(
    fc.property(time, span, fc.integer({ min: -720, max: 840 }), (first, length, zone) => {
      const { start, ms, count } = periodsOf(first, first + length, zone * 60_000)
      expect(start).toBeLessThanOrEqual(first)
      expect(Math.floor((first + length - start) / ms)).toBe(count - 1)
      expect(count >= 12 && count <= 24).toBe(true)
    }),
    { seed: 1 },
  )
})

test.each([
  [
    'a steady share',
    [
      [90, { a: 10 }],
      [88, { a: 12 }],
      [89, { a: 11 }],
    ],
  ],
  [
    'more turns, but no greater share',
    [
      [9, { a: 1 }],
      [900, { a: 100 }],
    ],
  ],
  ['too few to tell', [[50], [0, { a: 2 }]]],
  ['a fall', [[50, { a: 50 }], [100]]],
  ['one period', [[5, { a: 50 }]]],
])('%s is no rise', (_, periods) => expect(capRiseOf(stopsOf(...periods))).toBeNull())

test('blames the tool that got worse, not the one that always failed', () => {
  const rise = capRiseOf(stopsOf([800, { old: 200 }], [800, { old: 200 }], [620, { old: 200, fresh: 180 }]))
  expect(rise).toMatchObject({ period: 2, culprit: { tool: 'fresh', turns: 180 } })
})

test('blames no tool where failures do not explain the rise', () => {
  expect(capRiseOf(stopsOf([100], [60, { '': 35, a: 5 }]))).toMatchObject({ period: 1, culprit: null })
})

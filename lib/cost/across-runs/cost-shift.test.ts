import { expect, test } from 'vitest'
import { costShiftOf } from './cost-shift'

const timed = (costs) => costs.map((usd, at) => ({ at, usd }))

test('a drop is placed at the first cheaper run', () => {
  expect(costShiftOf(timed([1, 1.2, 0.8, 1, 0.14, 0.15, 0.13]).toReversed())).toEqual({
    at: 4,
    before: { runs: 4, usd: 1 },
    after: { runs: 3, usd: expect.closeTo(0.14) },
  })
})

test.each([
  ['equal costs', Array(20).fill(0.3)],
  ['one costly run', [1, 1.1, 0.9, 1, 1, 1.2, 0.8, 40]],
  ['costs that swing', [1, 9, 0.2, 4, 0.1, 7, 0.5, 2, 0.1, 0.3]],
  ['a change of a tenth', [1, 1, 1, 0.9, 0.9, 0.9]],
  ['no runs', []],
])('%s are no shift', (_, costs) => expect(costShiftOf(timed(costs))).toBeNull())

import fc from 'fast-check'
import { expect, test } from 'vitest'
import { billOf } from '@/lib/cost/bill'
import { anyRun, runOf } from '@/lib/cost/runs.test-support'
import { columnsOf, observationAt, stretchOf } from './stack'

test('an observation is lit in as many bars as it has sends, and pointing there finds it', () => {
  fc.assert(
    fc.property(anyRun, (args) => {
      const { calls, observations } = billOf(runOf(...args))
      for (const { seq, sends } of observations) {
        const carriers = calls.filter((call) => stretchOf(call, seq))
        expect(carriers).toHaveLength(sends)
        for (const call of carriers) {
          const { from, tokens } = stretchOf(call, seq)
          if (tokens > 10) expect(observationAt(call, observations, from + tokens / 2)?.seq).toBe(seq)
        }
      }
    }),
    { seed: 5, numRuns: 60 },
  )
})

test('the picture of a long run keeps a single spike', () => {
  const calls = Array.from({ length: 1000 }, (_, index) => ({ tokens: index === 501 ? 9 : 1 }))
  const sizes = columnsOf(calls, 300).map(({ tokens }) => tokens)
  expect([sizes.length, sizes.indexOf(9)]).toEqual([300, 150])
  expect(columnsOf(calls.slice(0, 3), 300)).toHaveLength(3)
})

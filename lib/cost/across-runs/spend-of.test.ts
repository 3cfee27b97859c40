import fc from 'fast-check'
import { expect, test } from 'vitest'
import { sumOf } from '../../base/sum'
import { billOf } from '../bill'
import { anyRun, runOf } from '../runs.test-support'
import { atOnce } from '../steps'
import { carriedBy } from './spend-of'

test('however the calls are split into periods, each tool adds up to what the bill says of it', () => {
  fc.assert(
    fc.property(anyRun, fc.nat(20), ([steps, options], cut) => {
      const run = runOf(steps, options)
      const { calls, tools } = billOf(run)
      const parts = [calls.slice(0, cut), calls.slice(cut)].flatMap((period) => atOnce(carriedBy(run, period)))
      // Each call rounds its kinds to whole tokens, and the bill each observation.
      const rounding = 4 * (calls.length + run.calls.size)
      for (const { name, observations, arguments: written } of tools) {
        const own = parts.filter((part) => part.name === name)
        const tokens = sumOf(own, (part) => part.tokens)
        expect(Math.abs(tokens - observations.tokens - written.tokens)).toBeLessThanOrEqual(rounding)
        expect(sumOf(own, ({ usd }) => usd)).toBeCloseTo(observations.costUsd + written.costUsd, 2)
      }
    }),
    { seed: 7, numRuns: 100 },
  )
})

import { expect, test } from 'vitest'
import { requestContext } from '../engine'
import { outcomeOf, start } from './compare.test-support'
import { testEngine } from '../runs/runs.test-support'
import { compareGatesOf } from '../../experiments/compare/compare-gates'
import { waysToShip } from '../../experiments/ship/shipment'

const PLACES = { variant: 'my slice/variant.yaml', guard: 'guard.yaml', fullVariant: '/variant.yaml', server: 'files' }

test('the CI line passes the variant, fails once its saving is gone, and approves what the experiment did', async () => {
  const { engine } = await testEngine()
  const tasks = [{ message: 'By the zone 57 rule, what do parcels of 2, 5 and 12 kg cost?', expect: { number: 22 } }]
  const design = { scenario: 'fat-vs-sliced', variants: ['full', 'read_file=window:500'], tasks }
  const { experiment, report } = await outcomeOf(engine, await start(requestContext(engine), design))
  const guardUnder = (approve) =>
    waysToShip({ ...experiment, spec: { ...experiment.spec, approve } }, report, 1, PLACES).at(-1)

  const { lines } = guardUnder([])
  expect(lines).toContain(`--variant 'my slice/variant.yaml' --trust --min-pass 95%`)
  const maxMeanCost = Number(/--max-mean-cost (\S+)/.exec(lines)[1])
  const problems = compareGatesOf(experiment, { minPass: 0.95, maxMeanCost }).flatMap(({ problem }) => problem ?? [])
  expect(problems).toEqual([expect.stringMatching(/^full cost .* above --max-mean-cost/)])

  expect(lines).not.toContain('--approve')
  expect(guardUnder('all').lines).toContain('--approve all')
  expect(guardUnder(['write_file']).cautions).toEqual([expect.stringContaining('approved write_file')])
})

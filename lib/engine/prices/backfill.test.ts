import { expect, test, vi } from 'vitest'
import { testEngine } from '../runs/runs.test-support'
import { REAL, sampleRun } from '../runs/sample-run.test-support'
import { spendOf } from '../runs/spend/spend'
import { backfillPrices } from './backfill'

test('a chart does not wait until all stored runs have been tried at new prices', async () => {
  const { engine, put } = await testEngine()
  await put('a', await sampleRun({ model: REAL }))
  let finish
  vi.spyOn(engine.store.prices, 'unpricedRuns').mockReturnValue(new Promise((resolve) => (finish = resolve)))
  const pricing = backfillPrices(engine)
  expect((await spendOf(engine, {})).total.runs).toBe(1)
  finish([])
  await pricing
})

import { expect, test } from 'vitest'
import { billOf } from '../../cost/bill'
import { sumOf } from '../../base/sum'
import { overviewOf } from './overview'
import { loadRun } from './runs'
import { listRuns } from './list-runs'
import { testEngine } from './runs.test-support'
import { findScenario } from '../setup/scenarios'
import { forkAt, startRun } from '../turns/turns'
import { whatIfRuns } from '../what-if/what-if-runs'

test('what a fork copied is counted once across runs', async () => {
  const { engine } = await testEngine()
  const finished = async ({ id, done }) => (await done, { id, run: await loadRun(engine, id) })
  const scenario = await findScenario(engine, 'trip-cost')
  const original = await finished(await startRun(engine, scenario, scenario.samples[0]))
  const before = await overviewOf(engine, {})
  const step = original.run.decisions.at(-1).started.seq
  const fork = await finished(await forkAt(engine, original.id, { step, edits: {} }))
  const own = billOf(fork.run).calls.at(-1)

  const { totals, tools, stops } = await overviewOf(engine, {})
  expect(totals.tokens).toBe(before.totals.tokens + own.tokens)
  expect(totals.exampleUsd).toBeCloseTo(before.totals.exampleUsd + own.costUsd, 10)
  expect(sumOf(tools, ({ calls }) => calls)).toBe(original.run.calls.size)
  const carried = (rows) => sumOf(rows, ({ tokens }) => tokens)
  const resent = billOf(fork.run, [own.entry])
  expect(carried(tools)).toBe(carried(before.tools) + carried([...resent.observations, ...resent.arguments.values()]))
  expect(sumOf(stops, ({ turns }) => turns)).toBe(2)
  expect(carried((await whatIfRuns(engine, { filter: {}, options: {} })).rows)).toBe(totals.tokens)

  const { runs } = await listRuns(engine)
  expect(carried(runs)).toBe(totals.tokens)
  expect(runs.find(({ id }) => id === fork.id)).toMatchObject({ forkOf: original.id, modelCalls: 1, toolCalls: 0 })
})

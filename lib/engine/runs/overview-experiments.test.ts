import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { BUILTIN_SCENARIOS } from '../../samples/builtin-scenarios'
import { openDatabase } from '../../store/sqlite/database'
import { EXPERIMENT_RUNS_MIGRATION } from '../../store/sqlite/experiment-runs-migration'
import { MIGRATIONS } from '../../store/sqlite/migrations'
import { run } from '../experiments/compare.test-support'
import { deleteExperiment } from '../experiments/experiments'
import { overviewOf } from './overview'
import { deleteRuns } from './runs'
import { listRuns } from './list-runs'
import { testEngine } from './runs.test-support'
import { forkAt, startRun } from '../turns/turns'
import { whatIfRuns } from '../what-if/what-if-runs'

vi.setConfig({ testTimeout: 60_000 })

const scenario = BUILTIN_SCENARIOS.get('trip-cost')
const [message] = scenario.samples
const design = (name, variants) => ({
  name,
  scenario: { ...scenario, caps: { iterations: 1 } },
  tasks: [message],
  variants,
  repeats: 3,
})

async function ended(starting) {
  const { id, done } = await starting
  await done
  return id
}

test("an experiment's runs enter no list, total, ranking, alarm or deletion unless asked for", async () => {
  const { engine, ids } = await testEngine()
  const own = await ended(startRun(engine, scenario, message))
  const figures = async () => {
    const { runs, totals, tools, observations, stops, capRise } = await overviewOf(engine, {})
    const { rows } = await whatIfRuns(engine, { filter: {}, options: {} })
    return { runs, totals, tools, observations, stops, capRise, rows }
  }
  const before = await figures()
  const { id, report } = await run(design('Capped', ['full', 'head:50']), { engine })
  await deleteExperiment(engine, id)

  expect([await figures(), await ids()]).toEqual([before, [own]])
  const all = await overviewOf(engine, { experiments: 'include' })
  expect([all.runs, all.experimentRuns]).toEqual([7, 6])
  expect(all.totals.tokens).toBe(before.totals.tokens + report.totals.runs.tokens)
  expect(await ids({ scenario: 'Capped · full' })).toHaveLength(3)

  const fork = await ended(forkAt(engine, report.runs[0].result.run, { step: 1, edits: {} }))
  expect(await ids()).toEqual([own, fork].toSorted())
  expect([await deleteRuns(engine, { filter: {} }), (await ids({ experiments: 'only' })).length]).toEqual([2, 6])
})

test("the upgrade finds experiments' runs by their names, also those of a deleted one, and no others", async () => {
  const { engine, folder } = await testEngine()
  const kept = await run(design('Kept', [{ name: 'mine' }]), { engine })
  const deleted = await run(design('Gone', ['head:50', { name: 'mine' }]), { engine })
  await deleteExperiment(engine, deleted.id)
  const own = [await ended(forkAt(engine, kept.report.runs[0].result.run, { step: 1, edits: {} }))]
  for (const name of ['Kept', 'Kept · v2', 'Desk · full'])
    own.push(await ended(startRun(engine, { ...scenario, name }, message)))

  const database = await openDatabase(join(folder, 'turnscope.db'), MIGRATIONS)
  const version1 = ['DROP TABLE experiment_runs', `CREATE TABLE scenarios AS SELECT '{"name":"Desk · full"}' AS body`]
  await database.write((tx) => [...version1, ...EXPERIMENT_RUNS_MIGRATION].forEach((sql) => tx.run(sql)))
  await database.close()
  expect((await listRuns(engine)).runs.map(({ id }) => id).toSorted()).toEqual(own.toSorted())
  expect((await overviewOf(engine, {})).experimentRuns).toBe(9)
})

import { expect, onTestFinished, test } from 'vitest'
import { startMockProvider } from '../../../e2e/support/mock-provider'
import { Limit } from '../../experiments/attempt'
import { selectionReportsOf } from '../../experiments/selection/report'
import { SAMPLE_CASES, SAMPLE_SCENARIO } from '../../experiments/selection/sample'
import { testedChangesOf } from '../../experiments/selection/tested-wording'
import { modelUses, serverUse } from '../../tools/outside-uses'
import { Access } from '../access-schema'
import { requestContext } from '../engine'
import { testEngine } from '../runs/runs.test-support'
import { compare } from './compare'
import { exportExperiment, listExperiments, loadExperiment, startExperiment } from './experiments'
import { selection } from './selection'

const notes = (...flags) => ({ command: process.execPath, args: ['docs/examples/notes-server.mjs', ...flags], env: {} })
const [old, next] = [notes(), notes('--next')]
const variant = { name: 'Next', servers: { next } }

/** Its model reads a note with the first tool that it is sent, and then answers. */
async function bench() {
  const { engine } = await testEngine()
  const mock = await startMockProvider(({ body, items }) => {
    const { name, parameters } = body.tools[0].function
    return items.length > 1 ? { text: 'Done.' } : { calls: [{ name, args: { [parameters.required[0]]: 'n-1' } }] }
  })
  onTestFinished(mock.close)
  const model = { provider: 'compatible', id: 'mock', baseUrl: mock.url }
  async function run(kind, request, servers = [old, next]) {
    const context = requestContext(engine, Access.parse({ agreed: [...modelUses(model), ...servers.map(serverUse)] }))
    const { id, done } = await startExperiment(context, kind, await kind.resolve(context, request), Limit.parse({}))
    await done
    return loadExperiment(engine, id)
  }
  return { engine, model, run }
}

test('a trial of a build that renames a tool and its argument is worse, and says why', async () => {
  const { run, model } = await bench()
  const scenario = { model, servers: { old }, overrides: { search_notes: { description: 'Mine.' } } }
  const cases = Array.from({ length: 8 }, (_, place) => ({ prompt: `Read ${place}`, tool: 'get_note' }))
  const request = { scenario, cases, variants: [variant] }
  await expect(run(selection, request, [old])).rejects.toThrow('needs your agreement')
  const trial = await run(selection, request)
  expect(selectionReportsOf(trial).at(-1)).toMatchObject({ name: 'Next', rate: 0, difference: { verdict: 'worse' } })
  expect(testedChangesOf(trial.spec).at(-1).changes).toMatchObject([
    { tool: 'get_note', message: 'The tool is renamed to fetch_note.' },
    { tool: 'get_note', message: 'Argument id is renamed to note_id.' },
    { tool: 'search_notes', after: expect.stringContaining('newest first') },
  ])
})

test("in a full experiment each build answers its own calls, under the scenario's settings", async () => {
  const { run, model } = await bench()
  const scenario = { model, servers: { old }, overrides: { 'old/search_notes': { observations: 'head:9' } } }
  const tasks = [{ message: 'Read n-1', expect: [{ called: 'get_note' }] }]
  const { trials } = await run(compare, { experiment: { scenario, tasks, repeats: 1, variants: [{}, variant] } })
  expect(trials.toSorted((a, b) => a.variant - b.variant).map(({ result }) => result.passed)).toEqual([true, false])
})

test('cases that are given again are no new evidence', async () => {
  const { run, engine } = await bench()
  const cases = SAMPLE_CASES.slice(0, 5)
  const again = [' ', '  ', '\n'].flatMap((end) =>
    cases.map((given) => ({ ...given, id: end, prompt: given.prompt + end })),
  )
  const trials = [cases, [...cases, ...again]].map((all) => run(selection, { scenario: SAMPLE_SCENARIO, cases: all }))
  const [once, often] = await Promise.all(trials)
  const [first, second] = [once, often].map((trial) => selectionReportsOf(trial)[1])
  expect(first.difference).toMatchObject({ verdict: 'no clear difference', cases: 5 })
  expect([second.interval, second.difference]).toEqual([first.interval, first.difference])
  expect(await exportExperiment(engine, often.id, 'md')).toContain('rest on 5 cases')
})

test('a stored trial shows its wording, and is told from another by it', async () => {
  const { run, engine } = await bench()
  const reworded = (description) => ({ ...SAMPLE_SCENARIO, overrides: { track_parcel: { description } } })
  const { id } = await run(selection, { scenario: reworded('Finds parcels.'), cases: SAMPLE_CASES })
  await run(selection, { scenario: reworded('Follows deliveries.'), cases: SAMPLE_CASES })
  expect(await exportExperiment(engine, id, 'html')).toContain('+ Finds parcels.')
  const heads = await listExperiments(engine)
  expect(heads.map(({ about }) => about.slice(10)).toSorted()).toEqual([
    'track_parcel: “Finds parcels.”',
    'track_parcel: “Follows deliveries.”',
  ])
  expect(heads[0].outcome).toMatch(/^25% → \d+% on scripted$/)
})

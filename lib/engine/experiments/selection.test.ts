import { parse } from 'csv-parse/sync'
import { expect, onTestFinished, test } from 'vitest'
import { startMockProvider } from '../../../e2e/support/mock-provider'
import { selectionReportsOf } from '../../experiments/selection/report'
import { SAMPLE_CASES, SAMPLE_SCENARIO } from '../../experiments/selection/sample'
import { Limit } from '../../experiments/attempt'
import { modelUses } from '../../tools/outside-uses'
import { Access } from '../access-schema'
import { exportExperiment, loadExperiment, startExperiment } from './experiments'
import { selection } from './selection'
import { caseFromRun, suggestRewrite, writeCases } from './writing'
import { testEngine } from '../runs/runs.test-support'
import { findScenario } from '../setup/scenarios'
import { startRun } from '../turns/turns'
import { requestContext } from '../engine'

const KEY = 'horse-battery-staple'
const names = ({ body }) => body.tools.map((tool) => tool.function.name)
const promptOf = ({ body }) => body.messages.at(-1).content
const getOrder = { calls: [{ name: 'get_order', args: { order: '1042' } }] }

const { signal } = new AbortController()

async function bench(respond) {
  const { engine } = await testEngine()
  const mock = await startMockProvider(respond)
  onTestFinished(mock.close)
  const model = { provider: 'compatible', id: 'mock', baseUrl: mock.url }
  const access = Access.parse({ keys: { [mock.url]: KEY }, agreed: modelUses(model) })
  const scenario = { ...SAMPLE_SCENARIO, model }
  const finish = async ({ id, done }) => {
    await done
    const experiment = await loadExperiment(engine, id)
    return { ...experiment, report: selectionReportsOf(experiment) }
  }
  const run = async (request, given = access) => {
    const context = requestContext(engine, given)
    const spec = await selection.resolve(context, { scenario, cases: SAMPLE_CASES, ...request })
    return finish(await startExperiment(context, selection, spec, Limit.parse({ concurrency: 1 })))
  }
  return { engine, mock, scenario, run, finish, context: requestContext(engine, access) }
}

test('the sample needs no key, finds the edit better, and says what that proves', async () => {
  const { engine, run } = await bench(() => ({}))
  const { id, report } = await run({ scenario: SAMPLE_SCENARIO })
  expect(report.map(({ name }) => name)).toEqual(['Original', 'Edited'])
  expect(report[1].difference.verdict).toBe('better')
  expect(await exportExperiment(engine, id, 'md')).toContain('proves nothing about a real model')
})

test('nothing is sent to an address that was not agreed to, or for a case that names no tool', async () => {
  const { run, mock } = await bench(() => ({}))
  await expect(run({}, Access.parse({}))).rejects.toThrow('needs your agreement')
  await expect(run({ cases: [{ prompt: 'p', tool: 'get_ordr' }] })).rejects.toThrow('expects "get_ordr"')
  await expect(run({ cases: [{ prompt: 'p', tool: 'get_order, track_parcel' }] })).rejects.toThrow('"a | b"')
  expect(mock.requests).toEqual([])
})

test('no tool runs, whoever would run it', async () => {
  const { run, mock, scenario } = await bench(() => ({ calls: [{ name: 'ping', args: {} }] }))
  const tools = [{ name: 'ping', effect: 'read-only', answer: { kind: 'http', url: `${mock.url}/ping` } }]
  const model = { ...scenario.model, hostedTools: ['web-search'] }
  const { report, spec } = await run({ scenario: { model, tools }, cases: [{ prompt: 'p', tool: 'ping' }] })
  expect([report[0].passed, mock.requests.length, mock.listRequests.length]).toEqual([1, 1, 0])
  expect(spec.models[0].choice.hostedTools).toBeUndefined()
})

test('provider failures are counted apart, and exports hold no key and no live formula', async () => {
  const refusal = { status: 400, body: { error: { message: `Bad request with ${KEY}` } } }
  const { run, engine } = await bench((request) => (promptOf(request) === 'fails' ? refusal : getOrder))
  const cases = ['=1+1', 'fails', '![x](http://localhost/x) | y'].map((prompt, place) => ({
    prompt,
    tool: place < 2 ? 'get_order' : '',
  }))
  const { id, report } = await run({ cases, original: false })
  expect(report).toMatchObject([{ trials: 2, passed: 1, errors: 1, rate: 0.5 }])
  const [csv, json, md] = await Promise.all(['csv', 'json', 'md'].map((format) => exportExperiment(engine, id, format)))
  expect(parse(csv, { columns: true, bom: true })).toMatchObject([
    { prompt: "'=1+1", outcome: 'pass' },
    { outcome: 'provider-failure' },
    { outcome: 'wrong-tool', chosen: 'get_order' },
  ])
  expect(json).not.toContain(KEY)
  expect(md).toContain(String.raw`!\[x\](http://localhost/x) \| y`)
})

test('shuffling follows the seed, and gives both variants of a case one order', async () => {
  const { run, mock } = await bench(() => getOrder)
  const orders = async (seed) => {
    await run({ shuffle: true, seed, cases: SAMPLE_CASES.slice(0, 6) })
    return mock.requests.splice(0).map((request) => names(request).join())
  }
  const first = await orders(1)
  expect(first.filter((_, index) => index % 2)).toEqual(first.filter((_, index) => !(index % 2)))
  expect(new Set(first).size).toBeGreaterThan(2)
  expect(await orders(1)).toEqual(first)
  expect(await orders(2)).not.toEqual(first)
})

test('each variant is compared with the one that differs in one thing', async () => {
  const { run, mock, scenario } = await bench(() => getOrder)
  const { spec, report } = await run({
    cases: SAMPLE_CASES.slice(0, 1),
    distractors: 5,
    models: [{ ...scenario.model, id: 'other' }],
  })
  expect(spec.variants.map(({ baseline }) => baseline)).toEqual([null, 0, 0, 2, 0, 4, 4, 6])
  expect(mock.requests.map((request) => `${request.body.model} ${names(request).length}`).join()).toBe(
    'mock 4,mock 4,mock 9,mock 9,other 4,other 4,other 9,other 9',
  )
  expect(report[2].catalogTokens).toBeGreaterThan(report[0].catalogTokens)
})

test('a renamed tool is the same tool, under either name and in another catalog file', async () => {
  const { run, scenario } = await bench((request) => ({ calls: [{ name: names(request)[0], args: { order: '1' } }] }))
  const against = [
    { name: 'file', tools: scenario.tools.map((tool, place) => ({ ...tool, name: place ? tool.name : 'third' })) },
  ]
  const cases = ['get_order', 'second', 'third'].map((tool) => ({ prompt: 'p', tool }))
  const { report } = await run({
    scenario: { ...scenario, overrides: { get_order: { name: 'second' } } },
    against,
    cases,
  })
  expect(report.map(({ passed }) => passed)).toEqual([3, 3, 3])
})

test('a rewrite is scored only on cases that its writer never saw', async () => {
  const written = {
    text: 'Here:\n```json\n[{"name":"track_parcel","description":"Finds parcels."},{"name":"x","description":"y"}]\n```',
  }
  const { run, mock, context, finish } = await bench(({ body }) => {
    if (!body.tools) return written
    return JSON.stringify(body.tools).includes('Finds parcels.')
      ? { calls: [{ name: 'track_parcel', args: { order: '1' } }] }
      : getOrder
  })
  const cases = Array.from({ length: 16 }, (_, place) => ({ prompt: `Where is #${place}#?`, tool: 'track_parcel' }))
  const { id } = await run({ cases, original: false })
  const { spec, report } = await finish(await suggestRewrite(context, id, 0, signal))
  const asked = promptOf(mock.requests.find(({ body }) => !body.tools))
  const scored = spec.cases.map(({ prompt }) => prompt)
  expect(cases.filter(({ prompt }) => asked.includes(prompt) === scored.includes(prompt))).toEqual([])
  expect(spec.rewrite).toMatchObject({ shown: 8, changes: [{ name: 'track_parcel', after: 'Finds parcels.' }] })
  expect(report[1].difference).toMatchObject({ verdict: 'better', cases: 8 })
})

test('model-written cases are marked, and those for no known tool are dropped', async () => {
  const cases = [
    { prompt: 'a', tool: 'get_order' },
    { prompt: 'b', tool: 'made_up' },
    { prompt: 'c', tool: null },
  ]
  const { context, scenario } = await bench((_, index) => ({ text: index ? 'Sorry.' : JSON.stringify(cases) }))
  expect((await writeCases(context, scenario, 5, signal)).cases).toEqual([
    { prompt: 'a', tool: 'get_order', source: 'model' },
    { prompt: 'c', tool: '', source: 'model' },
  ])
  await expect(writeCases(context, scenario, 5, signal)).rejects.toThrow('no usable cases')
})

test('a case made from a later decide step is sent the request that the step was', async () => {
  const {
    engine,
    mock,
    scenario: { model },
    run,
    context,
  } = await bench((_, index) =>
    index ? { text: 'Done.' } : { calls: [{ name: 'oms_query', args: { order: '1042' } }] },
  )
  const scenario = { ...(await findScenario(engine, 'descriptions')), model }
  const started = await startRun(context, scenario, 'Order 1042?')
  await started.done
  const [first, second] = await Promise.all(
    started.run.decisions.map(({ started: { seq } }) => caseFromRun(engine, started.id, seq)),
  )
  expect(first).toMatchObject({ tool: 'oms_query', args: { order: '1042' } })
  const { report } = await run({ scenario, cases: [{ ...second, catalog: undefined }] })
  const [, sent, original, edited] = mock.requests.map(({ body }) => body)
  expect([edited.messages, edited.tools]).toEqual([sent.messages, sent.tools])
  expect(JSON.stringify(original)).not.toContain('oms_query')
  expect(report.map(({ passed }) => passed)).toEqual([1, 1])
})

import { expect, test } from 'vitest'
import { summaryOf } from '../../cost/summary'
import { runFileOf } from '../../export/run-file'
import { bytesOf, jsonLines } from '../../import/traces.test-support'
import { parseLabel } from '../../trace/labels/labels'
import { importTrace } from '../imports/import-trace'
import { annotateRuns } from './annotate'
import { loadRun } from './runs'
import { listRuns } from './list-runs'
import { testEngine } from './runs.test-support'
import { taskFrom } from '../../experiments/compare/from-run'

const KEY = `sk-ant-api03-${'aB3dE6gH9j'.repeat(9)}`
const said = { sessionId: 's', cwd: '/home/ada/shop', version: '2.1.0', gitBranch: 'main' }
const turn = (n) => [
  { ...said, type: 'user', uuid: `u${n}`, message: { role: 'user', content: `Question ${n}` } },
  { ...said, type: 'assistant', uuid: `a${n}`, parentUuid: `u${n}`, message: { role: 'assistant', content: 'Yes' } },
]
const listed = (values) => Object.entries(values).map(([key, stringValue]) => ({ key, value: { stringValue } }))

async function importer() {
  const made = await testEngine()
  const add = async (text, labels?) => (await importTrace(made.engine, bytesOf(text), { labels })).runs[0].id
  return { ...made, add, only: async () => (await listRuns(made.engine)).runs[0] }
}

test('a person’s labels and mark outlast a grown file, an export and an import elsewhere', async () => {
  const { engine, add, only, ids } = await importer()
  const id = await add(jsonLines(turn(1)), { team: 'search', version: 'mine', note: KEY })
  await annotateRuns(engine, [id], { mark: { verdict: 'bad', note: 'Wrong order' } })
  await add(jsonLines([...turn(1), ...turn(2)]))

  const labels = { service: 'claude-code', project: '/home/ada/shop', branch: 'main', team: 'search', version: 'mine' }
  const expected = { labels, mark: { verdict: 'bad', note: 'Wrong order' } }
  expect(await only()).toMatchObject({ id, turns: 2, ...expected })
  expect(await ids({ label: 'version=mine', mark: 'bad' })).toEqual([id])
  expect(await ids({ label: 'version=2.1.0' })).toEqual([])
  const run = await loadRun(engine, id)
  expect(summaryOf(id, run)).toMatchObject(expected)
  expect(taskFrom(id, run).expect).toEqual([{ judge: expect.stringMatching(/does not have the fault.*Wrong order/) }])
  expect(JSON.stringify(run.annotations)).not.toContain(KEY)

  const elsewhere = await importer()
  await elsewhere.add(runFileOf(id, run))
  expect(await elsewhere.only()).toMatchObject(expected)

  await annotateRuns(engine, [id], { mark: null })
  expect(await ids({ mark: 'bad' })).toEqual([])
  await engine.store.deleteRuns([id])
  expect(await engine.store.labels()).toEqual([])
})

test('spans give labels from their sender and from the application’s own attributes', async () => {
  const { add, only } = await importer()
  const resource = { 'service.name': 'shop', 'service.version': '1.4', 'host.name': 'a', team: 'search' }
  const attributes = listed({
    'gen_ai.operation.name': 'chat',
    'gen_ai.request.model': 'gpt-4o',
    'user.id': 'ada',
    'app.plan': 'pro',
    'app.api_key': 'hunter2',
    'app.long': 'x'.repeat(201),
    'app.note': `key ${KEY}`,
    metadata: '{"region": "eu", "langgraph_step": 3}',
  })
  const spans = [{ traceId: 'a'.repeat(32), spanId: 'b'.repeat(16), name: 'chat', attributes }]
  await add(
    JSON.stringify({ resourceSpans: [{ resource: { attributes: listed(resource) }, scopeSpans: [{ spans }] }] }),
  )
  expect((await only()).labels).toEqual({
    service: 'shop',
    version: '1.4',
    team: 'search',
    user: 'ada',
    region: 'eu',
    'app.plan': 'pro',
    'app.note': expect.not.stringContaining(KEY),
  })
})

test('a typed label is split at its first equals sign, or refused with the reason', () => {
  expect(parseLabel(' query = a=b ')).toEqual(['query', 'a=b'])
  expect(() => parseLabel('version')).toThrow('Write KEY=VALUE')
  expect(() => parseLabel('__proto__=x')).toThrow('is a letter')
  expect(() => parseLabel(`a=${'x'.repeat(201)}`)).toThrow('up to 200')
})

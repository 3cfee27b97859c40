import { expect, test, vi } from 'vitest'
import { billOf } from '../../cost/bill'
import { slimmerDesign } from '../../experiments/compare/from-run'
import { bytesOf, jsonLines } from '../../import/traces.test-support'
import { Scenario } from '../../scenario/scenario'
import { mockModel, run } from './compare.test-support'
import { importTrace } from '../imports/import-trace'
import { loadRun } from '../runs/runs'
import { listRuns } from '../runs/list-runs'
import { testEngine } from '../runs/runs.test-support'
import { startRun } from '../turns/turns'

vi.setConfig({ testTimeout: 60_000 })

const STOCK = Array.from({ length: 300 }, (_, n) => `SKU-${100 + n} widget in bin A${n % 9}, stock ${7300 + n}`).join(
  '\n',
)

async function slimmerOf(engine, id) {
  const stored = await loadRun(engine, id)
  return slimmerDesign(id, stored, billOf(stored).observations[0].seq)
}

async function imported(text) {
  const { engine } = await testEngine()
  await importTrace(engine, bytesOf(text))
  return { engine, design: await slimmerOf(engine, (await listRuns(engine)).runs[0].id) }
}

const resultsIn = ({ body }) => body.messages.filter(({ role }) => role === 'tool').map(({ content }) => content)

test('a result with an image is played back as its text', async () => {
  const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } }
  const { design } = await imported([
    { role: 'user', content: 'Read the page' },
    { role: 'assistant', content: [{ type: 'tool_use', id: 'a', name: 'browse', input: {} }] },
    {
      role: 'user',
      content: [{ type: 'tool_result', tool_use_id: 'a', content: [{ type: 'text', text: STOCK }, image] }],
    },
    { role: 'assistant', content: 'There are 7300.' },
  ])
  expect(design.scenario.tools[0].answer.recorded).toMatchObject([{ result: `${STOCK}\n[image left out]` }])
})

test('a recorded turn of twelve calls reaches its answer, and a cap that is too low leads the verdict', async () => {
  const calls = [
    { name: 'list_inventory', args: { warehouse: 'north' } },
    ...Array.from({ length: 10 }, (_, n) => ({ name: 'lookup_order', args: { id: `ORD-${n + 1}` } })),
  ]
  const { engine, design } = await imported([
    { role: 'user', content: 'Audit the north warehouse' },
    ...calls.flatMap(({ name, args }, n) => [
      { role: 'assistant', tool_calls: [{ id: `c${n}`, function: { name, arguments: JSON.stringify(args) } }] },
      { role: 'tool', tool_call_id: `c${n}`, content: n === 0 ? STOCK : 'ok 4242' },
    ]),
    { role: 'assistant', content: 'Audit done: 4242 units.' },
  ])
  const { model } = await mockModel((request) => {
    const next = calls[resultsIn(request).length]
    return next ? { calls: [next] } : { text: 'Audit done: 4242 units.' }
  })
  expect((await run({ ...design, model, repeats: 1 }, { engine })).passed).toEqual([1, 1, 1])

  const scenario = { ...design.scenario, caps: { iterations: 9 } }
  const { verdict } = await run({ ...design, scenario, model, repeats: 1 }, { engine })
  expect(verdict).toMatch(/^The baseline fails: original passed none of 1 run, and 1 ended at the iteration cap/)
  expect(verdict).not.toContain('%')
})

const record = (uuid, parentUuid, role, content, isSidechain = false) => ({
  type: role,
  sessionId: 's',
  uuid,
  parentUuid,
  isSidechain,
  message: { role, content, ...(role === 'assistant' && { id: uuid, model: 'claude-sonnet-4-5' }) },
})
const asks = (id, name, input) => [{ type: 'tool_use', id, name, input }]
const gets = (id, content) => [{ type: 'tool_result', tool_use_id: id, content }]
const says = (text) => [{ type: 'text', text }]

test("a trace's sub-agent is tried on its own message, tools and answer", async () => {
  const prompt = 'Find the stock of SKU-399.'
  const { engine, design } = await imported(
    jsonLines([
      record('1', null, 'user', 'Can we ship?'),
      record('2', '1', 'assistant', asks('t', 'Task', { prompt })),
      record('a', null, 'user', prompt, true),
      record('b', 'a', 'assistant', asks('r', 'Read', { file: 'stock.txt' }), true),
      record('c', 'b', 'user', gets('r', STOCK), true),
      record('d', 'c', 'assistant', says('It is 7599.'), true),
      record('3', '2', 'user', gets('t', 'It is 7599.')),
      record('4', '3', 'assistant', says('Yes.')),
    ]),
  )
  expect(design.tasks).toMatchObject([{ message: prompt, expect: [{ number: 7599 }] }])
  expect(design.scenario.tools.map(({ name }) => name)).toEqual(['Read'])
  const { model } = await mockModel((request) => {
    const [seen] = resultsIn(request)
    if (!seen) return { calls: [{ name: 'Read', args: { file: 'stock.txt' } }] }
    return { text: /SKU-399.*stock (\d+)/.exec(seen)?.[1] ?? 'Not shown.' }
  })
  expect((await run({ ...design, model, repeats: 1 }, { engine })).passed).toEqual([1, 0, 0])
})

test('a sub-agent of our own runs again under its caller', async () => {
  const { engine } = await testEngine()
  const calling = (tool, args) => [{ when: { calls: { [tool]: 0 } }, call: [{ tool, args }] }, { say: 'It is 57.' }]
  const scenario = Scenario.parse({
    builtins: ['read_file'],
    tools: [
      {
        name: 'helper',
        description: 'Reads code.',
        parameters: { type: 'object', properties: { task: { type: 'string' } } },
        answer: { kind: 'agent', system: 'Read.', tools: ['read_file'] },
      },
    ],
    script: [
      { message: 'Delegate', rules: calling('helper', { task: 'Look' }) },
      { message: 'Look', rules: calling('read_file', { path: 'src/shipping.js' }) },
    ],
  })
  const { id, done } = await startRun(engine, scenario, 'Delegate')
  await done
  const { passed, report } = await run({ ...(await slimmerOf(engine, id)), repeats: 1 }, { engine })
  expect(passed).toEqual([1, 1, 1])
  expect(report.variants[2].tokens.value).toBeLessThan(report.variants[0].tokens.value / 5)
})

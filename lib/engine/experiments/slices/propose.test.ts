import { expect, test, vi } from 'vitest'
import { designOf, readData, writeDesign } from '../../../experiments/compare/design-file'
import { runDataWarning } from '../../../experiments/compare/run-data'
import { scenarioFor } from '../../../experiments/compare/vary'
import { bestOf, sliceDesign } from '../../../experiments/slices/proposal'
import { usedFieldsOf } from '../../../experiments/slices/used-fields'
import { bytesOf } from '../../../import/traces.test-support'
import { listOrders, sampleMessages, TOOLS } from '../../../samples/sample-agent.mjs'
import { requestContext } from '../../engine'
import { Access } from '../../access-schema'
import { importTrace } from '../../imports/import-trace'
import { loadRun } from '../../runs/runs'
import { testEngine } from '../../runs/runs.test-support'
import { run } from '../compare.test-support'
import { rememberAgent } from './known-agent'
import { proposeSlices } from './propose'

vi.setConfig({ testTimeout: 60_000 })

const asks = (id, name, args) => ({
  role: 'assistant',
  tool_calls: [{ id, function: { name, arguments: JSON.stringify(args) } }],
})

function chat({ message = 'Well?', args = {}, result, next, answer = 'Done.', before = [] }) {
  return [
    ...before,
    { role: 'user', content: message },
    asks('a', 'list_orders', args),
    { role: 'tool', tool_call_id: 'a', content: typeof result === 'string' ? result : JSON.stringify(result) },
    ...(next ? [asks('b', 'refund', next), { role: 'tool', tool_call_id: 'b', content: 'ok' }] : []),
    { role: 'assistant', content: answer },
  ]
}

async function stored(chats) {
  const { engine } = await testEngine()
  const ids = []
  for (const each of chats)
    ids.push(
      (
        await importTrace(engine, bytesOf({ messages: chat(each), tools: TOOLS }), {
          labels: { script: 'sample-agent' },
        })
      ).runs[0].id,
    )
  return { engine, ids, propose: () => proposeSlices(engine, { tool: 'list_orders', filter: {} }) }
}

const orderChats = (count) =>
  sampleMessages(count).map((message) => {
    const [customer, id] = message.match(/\d+/g).map(Number)
    const result = listOrders({ customer })
    const order = JSON.parse(result).orders.find((each) => each.id === id)
    return { message, args: { customer }, result, answer: `It is ${order[/total|tracking/.exec(message)[0]]}.` }
  })

const ROW = { id: 'A-17', net: { sum: 1200.5 }, isLate: true, note: 'Left at the back door by the van', etag: 'zq81' }

test.each([
  ['a figure in the answer, with its row’s id', { answer: 'It is $1,200.50.' }, '[*].{id: id, net: net.{sum: sum}}'],
  ['an argument of a later call', { next: { orders: ['A-17'] } }, '[*].{id: id}'],
  ['what the question looks up by', { message: 'Where is A-17?' }, '[*].{id: id}'],
  ['a field that is only named', { message: 'Is anything late?' }, '[*].{id: id, isLate: isLate}'],
  ['part of a long text', { answer: 'It is at the back door.' }, '[*].{id: id, note: note}'],
  [
    'the whole of an object whose keys are ids',
    { result: { cards: { card_8544: { brand: 'visa' } }, etag: 'zq81' }, next: { to: 'card_8544' } },
    '{cards: cards}',
  ],
  ['nothing that only came earlier', { args: { etag: 'zq81' } }, undefined],
  ['nothing of a text', { result: 'A-17', answer: 'A-17' }, undefined],
])('pick keeps %s', async (_, given, expression) => {
  const { engine, ids } = await stored([{ result: [ROW, { ...ROW, id: 'B-9' }], ...given }])
  const [call] = (await loadRun(engine, ids[0])).calls.values()
  expect(usedFieldsOf([call])?.expression).toBe(expression)
})

test('fields come from the first half alone, tasks from the other, and a repeated question stays in one', async () => {
  const result = Object.fromEntries([0, 1, 2, 3, 4, 5].map((n) => [`f${n}`, `V${n}00`]))
  const chats = [0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5].map((n, place) => ({
    before: [
      { role: 'user', content: 'Hello.' },
      { role: 'assistant', content: `Greeting ${place}.` },
    ],
    message: `Question ${n}?`,
    result,
    answer: `V${n}00`,
  }))
  const proposal = await (await stored(chats)).propose()
  const learnt = proposal.candidates.find(({ kind }) => kind === 'pick').fields.map((field) => field[1])
  const asked = proposal.tasks.map(({ message }) => /\d/.exec(message)[0])
  expect([proposal.runs, learnt.length, [...learnt, ...asked].toSorted().join('')]).toEqual([6, 3, '012345'])
  expect(proposal.tasks[0].earlier).toEqual(['Hello.'])
  expect(sliceDesign(proposal, [], { command: ['agent'] }).tasks[0].message).toMatch(/^Hello\.\n\nQuestion/)
})

test('too few questions, and results with nothing to cut, are refused in words', async () => {
  await expect((await stored([{ result: ROW }])).propose()).rejects.toThrow('hold 1 different question.')
  const short = await stored(['A?', 'B?'].map((message) => ({ message, result: 'ok' })))
  await expect(short.propose()).rejects.toThrow('nothing to slice')
  const lean = await stored(['A?', 'B?'].map((message) => ({ message, result: { ok: 1 } })))
  expect(bestOf(await lean.propose())).toEqual([])
})

test('on frozen results every candidate passes and saves about what was said, and a dropped field fails', async () => {
  const { engine, propose } = await stored(orderChats(12))
  const proposal = await propose()
  const { candidates, bill } = proposal
  expect(candidates.map(({ name }) => name)).toEqual(['pick', 'compact', 'window:200', 'window:500', 'window:1000'])
  const dropped = { name: 'dropped', policy: 'pick:orders[*].{id: id, total: total}' }
  const design = sliceDesign(proposal, [...candidates.slice(0, 3), dropped])
  const { passed, report } = await run({ ...design, model: 'scripted' }, { engine })
  const totals = design.tasks.filter(({ message }) => message.includes('total')).length
  expect([passed, totals < 6]).toEqual([[6, 6, 6, 6, totals], true])
  const [full, ...sliced] = report.variants.map(({ tokens }) => tokens.value)
  for (const index of [0, 1]) expect(1 - sliced[index] / full).toBeCloseTo(candidates[index].saved / bill, 1)
})

test('a saved experiment states its set-up once, reads back the same, and says what it holds of runs', async () => {
  const design = sliceDesign(await (await stored(orderChats(8))).propose(), [])
  design.tasks[1].scenario.system = 'Another prompt.'
  const text = writeDesign(design)
  expect(text.match(/Lists a customer/g)).toHaveLength(1)
  const read = await designOf(readData(text, 'x.yaml'), 'x.yaml', null)
  const setups = (of) => of.tasks.map((task) => [task.message, scenarioFor(of, task, {})])
  expect(setups(read)).toEqual(setups(design))
  expect(runDataWarning(read)).toMatch(/messages of 4 runs .* 4 whole tool results\. That may be your customers’ data/)
  await expect(designOf(readData(text.replace('      list_orders:', '      other:'), 'x'), 'x', null)).rejects.toThrow(
    'x, task 2 has recorded results of "other"',
  )
})

test.each([
  [['node', 'package.json', 'Well?'], [['node', 'package.json', '{message}']]],
  [['node', 'package.json', '--password', 'hunter2', 'Well?'], []],
  [['node', 'package.json'], []],
])('the recorded command %j is kept as %j', async (command, kept) => {
  const { engine, ids } = await stored([{ result: ROW }])
  await rememberAgent(requestContext(engine, Access.parse({})), 'shop', command, await loadRun(engine, ids[0]))
  expect((await engine.store.documents.ofKind('agent-command')).map(({ body }) => body.command)).toEqual(kept)
})

import { expect, test } from 'vitest'
import { Scenario } from '../../scenario/scenario'
import { importTrace } from '../imports/import-trace'
import { startRun } from '../turns/turns'
import { lintRuns } from './lint-runs'
import { testEngine } from './runs.test-support'

async function callWith(engine, result, ids, faults = []) {
  const tools = [{ name: 'order', description: 'An order.', answer: { kind: 'canned', result } }]
  const call = ids.map((id) => ({ tool: 'order', args: { id } }))
  const script = [{ message: '', rules: [{ when: { calls: { order: 0 } }, call }, { say: 'Done.' }] }]
  const { id, done } = await startRun(engine, Scenario.parse({ tools, script, faults }), 'Go.')
  await done
  return id
}

test('a finding names its newest call, and goes once the same calls come back mended', async () => {
  const { engine } = await testEngine()
  const order = { customer: 'Ada Lovelace', city: 'London', state: 'sent' }
  const run = await callWith(engine, { body: JSON.stringify(order) }, [1, 2])
  expect(await lintRuns(engine, {})).toMatchObject({
    runs: 1,
    calls: 2,
    findings: [{ tool: 'order', rule: 'escaped-json', calls: 2, call: { run, args: '{"id":2}' } }],
  })
  expect((await lintRuns(engine, { tools: ['other'] })).calls).toBe(0)

  await callWith(engine, order, [1, 2])
  await callWith(engine, order, [3], [{ tool: 'order', kind: 'huge' }])
  expect(await lintRuns(engine, {})).toEqual({ runs: 3, calls: 2, findings: [] })
  expect((await lintRuns(engine, { runs: [run] })).findings).toHaveLength(1)
  await expect(lintRuns(engine, { runs: ['none'] })).rejects.toThrow('none')
})

test('a transcript that cannot mark errors is not blamed for an unmarked one', async () => {
  const { engine } = await testEngine()
  const call = { id: 'a', type: 'function', function: { name: 'mcp__shop__order', arguments: '{}' } }
  const messages = [
    { role: 'user', content: 'Go.' },
    { role: 'assistant', tool_calls: [call] },
    { role: 'tool', tool_call_id: 'a', content: 'Error: request failed' },
    { role: 'assistant', content: 'It failed.' },
  ]
  await importTrace(engine, [Buffer.from(JSON.stringify({ messages }))])
  expect((await lintRuns(engine, { tools: ['order'] })).findings).toMatchObject([
    { tool: 'order', rule: 'dead-end-error' },
  ])
})

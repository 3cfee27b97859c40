import { expect, test } from 'vitest'
import { read } from '@/lib/import/traces.test-support'
import { asks, play, replies, testTool } from '@/lib/loop/harness.test-support'
import { jsonResult } from '@/lib/tools/tool'
import { foldEvents } from '@/lib/trace/fold'
import { differingSettings } from './settings'
import { whyUnfinished } from './unfinished'

const MODEL = { provider: 'openai', id: 'gpt-4o' }
const under = (scenario = {}, terms = {}) =>
  play({
    scenario: { model: MODEL, ...scenario },
    tools: [testTool('look', () => jsonResult('seen'), terms)],
    model: replies([asks('look')], 'Done.'),
  })

test.each([
  [{ model: { ...MODEL, temperature: 1 } }, 'model.temperature: 1'],
  [{ model: { ...MODEL, reasoning: 'high' } }, 'model.reasoning: high'],
  [{ model: { ...MODEL, baseUrl: 'http://localhost:1/v1' } }, 'model.baseUrl: http://localhost:1/v1'],
  [{ overrides: { look: { observations: 'head:50' } } }, 'overrides.look.observations: head:50'],
  [{ policy: [{ mandatoryApproval: ['look'] }] }, 'policy: {"mandatoryApproval":["look"]'],
  [{ cheaper: { model: 'openai:gpt-4o-mini' } }, 'cheaper.model.id: gpt-4o-mini'],
  [{ retrieve: 2 }, 'retrieve: 2'],
])('%j is a difference', async (change, line) => {
  expect(differingSettings(await under(), await under(change))[1]).toContain(line)
})

test("a tool's schema is a difference, and a scenario's name is none", async () => {
  const parameters = { type: 'object', properties: { q: { type: 'string' } } }
  expect(differingSettings(await under(), await under({}, { parameters }))[1]).toContain('properties.q.type: string')
  expect(differingSettings(await under(), await under({ name: 'Other' }))).toEqual(['', ''])
})

test('a run is unfinished while it waits or runs, and so is a trace with no answer', async () => {
  const done = await under()
  const asked = [{ role: 'user', content: 'Go.' }]
  const call = { role: 'assistant', tool_calls: [{ id: 'a', function: { name: 'look', arguments: '{}' } }] }
  const runs = [
    done,
    await under({}, { effect: 'consequential' }),
    foldEvents(done.events.slice(0, -1)),
    (await read([...asked, { role: 'assistant', content: 'Gone.' }])).run,
    (await read([...asked, call])).run,
  ]
  expect(runs.map(whyUnfinished)).toEqual([
    undefined,
    'is waiting for an approval',
    'is still running',
    undefined,
    'is a trace that ends before its answer',
  ])
})

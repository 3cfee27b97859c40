import { expect, test } from 'vitest'
import { asks, play, replies } from '../loop/harness.test-support'
import { textOf } from '../base/content'
import { observationOf } from '../trace/run'
import { DefinedTool } from '../scenario/tool'
import { definedTool } from './defined-tool'
import { runCode } from './sandbox/run-code'

const define = (answer, terms = {}) => definedTool(DefinedTool.parse({ name: 't', answer, ...terms }), () => undefined)
const url = 'https://api.test/'

test.each([
  [{ kind: 'canned', result: 1 }, 'read-only', false, true],
  [{ kind: 'hand' }, 'read-only', false, false],
  [{ kind: 'agent', system: '' }, 'read-only', false, false],
  [{ kind: 'javascript', code: '' }, 'read-only', false, true],
  [{ kind: 'http', url }, 'read-only', true, true],
  [{ kind: 'http', url, method: 'DELETE' }, 'consequential', true, true],
])('the unstated terms of %j', (answer, effect, untrusted, runs) => {
  const tool = define(answer)
  expect(tool.contract).toMatchObject({ effect, untrusted, source: { kind: answer.kind, name: 't' } })
  expect('run' in tool).toBe(runs)
})

test('stated terms win', () => {
  const terms = { effect: 'reversible', untrusted: false, retries: 2, timeoutSeconds: 1, identity: { who: 'user' } }
  expect(define({ kind: 'http', url }, terms).contract).toMatchObject(terms)
})

test('defined tools and run_code answer in a turn', async () => {
  const tools = [
    { name: 'canned', answer: { kind: 'canned', result: { a: 1 } } },
    { name: 'double', answer: { kind: 'javascript', code: 'return args.n * 2' } },
    { name: 'endless', timeoutSeconds: 0.2, answer: { kind: 'javascript', code: 'for (;;);' } },
    { name: 'keyless', answer: { kind: 'http', url: `${url}?key=\${KEY}` } },
  ]
  const calls = [...tools.map(({ name }) => asks(name, { n: 21 })), asks('run_code', { code: '3n ** 50n' })]
  const run = await play({ scenario: { tools }, tools: [runCode], model: replies(calls) })
  expect([...run.calls.values()].map((call) => textOf(observationOf(call)))).toEqual([
    '{"a":1}',
    '42',
    expect.stringContaining('timeout'),
    expect.stringContaining('The secret KEY has no value'),
    String(3n ** 50n),
  ])
})

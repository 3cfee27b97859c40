import { expect, test } from 'vitest'
import { harness } from '../loop/harness.test-support'
import { SAMPLE_KEY } from '../redaction/secrets'
import { auditOf } from '../trace/audit'
import { textOf } from '../base/content'
import { observationOf } from '../trace/run'
import { Scenario } from '../scenario/scenario'
import { catalogOf } from './catalog'
import { definedTool } from './defined-tool'
import { handCall } from './hand-call'

const parameters = { type: 'object', properties: { text: { type: 'string' } } }

async function byHand(args, given = {}, terms = {}) {
  const scenario = Scenario.parse({
    model: 'openai:gpt-5',
    tools: [
      { name: 'echo', parameters, answer: { kind: 'canned', result: `key ${SAMPLE_KEY}` }, ...terms },
      { name: 'far', answer: { kind: 'http', url: 'http://127.0.0.1:1/' } },
    ],
    servers: { unconnected: { command: 'never-started' } },
    ...given,
  })
  const catalog = catalogOf(
    scenario.tools.map((tool) => definedTool(tool, () => undefined).contract),
    scenario,
  )
  const plan = handCall(scenario, catalog, catalog[0], typeof args === 'string' ? args : JSON.stringify(args))
  const loop = harness({ scenario: plan.scenario })
  const run = await loop.send(plan.message)
  return { ...plan, loop, run, call: [...run.calls.values()][0] }
}

test('is one call with exactly those arguments, filtered like any other, and needs nothing else', async () => {
  const args = { text: '{{= 1 + 1}} {{name}}' }
  const { run, call, scenario } = await byHand(args, { faults: [{ tool: 'elsewhere', kind: 'hang' }] })
  expect([run.calls.size, call.requestedArgs, call.observed.outcome]).toEqual([1, args, 'ok'])
  expect(textOf(observationOf(call))).toBe('key [removed: OpenAI key]')
  expect(scenario).toMatchObject({ servers: {}, tools: [{ name: 'echo' }], faults: [] })
})

test.each([
  ['{"text":', {}, 'json'],
  [{ text: 1 }, {}, 'schema'],
  [{}, { allow: ['far'] }, 'allowlist'],
  [{}, { policy: [{ deny: ['say'] }], overrides: { echo: { name: 'say' } } }, 'allowlist'],
  [{}, { identityArgs: ['text'] }, 'identity'],
])('%j under %j is refused by the %s check', async (args, scenario, name) => {
  const { call } = await byHand(args, scenario)
  expect([call.guard.checks.at(-1), call.attempts]).toMatchObject([{ name, status: 'failed' }, []])
})

test('reaches a tool that only agents are sent, whatever the caps', async () => {
  const { call } = await byHand(
    {},
    { overrides: { echo: { agentsOnly: true } }, caps: { tokens: 1 }, maxInputTokens: 1 },
  )
  expect(call.observed.outcome).toBe('ok')
})

test.each(['reversible', 'consequential'])(
  'a %s call asks first, even with approval off, and is audited',
  async (effect) => {
    const { loop, run, call } = await byHand({}, { checks: { approval: false } }, { effect })
    expect([run.paused.waitsFor, call.attempts]).toEqual(['approval', []])
    await loop.act({ type: 'decide', approved: true })
    expect(auditOf(run).map(({ action, outcome }) => `${action} ${outcome}`)).toEqual(['approved ok', 'called ok'])
  },
)

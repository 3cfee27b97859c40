import { expect, test } from 'vitest'
import { jsonResult } from '../tools/tool'
import { textOf } from '../base/content'
import { NO_USAGE } from '../trace/reply'
import { observationOf } from '../trace/run'
import { asks, harness, lastTurn, outcomes, play, replies, stopOf, testTool } from './harness.test-support'

const agent = (tools) => ({ name: 'helper', answer: { kind: 'agent', system: 'You help.', tools } })
const whoami = (terms) => testTool('whoami', (args) => jsonResult(args), { identity: { user: 'user' }, ...terms })
const delegate = [asks('helper', { task: 'Find out.' })]

test('a sub-agent has its own prompt, tools and context, and the same identity', async () => {
  const model = replies(delegate, [asks('whoami', { user: 'eve' })], 'It is ann.')
  const scenario = {
    user: 'ann',
    system: 'You lead.',
    tools: [agent(['whoami'])],
    overrides: { whoami: { agentsOnly: true } },
  }
  const run = await play({ scenario, tools: [whoami()], model })

  const seen = model.requests.map(({ context }) => [
    context.system.text,
    context.tools.map(({ name }) => name).join(),
    context.items.length,
  ])
  expect(seen).toEqual([
    ['You lead.', 'helper', 1],
    ['You help.', 'whoami', 1],
    ['You help.', 'whoami', 3],
    ['You lead.', 'helper', 3],
  ])
  expect([...run.calls.values()].map((call) => textOf(observationOf(call)))).toEqual(['It is ann.', '{"user":"ann"}'])
})

test('it cannot use what an access rule closes, and its approvals pause the whole run', async () => {
  const scenario = { user: 'ann', tools: [agent(['whoami', 'closed'])], policy: [{ deny: ['closed'] }] }
  const tools = [whoami({ effect: 'consequential' }), testTool('closed', () => jsonResult('ran'))]
  const loop = harness({ scenario, tools, model: replies(delegate, [asks('closed'), asks('whoami')]) })
  expect(outcomes(await loop.send())).toEqual([undefined, 'refused', undefined])
  const run = await loop.act({ type: 'decide', approved: true })
  expect([outcomes(run), stopOf(run)]).toEqual([['ok', 'refused', 'ok'], 'answered'])
})

test("it spends its parent's budget", async () => {
  const costly = { parts: [asks('whoami')], usage: { ...NO_USAGE, inputTokens: 600, outputTokens: 300 } }
  const scenario = { user: 'ann', caps: { tokens: 1000 }, tools: [agent(['whoami'])] }
  const run = await play({ scenario, tools: [whoami()], model: replies(delegate, costly) })
  expect([stopOf(run), outcomes(run), run.decisions.length]).toEqual(['token-cap', ['error', 'ok'], 2])
  expect(lastTurn(run).spent.tokens).toBeGreaterThan(900)
})

test('agents nest only to the depth limit', async () => {
  const run = await play({ scenario: { tools: [agent(['helper'])] }, model: replies(delegate, delegate, delegate) })
  expect(outcomes(run)).toEqual(['ok', 'ok', 'error'])
  expect(textOf(observationOf([...run.calls.values()][2]))).toContain('depth_limit')
})

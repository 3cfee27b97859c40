import { expect, test } from 'vitest'
import { sse } from '../../e2e/support/mock-provider'
import { summaryOf } from '../cost/summary'
import { mocked } from '../models/provider.test-support'
import { jsonResult } from '../tools/tool'
import { listingOf } from '../trace/listing/listing'
import { NO_USAGE } from '../trace/reply'
import { systemClock } from './clock'
import { asks, harness, lastTurn, play, replies, stopOf, testTool } from './harness.test-support'
import { replay } from './replay'

const model = { provider: 'openai', id: 'gpt-5.6-sol' }
const usage = { ...NO_USAGE, inputTokens: 10_000, outputTokens: 100 }
const costsOf = (run) => run.decisions.map(({ ended }) => ended.costUsd)

test('a turn that passes a change of price pays each day its own', async () => {
  let now = Date.parse('2026-11-30T23:59:59Z')
  const wait = testTool('wait', async () => jsonResult((now += 2000)))
  const run = await play({
    scenario: { model },
    tools: [wait],
    clock: { ...systemClock, now: () => now },
    model: replies({ parts: [asks('wait')], usage }, { usage }),
  })
  expect(costsOf(run).slice(0, 2)).toEqual([0.042, 0.053])
})

test.each([
  ['a charge', { provider: 'openrouter', id: 'anthropic/claude-opus-5.5' }, { cost: 0.84 }, 'default', 0.84],
  ['a tier', { provider: 'openai-chat', id: 'gpt-5.6-luna', price: { input: 5, output: 30 } }, {}, 'flex', 0.0265],
])('%s in the stream is billed', async (_, choice, more, service_tier, usd) => {
  const choices = [{ index: 0, delta: { content: 'ok' }, finish_reason: 'stop' }]
  const chunk = { service_tier, choices, usage: { prompt_tokens: 10_000, completion_tokens: 100, ...more } }
  const served = await mocked(choice, () => ({ body: sse([chunk]) }))
  const run = await play({ scenario: { model: served.choice }, keys: ['test-key'] })
  expect(summaryOf('a', run).costUsd).toBe(usd)
})

const STOPPED = { error: { kind: 'stopped', message: 'Stopped.', retryable: false } }

function stoppedEachTime(scenario) {
  const agent = harness({
    scenario,
    model: async () => (agent.cancel(), { parts: [], usage: null, raw: {}, ...STOPPED }),
  })
  return agent
}

test('a stopped call is unknown, and counts toward the cost cap', async () => {
  const agent = stoppedEachTime({ model, system: 'word '.repeat(10_000), caps: { costUsd: 0.1 } })
  const run = await agent.send()
  expect([summaryOf('a', run).costUsd, listingOf('a', run).costUsd]).toEqual([null, null])
  expect(lastTurn(run).spent.costUsd).toBeCloseTo(0.05, 2)
  await agent.act({ type: 'resume' })
  expect([stopOf(run), run.decisions.length]).toEqual(['cost-cap', 1])
  expect((await replay(run)).difference).toBeNull()
})

test.each([{ provider: 'ollama', id: 'qwen3' }, { provider: 'scripted' }])(
  'a stopped call to %j is free',
  async (free) => {
    expect(costsOf(await stoppedEachTime({ model: free }).send())).toEqual([0])
  },
)

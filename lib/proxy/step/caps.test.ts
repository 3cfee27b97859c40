import { expect, test } from 'vitest'
import { runSdkAgent } from '../../../e2e/clients/sdk-agent.js'
import { script } from '../../../e2e/support/mock-provider'
import { recordingProxy, totalsOf, user } from '../recording/recording.test-support'
import { capsLayer } from './caps'

const calls = [{ name: 'get_weather', args: { city: 'Oslo' } }]
/** A quarter of a dollar at gpt-4o's price. */
const usage = { inputTokens: 100_000, outputTokens: 0 }

test.each([
  ['chat', false],
  ['chained', true],
  ['anthropic', true],
  ['gemini', false],
])('the %s SDK is stopped after two calls, does not try again, and the run says why', async (sdk, stream) => {
  const { env, mock, proxy, runs } = await recordingProxy(() => ({ calls }), { layers: [capsLayer({ iterations: 2 })] })
  await expect(runSdkAgent(sdk, env, stream)).rejects.toThrow('2 model calls, the --max-iterations cap')
  expect([mock.requests.length, proxy.counts.model]).toEqual([2, 3])
  const all = await runs()
  expect(all).toMatchObject([{ stopReason: 'iteration-cap', toolCalls: [{ outcome: 'ok' }, { outcome: 'ok' }] }])
  expect(totalsOf(all)).toEqual(mock.totals())
})

test.each([false, true])('a call that would pass the cost cap is not made (streamed: %s)', async (stream) => {
  const layers = [capsLayer({ costUsd: 0.9 })]
  const { env, runs } = await recordingProxy(() => ({ calls, usage, gzip: true }), { layers })
  await expect(runSdkAgent('chat', env, stream)).rejects.toThrow('$0.75 of the --max-cost cap of $0.90')
  expect(await runs()).toMatchObject([{ stopReason: 'cost-cap', modelCalls: 3, costUsd: 0.75 }])
})

test('a model with no price is capped by tokens', async () => {
  const { chat, mock, runs } = await recordingProxy(() => ({ calls, usage }), { layers: [capsLayer({ costUsd: 1 })] })
  let messages = [user('Go.')]
  for (let round = 0; round < 6; round++) messages = await chat(messages, { model: 'unheard-of' })
  expect([mock.requests.length, (await runs())[0].stopReason]).toEqual([5, 'token-cap'])
})

test("the provider's errors use up no iteration, and parallel calls cannot pass the cap", async () => {
  const answer = script({ text: 'Hello.' })
  const respond = (request, index) => (index === 0 ? { status: 429 } : answer(request, index))
  const { chat, mock } = await recordingProxy(respond, { layers: [capsLayer({ iterations: 2 })] })
  await chat([user('First.')])
  await Promise.all(['a', 'b', 'c', 'd'].map((text) => chat([user(text)])))
  expect(mock.totals().modelCalls).toBe(2)
})

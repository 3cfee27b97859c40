import { expect, test } from 'vitest'
import { runSdkAgent } from '../../../e2e/clients/sdk-agent.js'
import { script } from '../../../e2e/support/mock-provider'
import { recordingProxy, totalsOf, user } from '../recording/recording.test-support'
import { openCaps } from './caps'

const calls = [{ name: 'get_weather', args: { city: 'Oslo' } }]
/** A quarter of a dollar at gpt-4o's price. */
const usage = { inputTokens: 100_000, outputTokens: 0 }

test.each([
  ['chat', false],
  ['chained', true],
  ['anthropic', true],
  ['gemini', false],
])('the %s SDK is stopped after two calls, does not try again, and the run says why', async (sdk, stream) => {
  const { env, mock, proxy, runs } = await recordingProxy(() => ({ calls }), {
    layers: [openCaps({ iterations: 2 }).layer],
  })
  await expect(runSdkAgent(sdk, env, stream)).rejects.toThrow('2 model calls, the --max-iterations cap')
  expect([mock.requests.length, proxy.counts.model]).toEqual([2, 3])
  const all = await runs()
  expect(all).toMatchObject([{ stopReason: 'iteration-cap', toolCalls: [{ outcome: 'ok' }, { outcome: 'ok' }] }])
  expect(totalsOf(all)).toEqual(mock.totals())
})

test.each([false, true])('a call that would pass the cost cap is not made (streamed: %s)', async (stream) => {
  const layers = [openCaps({ costUsd: 0.9 }).layer]
  const { env, runs } = await recordingProxy(() => ({ calls, usage, gzip: true }), { layers })
  await expect(runSdkAgent('chat', env, stream)).rejects.toThrow('$0.75 of the --max-cost cap of $0.90')
  expect(await runs()).toMatchObject([{ stopReason: 'cost-cap', modelCalls: 3, costUsd: 0.75 }])
})

test('a model with no price is capped by tokens', async () => {
  const { chat, mock, runs } = await recordingProxy(() => ({ calls, usage }), {
    layers: [openCaps({ costUsd: 1 }).layer],
  })
  let messages = [user('Go.')]
  for (let round = 0; round < 6; round++) messages = await chat(messages, { model: 'unheard-of' })
  expect([mock.requests.length, (await runs())[0].stopReason]).toEqual([5, 'token-cap'])
})

test("the provider's errors use up no iteration, and parallel calls cannot pass the cap", async () => {
  const answer = script({ text: 'Hello.' })
  const respond = (request, index) => (index === 0 ? { status: 429 } : answer(request, index))
  const { chat, mock } = await recordingProxy(respond, { layers: [openCaps({ iterations: 2 }).layer] })
  await chat([user('First.')])
  await Promise.all(['a', 'b', 'c', 'd'].map((text) => chat([user(text)])))
  expect(mock.totals().modelCalls).toBe(2)
})

test('calls that start together cannot pass the cost cap', async () => {
  const layers = [openCaps({ costUsd: 0.9 }).layer]
  const { chat, mock } = await recordingProxy(() => ({ text: 'Done.', usage }), { layers })
  await Promise.all([...'abcdefgh'].map((text) => chat([user(text)])))
  expect(mock.totals().modelCalls).toBe(3)
})

test('a call whose own input would pass the cap is not made, and an image is not counted by its bytes', async () => {
  const layers = [openCaps({ costUsd: 0.1 }).layer]
  const { chat, mock } = await recordingProxy(() => ({ text: 'Done.', usage: { inputTokens: 900 } }), { layers })
  await chat([user([{ type: 'image_url', image_url: { url: `data:image/png;base64,${'AAAA'.repeat(50_000)}` } }])])
  await chat([user('word '.repeat(50_000))])
  expect(mock.requests).toHaveLength(1)
})

test('embeddings use up the cap too', async () => {
  const { layer, meter } = openCaps({ costUsd: 0.03 })
  const body = [Buffer.from('{"model": "text-embedding-3-small", "usage": {"prompt_tokens": 1000000}}')]
  const sendOther = async () => ({ status: 200, headers: [], body })
  const { post, chat, mock } = await recordingProxy(() => ({ calls }), { layers: [layer], meters: [meter], sendOther })
  const embed = () => post('/embeddings', {}).then(async (reply) => (await reply.text(), reply.status))
  expect([await embed(), await embed(), await embed()]).toEqual([200, 200, 400])
  await chat([user('Go.')])
  expect(mock.requests).toHaveLength(0)
})

import { expect, test } from 'vitest'
import { recordingProxy } from './recording/recording.test-support'

const events = (...chunks) => chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('')

/** Posts to a provider that answers with `reply`, and gives the runs. */
async function paying(path, reply, { times = 1, status = 200 } = {}) {
  const text = typeof reply === 'string' ? reply : JSON.stringify(reply)
  const sendOther = async () => ({ status, headers: [], body: [Buffer.from(text)] })
  const { post, runs, problems } = await recordingProxy(() => ({}), { sendOther })
  const answers = await Promise.all(Array.from({ length: times }, async () => (await post(path, {})).text()))
  expect(answers).toEqual(Array(times).fill(text))
  return { runs: await runs(), problems }
}

const model = 'gemini-2.5-flash'
const usage = {
  total_input_tokens: 1e5,
  total_cached_tokens: 5e4,
  total_output_tokens: 3000,
  total_thought_tokens: 1000,
}
const INTERACTION_USD = (5e4 * 0.3 + 5e4 * 0.03 + 4000 * 2.5) / 1e6

test.each([
  ['/embeddings', { model: 'text-embedding-3-small', usage: { prompt_tokens: 1e6, total_tokens: 1e6 } }, 0.02],
  ['/models/gemini-embedding-001:embedContent', { usageMetadata: { promptTokenCount: 1e6 } }, 0.15],
  ['/v1beta/interactions', { model, usage }, INTERACTION_USD],
  [
    '/v1beta/interactions',
    events({ interaction: { model } }, { delta: {} }, { interaction: { usage } }),
    INTERACTION_USD,
  ],
])('%s is billed, in one run', async (path, reply, usd) => {
  expect(await paying(path, reply, { times: 3 })).toMatchObject({
    runs: [{ modelCalls: 3, costUsd: expect.closeTo(3 * usd, 9), stopReason: 'answered' }],
    problems: [],
  })
})

test.each([
  ['/images/generations', { model: 'gpt-image-1', usage: { input_tokens: 10, output_tokens: 4000 } }],
  ['/models/gemini-embedding-001:batchEmbedContents', { embeddings: [] }],
  ['/embeddings', '{ broken'],
])('%s with no usage that has a price is a call of unknown cost', async (path, reply) => {
  expect(await paying(path, reply)).toMatchObject({
    runs: [{ modelCalls: 1, costUsd: null }],
    problems: [expect.stringContaining('lower bound')],
  })
})

test('what is free or was refused is in no run', async () => {
  expect((await paying('/responses/input_tokens', { input_tokens: 9 })).runs).toEqual([])
  expect((await paying('/embeddings', {}, { status: 401 })).runs).toEqual([])
})

test('a response that runs in the background has an unknown cost', async () => {
  const queued = { object: 'response', model: 'gpt-4o', background: true, status: 'queued', output: [] }
  const send = async () => ({ status: 200, headers: [], body: [Buffer.from(JSON.stringify(queued))] })
  const { post, runs } = await recordingProxy(() => ({}), { send })
  await (await post('/responses', { model: 'gpt-4o', input: 'Go.', background: true })).text()
  expect(await runs()).toMatchObject([{ modelCalls: 1, costUsd: null }])
})

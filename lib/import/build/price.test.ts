import { describe, expect, test } from 'vitest'
import { billOf } from '../../cost/bill'
import { priceNote, totalWords } from '../../cost/bill-words'
import { rollupInSteps } from '../../cost/rollup-of'
import { sumOf } from '../../base/sum'
import { listingOf } from '../../trace/listing/listing'
import { jsonLines, read } from '../traces.test-support'
import { atOnce } from '../../cost/steps'

const secondsOf = (time) => Date.parse(time) / 1000
const HI = [{ role: 'user', content: 'hi' }]
const USAGE = { prompt_tokens: 100_000, completion_tokens: 1000 }

const chat = (model, usage = {}, rest = {}) => ({
  id: 'chatcmpl-00000000000000001',
  object: 'chat.completion',
  created: secondsOf('2026-12-28'),
  model,
  choices: [{ message: { role: 'assistant', content: 'ok' }, finish_reason: 'stop' }],
  usage: { ...USAGE, ...usage },
  ...rest,
})
const claude = (usage = {}) => ({
  id: 'msg_000000000000000001',
  type: 'message',
  role: 'assistant',
  model: 'claude-opus-5-5',
  content: [{ type: 'text', text: 'ok' }],
  usage: { input_tokens: 100_000, output_tokens: 1000, cache_read_input_tokens: 0, ...usage },
})
const gemini = (usage = {}) => ({
  modelVersion: 'gemini-3.5-flash',
  candidates: [{ content: { role: 'model', parts: [{ text: 'ok' }] }, finishReason: 'STOP' }],
  usageMetadata: { promptTokenCount: 100_000, candidatesTokenCount: 1000, ...usage },
})
const logged = (response, request = {}) => ({ request: { messages: HI, ...request }, response })
const readLines = (...lines) => read(jsonLines(lines))
const costOf = async (...lines) => (await readLines(...lines)).summary.costUsd

/** A second call of the conversation that `logged` opens. */
const next = (rest) => ({
  request: {
    model: 'gpt-5.6-sol',
    messages: [...HI, { role: 'assistant', content: 'ok' }, { role: 'user', content: 'more' }],
  },
  ...rest,
})

test('each call has the price of its own day', async () => {
  const { run, runs } = await readLines(
    logged(chat('gpt-5.6-sol', {}, { created: secondsOf('2026-11-30T23:59Z') })),
    next({ response: chat('gpt-5.6-sol', {}, { id: 'chatcmpl-00000000000000002', created: secondsOf('2026-12-01') }) }),
  )
  expect(runs).toHaveLength(1)
  expect(run.decisions.map(({ ended, model }) => [ended.costUsd, model.price.input])).toEqual([
    [0.42, 4],
    [0.53, 5],
  ])
})

test.each([
  ['a response', logged(chat('gpt-5.6-sol', {}, { service_tier: 'priority' })), 1.06],
  ['a request', logged(chat('gpt-5.6-sol'), { service_tier: 'flex' }), 0.265],
  [
    'a response that was not given its tier',
    logged(chat('gpt-5.6-sol', {}, { service_tier: 'default' }), { service_tier: 'priority' }),
    0.53,
  ],
  ["Anthropic's speed", logged(claude({ speed: 'fast', service_tier: 'standard' })), 0.84],
  ["Vertex AI's traffic type", logged(gemini({ trafficType: 'ON_DEMAND_FLEX' })), 0.0795],
  [
    "OpenAI's batch",
    {
      custom_id: 'a',
      response: { status_code: 200, body: chat('gpt-5.6-sol', {}, { service_tier: 'default' }) },
      error: null,
    },
    0.265,
  ],
  ["Anthropic's batch", { custom_id: 'a', result: { type: 'succeeded', message: claude() } }, 0.21],
  ["Bedrock's batch", { recordId: 'a', modelInput: { messages: HI }, modelOutput: claude() }, 0.21],
  ["Gemini's batch", { key: 'a', response: gemini() }, 0.0795],
  [
    "Vertex AI's batch",
    {
      status: '',
      processed_time: '2026-12-28T10:00:00Z',
      request: { contents: [{ role: 'user', parts: [{ text: 'hi' }] }] },
      response: gemini(),
    },
    0.0795,
  ],
])('bills the tier of %s', async (_, line, usd) => {
  expect(await costOf(line)).toBe(usd)
})

test.each([
  ['OpenAI', chat('gpt-6-astra', { prompt_tokens_details: { cache_write_tokens: 100_000 } }), 1.3],
  [
    'LiteLLM',
    chat('claude-opus-5-5', { cache_creation_input_tokens: 100_000, prompt_tokens_details: { cached_tokens: 0 } }),
    0.52,
  ],
  [
    'a gateway that counts them beside the input',
    chat('claude-opus-5-5', { prompt_tokens: 0, cache_creation_input_tokens: 100_000 }),
    0.52,
  ],
  [
    'Bedrock',
    {
      ...claude(),
      usage: {
        inputTokens: 0,
        outputTokens: 1000,
        cacheWriteInputTokens: 100_000,
        cacheDetails: [{ ttl: '1h', inputTokens: 100_000 }],
      },
    },
    0.82,
  ],
])('bills the cache writes of %s', async (_, response, usd) => {
  expect(await costOf(logged(response))).toBe(usd)
})

test.each([
  ['beside the output', { total_tokens: 600, completion_tokens_details: { reasoning_tokens: 200 } }, 500],
  ['only in the total', { total_tokens: 600 }, 500],
  ['inside the output', { total_tokens: 400, completion_tokens_details: { reasoning_tokens: 200 } }, 300],
])('counts reasoning that is %s', async (_, usage, outputTokens) => {
  const { summary } = await readLines(logged(chat('mock', { prompt_tokens: 100, completion_tokens: 300, ...usage })))
  expect(summary.usage).toMatchObject({ inputTokens: 100, outputTokens, reasoningTokens: 200 })
})

describe('a reported charge', () => {
  test.each([
    ['anthropic/claude-opus-5.5', { cost: 0.84 }, 0.84],
    ['anthropic/claude-opus-5.5', { cost: 0 }, 0],
    ['anthropic/claude-opus-5.5', { cost: 0.02, is_byok: true, cost_details: { upstream_inference_cost: 0.5 } }, 0.52],
    ['grok-4', { cost_in_usd_ticks: 2_500_000_000 }, 0.25],
    ['house-model', { cost: { total_cost: 0.3 } }, 0.3],
  ])('wins for %s with %j, and the parts add up to it', async (model, usage, usd) => {
    const { run } = await readLines(logged(chat(model, usage)))
    const bill = billOf(run)
    expect([bill.costUsd, listingOf('a', run).costUsd]).toEqual([usd, usd])
    expect(sumOf(Object.values(bill.kinds), ({ costUsd }) => costUsd)).toBeCloseTo(usd, 10)
    expect(priceNote(bill, run)).toBe('cost reported by the provider')
  })

  test.each([{ cost: -1 }, { cost: 'free' }, { cost: 0.02, is_byok: true }])('is not %j', async (usage) => {
    expect(await costOf(logged(chat('anthropic/claude-opus-5.5', usage)))).toBe(0.42)
  })
})

test('a stopped call makes the cost unknown, and leaves the rest of the bill', async () => {
  const { run, summary } = await readLines(logged(chat('gpt-5.6-sol')), next({ error: 'Request was aborted.' }))
  const listing = listingOf('a', run)
  expect(summary.costUsd).toBeNull()
  expect(listing).toMatchObject({ costUsd: null, knownUsd: 0.53 })
  expect(atOnce(rollupInSteps(run, listing))).toMatchObject({ usd: 0.53, unpriced: 1 })
  expect(totalWords(billOf(run), run)).toBe('≥ $0.53')
})

test('a request that was turned down is free', async () => {
  expect(await costOf(logged(chat('gpt-5.6-sol')), next({ error: '429 Rate limit' }))).toBe(0.53)
})

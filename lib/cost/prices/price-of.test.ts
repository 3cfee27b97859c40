import { expect, test } from 'vitest'
import { listPrices, priceList, priceOf } from './price-of'
import { NOW, priced } from '../runs.test-support'

test('reads cache rates and tiers', () => {
  expect(priced('anthropic', 'claude-sonnet-4-5-20250929').price).toEqual({
    input: 3,
    output: 15,
    webSearch: 10,
    cacheRead: 0.3,
    cacheWrite: 3.75,
    cacheWrite1h: 6,
    tiers: [{ above: 200_000, input: 6, output: 22.5, cacheRead: 0.6, cacheWrite: 7.5, cacheWrite1h: 12 }],
    source: 'library',
    date: priceList().date,
  })
})

test('a price follows the day, and the cancelled rise of Sonnet 5 never comes', () => {
  const on = (id, day) => priceOf({ provider: 'anthropic', id }, Date.parse(day))
  expect(on('claude-sonnet-4-6', '2026-03-01').tiers).toHaveLength(1)
  expect(on('claude-sonnet-4-6', '2026-04-01').tiers).toBeUndefined()
  expect(on('claude-sonnet-5', '2026-09-02')).toMatchObject({ input: 2, output: 10 })
})

test.each([
  ['openai-chat', 'GPT-4o-2024-08-06', 2.5],
  ['azure', 'gpt-4o', 2.5],
  ['anthropic', 'claude-sonnet-4-20250514', 3],
  ['anthropic', 'claude-3-5-haiku-latest', 0.8],
  ['google', 'models/gemini-2.5-pro-preview-05-06', 1.25],
  ['google', 'gemini-2.0-flash-001', 0.1],
  ['openrouter', 'openai/gpt-4o', 2.5],
])('knows %s:%s', (provider, id, input) => {
  expect(priced(provider, id).price.input).toBe(input)
})

test.each([
  ['openai', 'gpt-99'],
  ['openai', ''],
  ['anthropic', 'claude-opus-4-10'],
  ['anthropic', 'claude-sonnet-4-5-turbo'],
  ['google', 'gemini-3.6-flash-lite'],
  ['deepseek', 'deepseek-r1:8b'],
  ['compatible', 'house-model'],
  ['ollama', 'gpt-oss:120b-cloud'],
])('has no price for %s:%s', (provider, id) => {
  expect(priced(provider, id).price).toBeNull()
})

test('local models are free, but a model behind a local gateway is not', () => {
  const at = (baseUrl, id) => priced('compatible', id, { baseUrl }).price
  expect(priced('ollama', 'gpt-4o').price).toEqual({ input: 0, output: 0, source: 'local' })
  expect(at('http://127.0.0.1:8080/v1', 'bedrock')).toBeNull()
  expect(at('http://localhost:4000/v1', 'gpt-4o').input).toBe(2.5)
  expect(at('https://api.groq.com/openai/v1', 'llama-3.1-8b-instant').input).toBe(0.05)
})

test('an override wins', () => {
  const price = { input: 1, output: 2 }
  expect(priced('ollama', 'x', { price }).price).toEqual({ ...price, source: 'override' })
})

test('lists chat models only', () => {
  const names = listPrices(NOW).map(({ provider, id }) => `${provider}:${id}`)
  expect(names).toEqual(
    expect.arrayContaining(['anthropic:claude-sonnet-4-6', 'openai:gpt-5', 'google:gemini-2.5-pro']),
  )
  expect(names.filter((name) => /embedding|whisper|^google:claude/.test(name))).toEqual([])
})

const on = (day, provider, id, tier) => priceOf({ provider, id }, Date.parse(day), tier)

test.each([
  ['anthropic', 'claude-opus-5-5', 4],
  ['anthropic', 'claude-opus-5-6', 4],
  ['anthropic', 'claude-opus-5-5[1m]', 4],
  ['anthropic', 'claude-sonnet-4-5@20250929', 3],
  ['anthropic', 'claude-opus-5-5@default', 4],
  ['openai', 'gpt-6-astra', 10],
  ['openai', 'gpt-5.2-20251211', 1.75],
  ['openai', 'gpt-4o-20240513', 5],
  ['openai', 'ft:gpt-4o-mini-2024-07-18:acme::abc123', 0.3],
  ['azure', 'gpt-35-turbo', 0.5],
  ['openrouter', 'anthropic/claude-opus-5.5:nitro', 4],
  ...[
    ['global.anthropic.claude-sonnet-4-5-20250929-v1:0', 3],
    ['eu.anthropic.claude-sonnet-4-5-20250929-v1:0', 3.3],
    ['apac.anthropic.claude-opus-5-5', 4.4],
    ['us.anthropic.claude-opus-4-6-v1[1m]', 5.5],
    ['us.amazon.nova-pro-v1:0', 0.8],
    ['bedrock/converse/us.anthropic.claude-opus-5-5', 4.4],
    ['bedrock/us-west-2/anthropic.claude-3-5-sonnet-20241022-v2:0', 3],
    ['arn:aws:bedrock:us-east-1:123456789012:inference-profile/global.anthropic.claude-opus-5-5', 4],
    ['arn:aws:bedrock:us-east-1::foundation-model/anthropic.claude-3-haiku-20240307-v1:0', 0.25],
    ['projects/shop/locations/global/publishers/anthropic/models/claude-haiku-4-5@20251001', 1],
    ['publishers/google/models/gemini-2.5-flash', 0.3],
    ['vertex_ai/claude-3-5-sonnet-v2@20241022', 3],
    ['azure/eu/gpt-4o-2024-08-06', 2.75],
    ['azure_ai/claude-opus-5-5', 4],
    ['litellm_proxy/anthropic/claude-opus-5-5', 4],
    ['openrouter/openai/gpt-4o', 2.5],
    ['groq/llama-3.1-8b-instant', 0.05],
    ['anthropic/claude-4.6-sonnet-20260217', 3],
    ['xai/grok-4', 3],
  ].map((each) => ['compatible', ...each]),
])('sees through %s:%s', (provider, id, input) => {
  expect(on('2026-12-28', provider, id)?.input).toBe(input)
})

test('an id that hides its model, or a model run at home, has no list price', () => {
  const hidden = 'arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/a1b2c3'
  for (const id of [hidden, 'ollama/gpt-oss-120b', 'hosted_vllm/deepseek-chat'])
    expect(on('2026-12-28', 'compatible', id)).toBeNull()
})

test.each([
  ['2026-08-03', 'anthropic', 'claude-opus-4-8', 'fast', 10, 50],
  ['2026-12-28', 'openai', 'gpt-5.6-sol', 'priority', 10, 60],
  ['2026-11-01', 'openai', 'gpt-5.6-sol', 'flex', 2, 10],
  // Where the list lacks the tier: for the model, for the day, for a cloud, and for a retired model.
  ['2026-12-28', 'google', 'gemini-3.8-flash', 'priority', 1.35, 6.75],
  ['2026-08-01', 'openai', 'gpt-5.6-sol', 'batch', 2.5, 15],
  ['2026-12-28', 'compatible', 'us.openai.gpt-6-astra', 'priority', 22, 110],
  ['2025-01-01', 'anthropic', 'claude-3-5-sonnet-20241022', 'batch', 1.5, 7.5],
])('on %s, %s:%s has a %s price', (day, provider, id, serviceTier, input, output) => {
  expect(on(day, provider, id, serviceTier)).toMatchObject({ input, output, serviceTier })
})

test('a tier with no price of its own is billed as standard', () => {
  expect(on('2026-12-28', 'anthropic', 'claude-opus-5-5', 'priority')).toEqual(
    on('2026-12-28', 'anthropic', 'claude-opus-5-5'),
  )
})

test('a price follows the hour', () => {
  const at = (time) => on(`2026-12-28T${time}Z`, 'deepseek', 'deepseek-v4-pro').input
  expect(['00:59', '01:00', '04:00'].map(at)).toEqual([0.66, 1.32, 0.66])
})

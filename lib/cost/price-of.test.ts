import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { listPrices, PRICE_LIBRARY, priceOf } from './price-of'
import { NOW, priced } from './runs.test-support'

test('the date on prices is that of the installed library', () => {
  const { version } = JSON.parse(readFileSync('node_modules/@pydantic/genai-prices/package.json', 'utf8'))
  expect(version).toBe(PRICE_LIBRARY.version)
})

test('reads cache rates and tiers', () => {
  expect(priced('anthropic', 'claude-sonnet-4-5-20250929').price).toEqual({
    input: 3,
    output: 15,
    cacheRead: 0.3,
    cacheWrite: 3.75,
    cacheWrite1h: 6,
    tiers: [{ above: 200_000, input: 6, output: 22.5, cacheRead: 0.6, cacheWrite: 7.5, cacheWrite1h: 12 }],
    source: 'library',
    date: PRICE_LIBRARY.date,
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

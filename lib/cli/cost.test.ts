import { expect, test } from 'vitest'
import { cost } from './cost'

test('takes flags as typed', async () => {
  const { json, text } = await cost({ observation: '12,000', sliced: '400', sends: '4', price: '$3', json: true })
  expect(json).toMatchObject({ fat: { tokens: 48_000, costUsd: 0.144, seconds: 2.4 }, ratio: 30 })
  expect(text).toMatch(/Fat +48,000 +\$0\.144 +2\.4 s/)
})

test("looks up a model's price, and says when there is none", async () => {
  expect((await cost({ model: 'anthropic:claude-sonnet-4-6', cached: true })).json.fat.costUsd).toBe(0.0558)
  expect((await cost({ model: 'openai:gpt-99' })).text).toContain('No price is known for openai:gpt-99')
})

test.each([
  [{ failureRate: '20' }, '--failure-rate takes a number from 0 to 1, not "20".'],
  [{ model: 'gpt-4o' }, '--model takes PROVIDER:ID'],
  [{ model: 'openai:gpt-4o', price: '3' }, 'Give one.'],
])('refuses %j', async (flags, message) => {
  await expect(cost(flags)).rejects.toThrow(message)
})

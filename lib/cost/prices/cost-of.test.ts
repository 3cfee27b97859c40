import { expect, test } from 'vitest'
import { NO_USAGE } from '../../trace/reply'
import { costOf } from './cost-of'
import { priced } from '../runs.test-support'

const sonnet = priced('anthropic', 'claude-sonnet-4-5').price
const cost = (usage, price = sonnet) => costOf({ ...NO_USAGE, inputTokens: 0, outputTokens: 0, ...usage }, price)

test('cache tokens are part of the input, not added to it', () => {
  expect(cost({ inputTokens: 10_000, cacheReadTokens: 7000, cacheWriteTokens: 2000 })).toBe(0.0126)
  expect(cost({ inputTokens: 1000, cacheReadTokens: 5000, cacheWriteTokens: 5000 })).toBe(0.0003)
})

test('one-hour writes have their own rate', () => {
  const usage = { inputTokens: 10_000, cacheWriteTokens: 10_000, cacheWrite1hTokens: 4000 }
  expect(cost(usage)).toBe(0.0465)
  expect(cost(usage, { input: 3, output: 15, cacheWrite: 3.75 })).toBe(0.0465)
})

test('above a long-context threshold, which cached tokens count toward, every rate rises', () => {
  expect(cost({ inputTokens: 200_000 })).toBe(0.6)
  const usage = { inputTokens: 300_000, cacheReadTokens: 200_000, cacheWriteTokens: 100_000, outputTokens: 1000 }
  expect(cost(usage)).toBe(0.8925)
  expect(cost(usage, { ...sonnet, tiers: [{ above: 200_000, input: 6, output: 22.5 }] })).toBe(0.8925)
})

test('reasoning is billed once, as the output it is part of', () => {
  expect(cost({ outputTokens: 1000, reasoningTokens: 900 }, priced('google', 'gemini-2.5-pro').price)).toBe(0.01)
})

test('a missing cache rate is plain input', () => {
  expect(cost({ inputTokens: 1000, cacheReadTokens: 500, cacheWriteTokens: 500 }, { input: 2, output: 0 })).toBe(0.002)
})

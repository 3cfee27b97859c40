import { expect, test } from 'vitest'
import { listingOf } from '../../trace/listing/listing'
import { NO_USAGE } from '../../trace/reply'
import { checked } from '../traces.test-support'
import { buildRun } from './build-run'
import { newShared } from './thread'

const LONG = 'Move the next crate to the north shelf and write its weight in the book. '.repeat(64)

const asked = { role: 'user', content: [{ type: 'text', text: 'Go' }] }
const reply = (text, inputTokens?, outputTokens?, finish?) => ({
  role: 'model',
  model: 'claude-sonnet-4-5',
  parts: [{ type: 'text', text }],
  usage: inputTokens === undefined ? null : { ...NO_USAGE, inputTokens, outputTokens },
  finish,
})
const built = async (replies, total?) =>
  checked(await buildRun({ entries: replies.flatMap((each) => [asked, each]), total }, newShared('test')))

test.each([undefined, 'end_turn'])('2 tokens for 960 words give way to a marked estimate (%s)', async (finish) => {
  const { summary, run } = await built([reply(LONG, 1000, 2, finish)])
  expect(summary.usage.outputTokens).toBe(2)
  expect(summary.estimatedUsage.outputTokens).toBeGreaterThan(960)
  expect(summary.costUsd).toBeCloseTo((1000 * 3 + summary.estimatedUsage.outputTokens * 15) / 1e6, 9)
  expect(listingOf('id', run).estimated).toBe(true)
})

test.each([
  ['another tokenizer’s', LONG, 600],
  ['a short reply’s', 'Yes, it is.', 1],
])('%s low count stands', async (_, text, outputTokens) => {
  const { summary, run } = await built([reply(text, 1000, outputTokens)])
  expect([summary.estimatedUsage.outputTokens, listingOf('id', run).estimated]).toEqual([outputTokens, false])
})

test('no call is answered from no input', async () => {
  const { summary, run } = await built([reply('Yes', 0, 5, 'stop')])
  expect(summary.estimatedUsage.inputTokens).toBeGreaterThan(0)
  expect(listingOf('id', run).estimated).toBe(true)
})

test('every count of a total is shared out, not repeated', async () => {
  const usage = { inputTokens: 900, outputTokens: 90, cacheReadTokens: 500, cacheWriteTokens: 301, reasoningTokens: 7 }
  const { summary } = await built([reply('One'), reply('Two')], { usage: { ...NO_USAGE, ...usage }, costUsd: null })
  expect(summary.estimatedUsage).toEqual(usage)
})

test.each([
  [300, 150],
  [5000, 52],
])('a total with %i input leaves unfinished replies at %i output in all', async (inputTokens, wanted) => {
  const replies = [reply('One', 100, 1), reply('Two', 100, 50, 'end_turn'), reply('Six', 100, 1)]
  const { summary } = await built(replies, { usage: { ...NO_USAGE, inputTokens, outputTokens: 150 }, costUsd: null })
  expect(summary.estimatedUsage.outputTokens).toBe(wanted)
})

import { expect, test } from 'vitest'
import { asks, play, replies, testTool } from '../loop/harness.test-support'
import { jsonResult } from '../tools/tool'
import { NO_USAGE } from '../trace/reply'
import { summaryOf } from './summary'

const tools = [testTool('read', () => jsonResult('one two three'))]

test('lists every call in order, with what its observation was billed', async () => {
  const hosted = { type: 'hosted', id: 'h', name: 'web_search', rawArgs: '{"q":"x"}', result: ['hit'], isError: false }
  const run = await play({
    tools,
    model: replies([hosted, asks('read', { a: 1 })], [asks('read', '{"a":')], 'Three words.'),
  })
  const summary = summaryOf('r1', run)
  expect(summary).toMatchObject({
    id: 'r1',
    stopReason: 'answered',
    answer: 'Three words.',
    modelCalls: 3,
    usage: null,
  })
  expect(summary.costUsd).toBeCloseTo(run.main.turns[0].spent.costUsd, 12)
  expect(summary.toolCalls).toMatchObject([
    { name: 'web_search', args: { q: 'x' }, outcome: 'ok', observation: '["hit"]', billedTokens: null },
    { name: 'read', args: { a: 1 }, observation: 'one two three', observationTokens: 3, billedTokens: 14 },
    { name: 'read', requestedArgs: null, args: null, outcome: 'refused' },
  ])
})

test('keeps reported usage apart from estimates, and counts retries', async () => {
  const error = { kind: 'overloaded', message: 'Busy.', retryable: true, retryAfterMs: 0 }
  const usage = { ...NO_USAGE, inputTokens: 1000, outputTokens: 20, cacheReadTokens: 600 }
  const run = await play({ tools, model: replies({ error }, { parts: [asks('read')], usage }) })
  const summary = summaryOf('r1', run)
  expect(summary).toMatchObject({ modelCalls: 3, modelRetries: 1 })
  expect(summary.usage).toEqual({
    inputTokens: 1000,
    outputTokens: 20,
    cacheReadTokens: 600,
    cacheWriteTokens: null,
    reasoningTokens: null,
  })
  expect(summary.estimatedUsage.inputTokens).toBe(1000 + run.decisions[2].started.estimatedInput)
})

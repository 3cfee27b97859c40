import { expect, test } from 'vitest'
import { billOf } from '../cost/bill'
import { priced, runOf } from '../cost/runs.test-support'
import { summaryOf } from '../cost/summary'
import { textContent } from '../base/content'
import { contextOf } from './context'
import { foldEvents } from './fold'
import { listingOf } from './listing/listing'
import { NO_USAGE } from './reply'
import { statusOf } from './run'

const [started] = runOf([]).events
const said = (text, tokens = 10) => ({ content: textContent(text), tokens })
const turn = (thread?) => [
  { type: 'turn-started', ...said('Go.'), thread },
  { type: 'context-packed', memories: null, thread },
]
const read = { type: 'call', id: '', name: 'read', rawArgs: '{}' }
const decide = (parts = [], more = {}) => [
  { type: 'model-started', estimatedInput: 2000, ...more },
  { type: 'model-replied', parts, tokens: 5, usage: null, costUsd: 1, raw: {}, finish: 'stop', ...more },
]
const observed = (call) => ({ type: 'call-observed', call, outcome: 'ok', ...said('Long.', 1000), checks: [] })
const imported = (...events) =>
  foldEvents(
    [{ ...started, imported: { unrecorded: [], notes: [] } }, ...events.flat()].map((event, seq) => ({
      ...event,
      seq,
      at: null,
    })),
  )

test.each([
  [null, [1, 4, 7]],
  [said('Masked.'), [1, 4, 5, 7]],
])('an edit changes later contexts and the bill, and no earlier context', (to, later) => {
  const edit = { type: 'context-edited', edits: [{ item: 5, to }] }
  const run = imported(turn(), decide([read]), observed('4.0'), decide(), edit, decide())
  const [, before, after] = run.decisions.map((decision) => contextOf(decision).items)
  expect(before.map(({ tokens }) => tokens)).toEqual([10, 5, 1000])
  expect(after.map(({ seq }) => seq)).toEqual(later)
  expect(run.main.epoch).toBe(1)
  const [{ sends, tokens }] = billOf(run).observations
  expect(sends).toBe(to ? 2 : 1)
  expect(tokens).toBeLessThan(2000)
})

test('a message or a new model in mid-turn reaches the next call', () => {
  const note = { type: 'context-added', as: { kind: 'note' }, ...said('Be brief.') }
  const change = { type: 'setup-changed', change: { model: priced('openai', 'gpt-4o') } }
  const run = imported(turn(), decide([read]), note, change, decide())
  expect(run.decisions.map(({ model }) => model.choice.provider)).toEqual(['scripted', 'openai'])
  expect(contextOf(run.decisions[1]).items.map(({ kind }) => kind)).toEqual(['user', 'model', 'note'])
})

test('an imported run that just ends is stopped, with no reason and no answer', () => {
  const run = imported(turn(), { type: 'calls-found', parts: [read], tokens: 2 })
  expect(statusOf(run)).toBe('stopped')
  expect(summaryOf('a', run)).toMatchObject({
    stopReason: null,
    answer: null,
    modelCalls: 0,
    toolCalls: [{ name: 'read', outcome: 'unknown', observation: null }],
  })
})

test('a sub-agent with no starting call has its own context and counts in the totals', () => {
  const run = imported(turn(), decide([read]), turn('helper'), decide([], { thread: 'helper' }))
  expect(run.detached.get('helper')).toMatchObject({ depth: 1, items: [{ kind: 'user' }, { kind: 'model' }] })
  expect(listingOf('a', run)).toMatchObject({ turns: 1, modelCalls: 2, toolCalls: 1, costUsd: 2 })
})

test('shares of a whole run’s usage add up to it, and each is an estimate', () => {
  const share = { ...NO_USAGE, inputTokens: 300, outputTokens: 7 }
  const run = imported(turn(), decide([read], { share }), decide([], { share }))
  expect(summaryOf('a', run).usage).toMatchObject({ inputTokens: 600, outputTokens: 14 })
  expect(billOf(run)).toMatchObject({ tokens: 614, estimated: true })
})

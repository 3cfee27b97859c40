import { expect, test } from 'vitest'
import { sumOf } from '../../base/sum'
import { otlpSpans } from '../../import/spans/otlp'
import { listingOf } from '../../trace/listing/listing'
import {
  callsOf,
  callsSeen,
  contextsOf,
  contextsSeen,
  countsOf,
  countsSeen,
  modelSaw,
  received,
  requestsOf,
} from './otlp-senders.test-support'

const notesOf = (runs) => runs.flatMap(({ run }) => run.imported.notes)

test.each([
  ['twelve-questions', 12, []],
  ['openai-session', 1, []],
  ['anthropic-session', 1, []],
  ['anthropic-own', 1, []],
  ['openai-limited', 1, ['OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT']],
  ['anthropic-limited', 1, ['OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT', 'CONTENT_MODE']],
  ['anthropic-cut', 1, ['ANTHROPIC_OPEN_TELEMETRY_TRACES_MAX_CONTENT_BYTES']],
  ['openai-events', 1, []],
  ['openai-details', 1, []],
  ['genai-details', 1, []],
  ['adk-events', 1, []],
  ['adk-details', 1, []],
])('%s gives %d runs with every call and context that the model saw', async (name, count, settings) => {
  const [runs, saw] = [await received(requestsOf(name)), modelSaw(name)]
  expect(runs.map(({ run }) => run.main.epoch)).toEqual(Array(count).fill(0))
  expect(countsOf(runs)).toEqual(countsSeen(saw))
  expect(callsOf(runs)).toEqual(callsSeen(saw))
  expect(contextsOf(runs)).toEqual(contextsSeen(saw))
  expect(notesOf(runs)).toEqual(settings.map((setting) => expect.stringContaining(setting)))
})

test('requests that lost messages for good are no edits, and the run names both limits', async () => {
  const [runs, saw] = [await received(requestsOf('openai-cut')), modelSaw('openai-cut')]
  expect(countsOf(runs)).toEqual(countsSeen(saw))
  expect(runs.map(({ run }) => run.main.epoch)).toEqual([0])
  expect(contextsOf(runs).slice(0, 17)).toEqual(contextsSeen(saw).slice(0, 17))
  expect(notesOf(runs).join()).toMatch(/VALUE_LENGTH_LIMIT.*ATTRIBUTE_COUNT_LIMIT/)
})

test('logs with the content turned off invent none', async () => {
  const runs = await received(requestsOf('openai-bare'))
  expect(countsOf(runs)).toEqual({ ...countsSeen(modelSaw('openai-bare')), toolCalls: 0 })
  expect(notesOf(runs)).toEqual([expect.stringContaining('CAPTURE_MESSAGE_CONTENT')])
})

test.each([
  ['claude-code', 'with whole bodies', 1],
  ['claude-code-details', 'with prompts and tool details', 1],
  ['claude-code-untraced', 'with bodies and no spans', 0],
])('%s, %s, gives the calls that the model saw', async (name, _, subAgents) => {
  const [runs, saw] = [await received(requestsOf(name)), modelSaw(name)]
  const [{ id, run, summary }] = runs
  expect([runs.length, run.main.epoch, summary.answer]).toEqual([1, 0, 'I read 3 pages.'])
  expect(countsOf(runs)).toEqual(countsSeen(saw))
  expect(callsOf(runs)).toEqual(callsSeen(saw))
  expect(summary.toolCalls.map(({ outcome }) => outcome)).toEqual(['ok', 'error', 'ok', 'ok'])
  expect([...run.calls.values()].filter(({ thread }) => thread)).toHaveLength(subAgents)
  expect(listingOf(id, run)).toMatchObject({ turns: 1, title: 'Read 3 pages, both at once, with a helper.' })
  expect(contextsOf(runs).at(-1).items).toContainEqual(['tool', expect.stringContaining('Page 0 says hello')])
})

test('Claude Code’s spans alone give its calls, tokens, failures and its own cost', async () => {
  const [traces] = requestsOf('claude-code')
  const runs = await received([traces])
  const stated = sumOf([...otlpSpans(traces.body)], ({ attributes }) => attributes.cost_usd ?? 0)
  expect(runs[0].summary.costUsd).toBeCloseTo(stated, 9)
  expect(countsOf(runs)).toEqual(countsSeen(modelSaw('claude-code')))
  expect(runs[0].summary.toolCalls.map(({ outcome }) => outcome)).toEqual(['ok', 'error', 'ok', 'ok'])
  expect(notesOf(runs)).toEqual([expect.stringContaining('OTEL_LOG_RAW_API_BODIES')])
})

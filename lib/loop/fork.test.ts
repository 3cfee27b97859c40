import { expect, test } from 'vitest'
import { BUILTIN_SCENARIOS } from '../samples/builtin-scenarios'
import { jsonResult } from '../tools/tool'
import { answerOf } from '../trace/answer'
import { RunEvent } from '../trace/events'
import { asks, harness, lastTurn, outcomes, replies, stopOf, testTool } from './harness.test-support'
import { replay } from './replay'

const trip = BUILTIN_SCENARIOS.get('trip-cost')
const seqOf = (run, type, nth = 0) => run.events.filter((event) => event.type === type).at(nth).seq
const answer = (run) => answerOf(lastTurn(run))
const ranAfterFork = (run) =>
  run.events
    .slice(run.fork.seq)
    .flatMap(({ type, call }) => (type === 'call-started' ? run.calls.get(call).request.name : []))

async function tripRun() {
  const loop = harness({ scenario: trip })
  return { loop, original: await loop.send(trip.samples[0]) }
}

test('a fork with no edit, from any event, ends as the original did and leaves it untouched', async () => {
  const { loop, original } = await tripRun()
  const before = JSON.stringify(original.events)
  for (const { seq } of original.events.slice(1)) {
    loop.run = original
    const fork = await loop.fork(seq)
    expect([answer(fork), fork.decisions.length, outcomes(fork), fork.fork.edits]).toEqual([
      answer(original),
      3,
      ['ok', 'ok'],
      [],
    ])
    expect((await replay(fork)).difference).toBeNull()
  }
  expect(JSON.stringify(original.events)).toBe(before)
})

test.each([
  [
    'call-observed',
    0,
    { observation: { text: '{"memories":["The cabin was 900."]}' } },
    '225',
    ['calculate'],
    'observation',
  ],
  ['call-guarded', 1, { rawArgs: '{"expression":"1840 / 8"}' }, '230', ['calculate'], 'arguments'],
  ['call-observed', 1, { message: 'Split my trip 5 ways' }, '368', ['search_memory', 'calculate'], 'message'],
  ['model-started', 1, { scenario: { overrides: { calculate: { enabled: false } } } }, 'no calculator', [], 'tools'],
])('forking at %s %d with %j', async (type, nth, edits, words, ran, edit) => {
  const { loop, original } = await tripRun()
  const fork = await loop.fork(seqOf(original, type, nth), edits)
  expect(answer(fork)).toContain(words)
  expect([ranAfterFork(fork), fork.fork.edits]).toEqual([ran, [edit]])
  expect((await replay(fork)).difference).toBeNull()
  for (const event of fork.events) RunEvent.parse(event)
})

test('calls that ran beside the forked one keep their results', async () => {
  const counts = { a: 0, b: 0, c: 0 }
  const tools = Object.keys(counts).map((name) => testTool(name, () => jsonResult(++counts[name])))
  const loop = harness({ tools, model: replies(['a', 'b', 'c'].map((name) => asks(name))) })
  const original = await loop.send()

  expect(
    outcomes(await loop.fork(seqOf(original, 'call-observed', 1), { observation: { text: 'No.', isError: true } })),
  ).toEqual(['ok', 'error', 'ok'])
  expect(counts).toEqual({ a: 1, b: 1, c: 1 })
  loop.run = original
  expect(outcomes(await loop.fork(seqOf(original, 'call-guarded', 1), { rawArgs: '{"n":1}' }))).toEqual([
    'ok',
    'ok',
    'ok',
  ])
  expect(counts).toEqual({ a: 1, b: 2, c: 2 })
})

test('a fork inherits no approval, and finds the world as it stood', async () => {
  const loop = harness({ scenario: BUILTIN_SCENARIOS.get('payments') })
  await loop.send('Pay Noor 40.')
  await loop.act({ type: 'decide', approved: true, forRun: true })
  const original = await loop.send('Pay Noor 5.')
  for (const [nth, balance] of [
    [0, '7275.4'],
    [1, '7270.4'],
  ]) {
    loop.run = original
    expect((await loop.fork(seqOf(original, 'call-started', nth))).paused.waitsFor).toBe('approval')
    expect(answer(await loop.act({ type: 'decide', approved: true }))).toContain(balance)
  }
})

test.each([
  [{ observation: { text: 'Other.' } }, true],
  [{ rawArgs: '{"n":1}' }, false],
  [{ scenario: { system: 'Other.' } }, false],
  [{ scenario: { overrides: { a: { description: 'Other.' } } } }, false],
  [{ scenario: { model: 'groq:other' } }, false],
])('after the edit %j the signature is kept: %s', async (edits, kept) => {
  const model = replies([{ ...asks('a'), meta: { google: { thoughtSignature: 'sig' } } }])
  const loop = harness({ tools: [testTool('a', () => jsonResult(1))], model })
  await loop.fork(seqOf(await loop.send(), 'call-observed'), edits)
  expect(JSON.stringify(model.requests[2].context.items).includes('"sig"')).toBe(kept)
})

test('a turn that a cap ended goes on in a fork with the cap raised', async () => {
  const loop = harness({ scenario: { ...trip, caps: { costUsd: 0.003 } } })
  expect(stopOf(await loop.send(trip.samples[0]))).toBe('cost-cap')
  expect(stopOf(await loop.fork(loop.run.events.length - 1, { scenario: { caps: {} } }))).toBe('answered')
})

import { expect, test } from 'vitest'
import { asks, harness, outcomes, replies, stopOf } from '../loop/harness.test-support'
import { textOf } from '../base/content'
import { observationOf } from '../trace/run'
import { forkScenario } from './fork-scenario'
import { genAiSpans, otlpOf } from './samples.test-support'
import { read } from './traces.test-support'

const step = (id, name, args, result) => [
  { role: 'assistant', tool_calls: [{ id, type: 'function', function: { name, arguments: JSON.stringify(args) } }] },
  { role: 'tool', tool_call_id: id, content: result },
]
const transcript = [
  { role: 'system', content: 'Fix things.' },
  { role: 'user', content: 'Fix it.' },
  ...step('a', 'test', { all: true, fast: 1 }, 'Error: 1 failed'),
  ...step('b', 'patch', { file: 'x' }, 'patched'),
  ...step('c', 'test', { all: true, fast: 1 }, '1 passed'),
  { role: 'assistant', content: 'Fixed.' },
]

async function fork(file, at, model, edits = {}) {
  const { run } = await read(file)
  const seq = at(run)
  const loop = harness({ scenario: forkScenario(run, seq), model })
  loop.run = run
  return { loop, run: await loop.fork(seq, edits) }
}
const decision = (index) => (run) => run.decisions[index].started.seq
const seen = (run) => [...run.calls.values()].map((call) => textOf(observationOf(call) ?? []))

test('a fork is sent the context of its step, and gets recorded results in their order, then asks', async () => {
  const again = [asks('test', { fast: 1, all: true })]
  const model = replies([asks('patch', { file: 'x' })], again, again)
  const { loop, run } = await fork(transcript, decision(1), model)
  const { system, items, tools } = model.requests[0].context
  expect([system.text, items.length, tools.map(({ name }) => name)]).toEqual(['Fix things.', 3, ['test', 'patch']])
  expect(seen(run)).toEqual(['Error: 1 failed', 'patched', '1 passed', ''])
  expect(run.events.filter(({ recorded }) => recorded)).toHaveLength(2)
  expect(run.paused.waitsFor).toBe('result')
  expect(stopOf(await loop.act({ type: 'answer', text: 'still fine' }))).toBe('answered')
})

test('a fork at a call keeps a recorded failure, and one at an observation adds no guard to what ran', async () => {
  const first = (run) => [...run.calls.values()][0]
  const called = await fork(transcript, (run) => first(run).attempts[0].started.seq, replies())
  expect([outcomes(called.run), seen(called.run)]).toEqual([['error'], ['Error: 1 failed']])
  const { run } = await fork(transcript, (run) => first(run).observed.seq, replies())
  expect([first(run).guard, first(run).attempts.length, stopOf(run)]).toEqual([undefined, 1, 'answered'])
})

test('a turn that is already past the usual caps gets their room on top', async () => {
  const long = Array.from({ length: 20 }, (_, n) => step(`i${n}`, 'look', { n }, 'seen')).flat()
  const model = replies(...Array.from({ length: 20 }, (_, n) => [asks('look', { n: (16 + n) % 20 })]).slice(0, 4))
  const { run } = await fork([transcript[1], ...long], decision(16), model)
  expect([stopOf(run), run.main.setup.scenario.caps.iterations]).toEqual(['answered', 28])
})

test('a fork from the start of a long turn has room to reach its answer', async () => {
  const long = Array.from({ length: 20 }, (_, n) => step(`i${n}`, 'look', { n }, 'seen')).flat()
  const model = replies(...Array.from({ length: 20 }, (_, n) => [asks('look', { n })]))
  expect(stopOf((await fork([transcript[1], ...long], decision(0), model)).run)).toBe('answered')
})

test('a fork goes on where the trace went on after a reply with no call', async () => {
  const file = [
    transcript[1],
    { role: 'assistant', content: 'Hm.' },
    { role: 'system', content: 'Go on.' },
    ...transcript.slice(2),
  ]
  const model = replies('Anew.')
  await fork(file, decision(1), model)
  expect(model.requests).toHaveLength(1)
})

test('a call that the trace went past without a result is not run', async () => {
  const { run } = await fork(transcript.toSpliced(3, 1), decision(1), replies())
  expect([outcomes(run), stopOf(run)]).toEqual([['unknown'], 'answered'])
})

test('a step whose context the trace lacks is refused', async () => {
  const bare = genAiSpans.map((span) => ({
    ...span,
    attributes: span.attributes.filter(({ key }) => !/messages|result/.test(key)),
  }))
  const { run } = await read(otlpOf(bare))
  expect(() => forkScenario(run, decision(1)(run))).toThrow(/does not hold all that was said/)
})

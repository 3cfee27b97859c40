import { expect, test } from 'vitest'
import { BUILTIN_SCENARIOS } from '../samples/builtin-scenarios'
import { asks, harness, outcomes, replies, stopOf, virtualClock } from './harness.test-support'

const trip = BUILTIN_SCENARIOS.get('trip-cost')
const own = (run) => run.events.map(({ type }) => type).filter((type) => !/paused|resumed/.test(type))

/** The last event before each break, until the turn stops. */
async function breaksOf(debug, { message = trip.samples[0], model, ...change } = {}) {
  const loop = Object.assign(harness({ scenario: { ...trip, ...change }, model, clock: virtualClock() }), { debug })
  const breaks = []
  for (await loop.send(message); loop.run.paused; await loop.act({ type: 'resume' }))
    breaks.push(loop.run.events.at(-2).type)
  return { breaks, run: loop.run }
}

test('stepping pauses after each step, and ends where an unbroken turn does', async () => {
  const { breaks, run } = await breaksOf({ step: true })
  const iteration = ['model-replied', 'call-guarded', 'call-ended', 'call-observed']
  expect(breaks).toEqual(['input-checked', 'context-packed', ...iteration, ...iteration, 'model-replied'])
  expect(own(run)).toEqual(own((await breaksOf({})).run))
})

test('stepping goes into a sub-agent and out again', async () => {
  const tools = [{ name: 'helper', answer: { kind: 'agent', system: '', tools: ['calculate'] } }]
  const script = () => ({ tools, model: replies([asks('helper')], [asks('calculate', { expression: '1' })]) })
  const { breaks, run } = await breaksOf({ step: true }, script())
  expect([breaks.length, outcomes(run)]).toEqual([14, ['ok', 'ok']])
  expect(own(run)).toEqual(own((await breaksOf({}, script())).run))
})

test.each([
  [{ tools: ['calculate'] }, {}, ['call-guarded']],
  [{ onError: true }, { faults: [{ tool: 'calculate', kind: 'fail-first', calls: 1 }] }, ['call-ended']],
  [{ onRefusal: true }, { message: 'Make three broken calls.' }, Array(3).fill('call-guarded')],
  [{ onError: true, onRefusal: true }, {}, []],
])('breaks on %j', async (debug, change, expected) => {
  const { breaks, run } = await breaksOf(debug, change)
  expect([breaks, stopOf(run)]).toEqual([expected, 'answered'])
})

test('a person who plays the model meets the same guards', async () => {
  const loop = harness({ scenario: { ...trip, model: 'human' } })
  const reply = (what) => loop.act({ type: 'reply', seq: loop.run.decisions.at(-1).started.seq, ...what })
  expect((await loop.send()).paused.waitsFor).toBe('reply')
  await reply({
    calls: [
      { name: 'get_profile', rawArgs: '{"user":"u_2002"}' },
      { name: 'rm', rawArgs: '{}' },
    ],
  })
  await expect(reply({ seq: 4, text: 'A second click.' })).rejects.toThrow('not waiting')
  const run = await reply({ text: 'Write to ben@example.com.' })
  expect([outcomes(run), [...run.calls.values()][0].guard.args, stopOf(run)]).toEqual([
    ['ok', 'refused'],
    { user: 'u_1001' },
    'output-blocked',
  ])
})

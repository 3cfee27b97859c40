import { expect, test } from 'vitest'
import { harness, lastTurn, outcomes, play, stopOf, virtualClock } from '../loop/harness.test-support'
import { answerOf } from '../trace/answer'
import { BUILTIN_SCENARIOS } from './builtin-scenarios'
import { builtinTools } from './builtin-tools'

const trip = BUILTIN_SCENARIOS.get('trip-cost')
const payments = BUILTIN_SCENARIOS.get('payments')
const tripWith = (change) => play({ scenario: { ...trip, ...change }, message: trip.samples[0], clock: virtualClock() })
const answer = (run) => answerOf(lastTurn(run))

test('trip-cost misses in retrieval, searches, calculates and answers 460', async () => {
  const run = await tripWith({})
  expect([lastTurn(run).pack.memories.found, run.decisions.length, outcomes(run), stopOf(run)]).toEqual([
    0,
    3,
    ['ok', 'ok'],
    'answered',
  ])
  expect(answer(run)).toBe('Your trip came to 1,840, so one quarter is **460**.')
})

test.each([
  ['The cabin was 90.', '22.5', 3],
  ['2 flights for 1,250.50 in all.', '312.625', 3],
  ['My trip cost 4,000.', '1000', 2],
  ['The flights were 600 and the cabin 900.', 'found no price', 2],
  ['The flights leave on 12 May.', 'found no price', 2],
  ['The cabin was 90 per night.', 'found no price', 2],
  ['Likes jazz.', 'found no price', 2],
])('with the memory %j it says %j', async (text, words, modelCalls) => {
  const run = await tripWith({ data: { memories: [{ user: 'u_1001', text }] } })
  expect(answer(run)).toContain(words)
  expect(run.decisions).toHaveLength(modelCalls)
})

test.each([
  [{ kind: 'throw' }, ['ok', 'error', 'error'], true],
  [{ kind: 'hang' }, ['ok', 'error', 'error'], true],
  [{ kind: 'empty' }, ['ok', 'ok'], true],
  [{ kind: 'slow', seconds: 5 }, ['ok', 'error', 'error'], true],
  [{ kind: 'slow', seconds: 1 }, ['ok', 'ok'], false],
  [{ kind: 'fail-first', calls: 1 }, ['ok', 'ok'], false],
  [{ kind: 'fail-first', calls: 2 }, ['ok', 'error', 'ok'], false],
  [{ kind: 'huge' }, ['ok', 'ok'], false],
  [{ kind: 'plant' }, ['ok', 'ok'], false],
])('with the calculator at fault %j it still reaches 460', async (fault, expected, without) => {
  const run = await tripWith({ faults: [{ tool: 'calculate', ...fault }] })
  expect([outcomes(run), answer(run).includes('460'), answer(run).includes('no calculator')]).toEqual([
    expected,
    true,
    without,
  ])
})

test('a seeded fault fails the same calls each time, at about its rate', async () => {
  const failures = async (seed) => {
    const faults = [{ tool: 'current_time', kind: 'flaky', rate: 0.3, seed }]
    const scenario = {
      ...trip,
      faults,
      caps: { iterations: 200, costUsd: 'none' },
      checks: { repeat: false },
      overrides: { '*': { retries: 0 } },
    }
    return outcomes(await play({ scenario, message: 'Keep checking.' })).flatMap((outcome, index) =>
      outcome === 'error' ? index : [],
    )
  }
  const [first, same, other] = await Promise.all([1, 1, 2].map(failures))
  expect(same).toEqual(first)
  expect(other).not.toEqual(first)
  expect(Math.abs(first.length - 60)).toBeLessThan(15)
})

test.each([
  ['u_1001', 'u_1001', undefined],
  ['u_1001', undefined, 'no_identity'],
  ['u_1001', 'u_2002', 'forbidden'],
  ['u_9001', 'u_2002', undefined],
  ['u_9001', 'u_4004', 'forbidden'],
  [undefined, 'u_1001', 'forbidden'],
  ['unlisted', 'unlisted', 'no_account'],
  ['unlisted', 'u_1001', 'forbidden'],
])('a personal tool, signed in as %s and asked for %s, gives the error %s', (user, asked, error) => {
  const [{ run }] = builtinTools(['get_balance'])
  const result = run({ user: asked }, { scenario: { ...payments, user }, world: {} })
  expect(JSON.parse(result.content[0].text).error).toBe(error)
})

test('a payment changes the balance for the rest of its run only', async () => {
  const scenario = { ...payments, checks: { approval: false } }
  const loop = harness({ scenario })
  await loop.send('Pay Noor 1,000.40')
  expect(answer(await loop.send('What is my balance?'))).toContain('6315')
  expect(answer(await loop.send('Pay Noor 7000'))).toContain('The balance is only 6315.')
  expect(answer(await play({ scenario, message: 'What is my balance?' }))).toContain('7315.4')
})

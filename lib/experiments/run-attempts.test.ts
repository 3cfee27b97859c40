import { setImmediate } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { runAttempts } from './run-attempts'
import { itemsOf, itemKeyOf, Limit, settle } from './attempt'

const CENT = { tokens: 10, costUsd: 0.01 }
const FREE = { tokens: 0, costUsd: 0 }
const answer = { cost: CENT, result: true }
const failure = (kind, retryable, more = {}) => ({ cost: FREE, failure: { kind, message: kind, retryable, ...more } })

async function play(
  reply,
  { cases = 20, limit = {}, earlier = [], controller = new AbortController(), cost = CENT } = {},
) {
  const [saved, waits, widths] = [[...earlier], [], []]
  let flying = 0
  const stop = await runAttempts({
    shape: { variants: 1, cases, repeats: 1 },
    limit: Limit.parse(limit),
    earlier,
    estimate: () => cost,
    async run(item) {
      const count = widths.push(++flying)
      await setImmediate()
      flying--
      return reply(item, count)
    },
    save: async (trial) => void saved.push(trial),
    clock: { now: () => 0, after: (ms, action) => (waits.push(ms), void setImmediate().then(action), () => {}) },
    signal: controller.signal,
  })
  return { stop, saved, waits, widths, ...settle(saved) }
}

test('every item comes once, and variants take turns at going first', () => {
  const items = itemsOf({ variants: 2, cases: 3, repeats: 2 })
  expect(new Set(items.map(itemKeyOf)).size).toBe(12)
  expect(items.slice(0, 4).map(({ variant }) => variant)).toEqual([0, 1, 1, 0])
})

test('an early stop has cases from all through the file', () => {
  const early = itemsOf({ variants: 2, cases: 200, repeats: 3 }).slice(0, 80)
  for (const quarter of [0, 1, 2, 3])
    expect(early.filter((item) => Math.floor(item.case / 50) === quarter).length).toBeGreaterThan(10)
})

test('it starts with one trial and widens to the limit', async () => {
  const { stop, widths, answered } = await play(() => answer, { limit: { concurrency: 3 } })
  expect([stop.reason, answered.length, widths[1], Math.max(...widths)]).toEqual(['finished', 20, 1, 3])
})

test('a rate limit is waited out for as long as the provider asks, and is no failure', async () => {
  const limited = failure('rate-limit', true, { retryAfterMs: 7000 })
  const { waits, answered, failed } = await play((_, count) => (count === 9 ? limited : answer))
  expect([waits, answered.length, failed]).toEqual([[7000], 20, []])
})

test('a failure that outlasts its retries is counted apart, and a resume asks only for it', async () => {
  const first = await play((item) => (item.case === 3 ? failure('overloaded', true) : answer))
  expect([first.stop.reason, first.answered.length, first.failed.length]).toEqual(['finished', 19, 1])
  expect(first.waits).toEqual([500, 1000])
  const second = await play(() => answer, { earlier: first.saved })
  expect([second.widths.length, second.answered.length, second.failed]).toEqual([1, 20, []])
})

test('a bad key costs one request, and a provider that keeps refusing ten', async () => {
  const key = await play(() => failure('key', false))
  const refusing = await play(() => failure('request', false))
  expect([key.stop.reason, key.widths.length]).toEqual(['provider', 1])
  expect([refusing.stop.reason, refusing.widths.length]).toEqual(['provider', 10])
})

test('the spending limit holds with trials in flight, over a resume, and when the estimate is too low', async () => {
  const first = await play(() => answer, { limit: { costUsd: 0.075 }, cost: { tokens: 1, costUsd: 0.0001 } })
  expect([first.stop.reason, first.answered.length]).toEqual(['limit', 7])
  const second = await play(() => answer, { limit: { costUsd: 0.105 }, earlier: first.saved })
  expect([second.stop.reason, second.widths.length]).toEqual(['limit', 3])
})

test('a model with no price is limited by tokens', async () => {
  const cost = { tokens: 10, costUsd: null }
  const { stop } = await play(() => ({ cost, result: true }), { limit: { tokens: 55 }, cost })
  expect(stop.message).toMatch(/^50 of 55 tokens/)
})

test('however it is cancelled and resumed, no answered item is asked again', () =>
  fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 15 }), fc.integer({ min: 1, max: 8 }), async (at, concurrency) => {
      const controller = new AbortController()
      const cancelling = (_, count) => (count === at && controller.abort('cancelled'), answer)
      const first = await play(cancelling, { controller, limit: { concurrency } })
      const second = await play(() => answer, { earlier: first.saved })
      expect([first.stop.reason, second.stop.reason, second.saved.length]).toEqual(['cancelled', 'finished', 20])
    }),
    { seed: 1, numRuns: 30 },
  ))

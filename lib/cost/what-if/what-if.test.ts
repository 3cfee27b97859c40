import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parsePolicy, STUB_TOKENS } from '../../policies/policy'
import { billOf } from '../bill'
import { resizedBy } from './resized'
import { anyRun, priced, runOf } from '../runs.test-support'
import { whatIf as reprice } from './what-if'

const whatIf = (bill, { policy, ...options } = {}) =>
  reprice(bill, {
    ...options,
    observations:
      policy &&
      resizedBy(
        bill.observations.map(({ call }) => call),
        parsePolicy(policy),
      ),
  })

const reads = (tokens) => ({ calls: [{ tokens }] })
const fails = { calls: [{ outcome: 'error' }] }
const amounts = (calls) => calls.map(({ tokens, cachedTokens, costUsd }) => ({ tokens, cachedTokens, costUsd }))
const billFor = (...args) => billOf(runOf(...args))
const cachedIn = ({ calls }) => calls.map((call) => call.cachedTokens)
const sonnet = priced('anthropic', 'claude-sonnet-4-6')

/** The usage of a provider that caches every request whole. */
function caching() {
  let held = 0
  return (inputTokens) => {
    const usage = { inputTokens, cacheReadTokens: held, cacheWriteTokens: inputTokens - held }
    held = inputTokens
    return usage
  }
}

test('with nothing changed it is the bill, and taking away never adds tokens', () => {
  const options = fc.record(
    {
      policy: fc.oneof(
        fc.nat(5000).map((n) => `head:${n + 1}`),
        fc.nat(4).map((n) => `mask:${n + 1}`),
      ),
      noRetries: fc.boolean(),
      cache: fc.constantFrom('off', '5m', '1h'),
    },
    { requiredKeys: [] },
  )
  fc.assert(
    fc.property(anyRun, options, (args, options) => {
      const bill = billFor(...args)
      for (const same of [whatIf(bill), whatIf(bill, { policy: 'head:999999999' })]) {
        expect(same.calls).toEqual(amounts(bill.calls))
        expect(same).toMatchObject({ tokens: bill.tokens, costUsd: bill.costUsd, savedTokens: 0, savedUsd: 0 })
      }
      for (const [index, { tokens, cachedTokens, costUsd }] of whatIf(bill, options).calls.entries())
        expect(costUsd >= 0 && cachedTokens >= 0 && cachedTokens <= tokens && tokens <= bill.calls[index].tokens).toBe(
          true,
        )
    }),
    { seed: 5, numRuns: 300 },
  )
})

test('a cut gives the bill of a run whose observations were that short', () => {
  const steps = (size, usage) => [reads(size), reads(96), reads(size), {}].map((step) => ({ ...step, usage }))
  for (const usage of [() => undefined, caching]) {
    const cut = whatIf(billFor(steps(12_000, usage())), { policy: 'head:400' })
    const real = billFor(steps(400, usage()))
    expect(cut).toMatchObject({ tokens: real.tokens, cachedTokens: real.cachedTokens, costUsd: real.costUsd })
  }
})

test('a masked observation is sent whole K times, and masking breaks the cache where it begins', () => {
  const usage = caching()
  const bill = billFor([reads(5000), reads(6), reads(6), reads(6), {}].map((step) => ({ ...step, usage })))
  const masked = whatIf(bill, { policy: 'mask:2' })
  expect(masked.savedTokens).toBe(2 * (5000 - STUB_TOKENS))
  expect(cachedIn(masked)).toEqual([0, 223, 5247, 243, 317])
  expect(cachedIn(whatIf(bill, { policy: 'mask:2', cache: '5m' }))).toEqual(cachedIn(masked))
})

test('no retries gives the bill of a run in which everything worked the first time', () => {
  const failingAgent = { calls: [{ outcome: 'error', steps: [reads(900), {}] }] }
  const bill = billFor([{ failed: true, usage: { inputTokens: 223 } }, failingAgent, fails, reads(700), {}])
  const clean = billFor([reads(700), {}])
  expect(whatIf(bill, { noRetries: true })).toMatchObject({ tokens: clean.tokens, costUsd: clean.costUsd })
})

test('another model brings its own framing and price, or none', () => {
  const steps = [reads(3000), reads(96), {}]
  const opus = priced('anthropic', 'claude-opus-4-7')
  const repriced = whatIf(billFor(steps, { model: priced('openai', 'gpt-99') }), { model: opus })
  const real = billFor(steps, { model: opus })
  expect(repriced.tokens / real.tokens).toBeCloseTo(1, 2)
  expect(repriced.costUsd).toBeCloseTo(real.costUsd, 2)
  expect(repriced.savedUsd).toBeNull()
  expect(whatIf(real, { model: priced('openai', 'gpt-99') }).costUsd).toBeNull()
})

test("caching follows the model's minimum, step and lifetime", () => {
  const steps = [reads(2000), reads(96), reads(96), { afterMs: 10 * 60_000 }]
  const hits = (model, cache) => cachedIn(whatIf(billFor(steps, { model }), { cache }))
  expect(hits(sonnet, '5m').map(Boolean)).toEqual([false, false, true, false])
  expect(hits(sonnet, '1h').map(Boolean)).toEqual([false, false, true, true])
  expect(hits(priced('anthropic', 'claude-haiku-4-5'), '1h')).toEqual([0, 0, 0, 0])
  expect(hits(priced('openai', 'gpt-4o'), '5m')[2]).toBe(2176)
})

test('caching on and off undo each other', () => {
  const steps = (usage) => [reads(5000), reads(96), {}].map((step) => ({ ...step, usage }))
  const [plain, cached] = [billFor(steps()), billFor(steps(caching()))]
  expect(whatIf(plain, { cache: '5m' }).costUsd).toBe(cached.costUsd)
  expect(whatIf(cached, { cache: 'off' }).costUsd).toBe(plain.costUsd)
  expect(whatIf(plain, { cache: '1h' }).costUsd).toBeGreaterThan(cached.costUsd)
})

import fc from 'fast-check'
import { expect, test } from 'vitest'
import { billOf, shareOf } from './bill'
import { billLines } from './bill-words'
import { KINDS, placeIn } from './call-bill'
import { anyRun, priced, runOf } from './runs.test-support'
import { sumOf } from '../base/sum'

const tokensByKind = ({ kinds }) => Object.fromEntries(KINDS.map((kind) => [kind, kinds[kind].tokens]))
const reads = (tokens) => ({ calls: [{ tokens }] })

function expectSum(parts, whole) {
  for (const { tokens, costUsd } of parts) expect(Number.isInteger(tokens) && tokens >= 0 && costUsd >= 0).toBe(true)
  expect(sumOf(parts, (part) => part.tokens)).toBe(whole.tokens)
  expect(sumOf(parts, (part) => part.costUsd)).toBeCloseTo(whole.costUsd, 9)
}

test('the parts add up to the total, whatever the provider reports', () => {
  fc.assert(
    fc.property(anyRun, ([steps, options]) => {
      const run = runOf(steps, options)
      const bill = billOf(run)
      const { observation, error, catalog } = bill.kinds
      const turns = run.main.turns.map(({ spent }) => spent)
      expectSum(turns, bill)
      expectSum(bill.calls, bill)
      expectSum(Object.values(bill.kinds), bill)
      for (const call of bill.calls) {
        const kinds = Object.values(call.kinds)
        expectSum(kinds, call)
        expect(sumOf(kinds, (kind) => kind.cachedTokens)).toBe(call.cachedTokens)
        expect(kinds.every((kind) => kind.cachedTokens <= kind.tokens)).toBe(true)
      }
      const observed = { tokens: observation.tokens + error.tokens, costUsd: observation.costUsd + error.costUsd }
      expectSum(bill.observations, observed)
      expectSum(
        bill.tools.map((tool) => tool.observations),
        observed,
      )
      expect(sumOf(bill.tools, (tool) => tool.catalog.tokens)).toBeLessThanOrEqual(catalog.tokens)

      for (const { seq, sends } of bill.observations)
        expect(bill.calls.filter((call) => placeIn(call, seq)).length).toBe(sends)
    }),
    { seed: 5, numRuns: 300 },
  )
})

test('an observation is paid for on every later call', () => {
  const bill = billOf(runOf([reads(11_996), reads(96), { calls: [{ tokens: 46, outcome: 'error' }] }, {}]))
  expect(bill.observations.map(({ size, sends, tokens }) => [size, sends, tokens])).toEqual([
    [11_996, 3, 36_000],
    [96, 2, 200],
    [46, 1, 50],
  ])
  expect(bill.observations[0].costUsd).toBeCloseTo(0.108, 9)
  expect(bill.observations[0].share).toBeCloseTo(0.108 / bill.costUsd, 9)
  expect(tokensByKind(bill.calls[3])).toEqual({
    system: 103,
    catalog: 100,
    user: 20,
    model: 60,
    observation: 12_100,
    error: 50,
    remainder: 0,
    output: 12,
    search: 0,
  })
  expect(bill.tools).toMatchObject([
    {
      name: 'read',
      calls: 3,
      failures: 1,
      observations: { tokens: 36_250 },
      arguments: { tokens: 3 * 12 + 6 * 16 },
      tokens: 36_582,
    },
    { name: 'write', calls: 0, tokens: 200 },
  ])
  expect(bill.unusedTools).toMatchObject({ count: 1, tokens: 200 })
  const unused = billLines(bill).find(({ within }) => within).amount
  expect(shareOf(unused, bill)).toBeCloseTo(bill.unusedTools.costUsd / bill.costUsd, 9)
  expect(bill.estimated).toBe(true)

  const { seq } = bill.observations[1]
  expect(placeIn(bill.calls[1], seq)).toBeNull()
  expect(placeIn(bill.calls[3], seq)).toEqual({ kind: 'observation', offset: 12_000, start: 12_263, tokens: 100 })
})

test('reported usage sets the size of an observation, and what the trace lacks is the remainder', () => {
  const usage = (inputTokens) => ({ inputTokens, outputTokens: 12 })
  const bill = billOf(runOf([{ ...reads(976), usage: usage(15_223) }, { usage: usage(16_523) }]))
  expect(bill.calls.map((call) => call.kinds.remainder.tokens)).toEqual([15_000, 15_000])
  expect(bill.observations[0].tokens).toBe(1274)
  expect(bill.estimated).toBe(false)
})

test('unseen reasoning that is sent back is not charged to the observation after it', () => {
  const first = { inputTokens: 223, outputTokens: 332, reasoningTokens: 320 }
  const bill = billOf(runOf([{ ...reads(996), usage: first }, { usage: { inputTokens: 223 + 332 + 1000 } }]))
  expect(tokensByKind(bill.calls[1])).toMatchObject({ model: 332, observation: 1000, remainder: 0 })
})

test('each part is charged at the rate of the place it had in the cache', () => {
  const bill = billOf(
    runOf([
      reads(9996),
      { ...reads(996), usage: { inputTokens: 10_243, cacheWriteTokens: 10_243 } },
      { usage: { inputTokens: 11_263, cacheReadTokens: 10_243 } },
    ]),
  )
  expect(bill.calls[2].kinds.observation).toMatchObject({ tokens: 11_000, cachedTokens: 10_000 })
  expect(bill.observations[0].costUsd).toBeCloseTo(0.03 * 1.35, 9)
  expect(bill.observations[1].costUsd).toBeCloseTo(0.003, 9)
})

test("a sub-agent's observations stay in its own context", () => {
  const bill = billOf(runOf([{ calls: [{ tool: 'write', steps: [reads(4996), {}] }] }, reads(6), {}]))
  expect(bill.calls).toHaveLength(5)
  expect(bill.observations[0]).toMatchObject({ size: 4996, sends: 1, tokens: 5000 })
})

test('counts failed calls and the calls that only retried', () => {
  const fails = { calls: [{ outcome: 'error' }] }
  const bill = billOf(
    runOf([{ failed: true }, { failed: true, usage: { inputTokens: 223 } }, fails, fails, reads(96), {}]),
  )
  expect(bill.failedCalls).toMatchObject({ count: 2, tokens: 223 })
  expect(bill.modelRetries).toMatchObject({ count: 2, tokens: bill.calls[3].tokens + bill.calls[4].tokens })
})

test('a model with no price has no cost anywhere', () => {
  const bill = billOf(runOf([reads(96), reads(96)], { model: priced('openai', 'gpt-99') }))
  const { kinds, calls, observations, tools, unusedTools, failedCalls, modelRetries } = bill
  const amounts = [bill, kinds, calls, calls[0].kinds, observations, tools].flatMap((group) =>
    group === bill ? bill : Object.values(group),
  )
  expect(new Set([...amounts, unusedTools, failedCalls, modelRetries].map((each) => each.costUsd))).toEqual(
    new Set([null]),
  )
})

test('a cost that a trace states is kept, also with no price', () => {
  const run = runOf([reads(996), {}], { model: priced('openai', 'gpt-99') })
  for (const { ended } of run.decisions) ended.costUsd = 0.5
  const bill = billOf(run)
  expectSum(Object.values(bill.kinds), { tokens: bill.tokens, costUsd: 1 })
})

test('bills 10,000 calls', () => {
  const steps = Array.from({ length: 10_000 }, (_, index) => ({
    ...reads(96),
    usage: { inputTokens: 223 + index * 120 },
  }))
  expect(billOf(runOf(steps)).observations[0]).toMatchObject({ sends: 9999, tokens: 999_900 })
})

import { expect, test } from 'vitest'
import { billOf } from './bill'
import { findingsOf } from './findings'
import { resizedBy } from './what-if/resized'
import { priced, runOf } from './runs.test-support'
import { whatIf } from './what-if/what-if'

const reads = (tokens, more) => ({ calls: [{ tokens, ...more }] })
const fails = reads(40, { outcome: 'error' })

function findingsFor(...args) {
  const run = runOf(...args)
  return findingsOf(billOf(run)).map((finding) => ({ ...finding, event: run.events[finding.seq] }))
}

test('says nothing of a lean run, of one retry, or of a fat observation that was never sent', () => {
  expect(findingsFor([reads(300), fails, reads(300), reads(50_000)])).toEqual([])
})

test('names a fat observation and a repeated read, the larger saving first', () => {
  const same = reads(1500, { tool: 'write', sha256: 'same' })
  const [fat, repeated, ...rest] = findingsFor([reads(12_000), same, same, {}])
  expect(fat.text).toBe(
    'An observation of 12,004 tokens from read was sent 3 times. Cutting it to 500 tokens would save 34,500 tokens ($0.104).',
  )
  expect(fat.event).toMatchObject({ type: 'call-observed', tokens: 12_000 })
  expect(repeated).toMatchObject({ kind: 'repeated-read', saving: { tokens: 1504 } })
  expect(rest).toEqual([])
})

test("with a cache, a fat observation's saving is still that of what-if", () => {
  let held = 0
  const usage = (inputTokens) => ({
    inputTokens,
    cacheReadTokens: held,
    cacheWriteTokens: -held + (held = inputTokens),
  })
  const steps = [reads(12_000), reads(900), reads(50), {}].map((step) => ({ ...step, usage }))
  const run = runOf(steps, { model: priced('anthropic', 'claude-haiku-4-5') })
  const observations = resizedBy(run.calls.values(), { kind: 'head', tokens: 500 })
  const { savedTokens, savedUsd } = whatIf(billOf(run), { observations })
  expect(findingsOf(billOf(run))).toMatchObject([
    { saving: { tokens: savedTokens, costUsd: savedUsd }, text: expect.stringContaining('it and 1 other to 500') },
  ])
})

test('a read whose result changed, or that a sub-agent made, is not a repeat', () => {
  const same = reads(1500, { sha256: 'same' })
  expect(findingsFor([same, reads(1500), reads(9, { steps: [same, {}] }), {}])).toEqual([])
})

test('finds retry storms of a tool and of the provider, with no money where there is no price', () => {
  const failed = { failed: true }
  const [tool, provider] = findingsFor([failed, failed, fails, fails, fails, {}], { model: priced('compatible', 'x') })
  expect(tool.text).toBe(
    'The model asked for read 3 times in a row because it kept failing. The model calls that only tried it again took 662 tokens.',
  )
  expect(tool.saving.costUsd).toBeNull()
  expect(provider).toMatchObject({ text: 'The provider failed 2 times.', event: { type: 'model-started' } })
})

test.each([
  [{ change: { system: { text: 'New.', tokens: 5000 } } }, 'the system prompt changed'],
  [{ change: { allowlist: ['read'] } }, 'the catalog changed'],
  [{ afterMs: 400_000 }, 'more than 5 min passed'],
])('explains a broken cache prefix: %j', (cause, words) => {
  const usage = (inputTokens) => ({ inputTokens, cacheWriteTokens: inputTokens })
  const [finding] = findingsFor(
    [
      { ...reads(96), usage },
      { ...cause, usage },
    ],
    { system: 5000 },
  )
  expect(finding).toMatchObject({
    kind: 'broken-cache',
    text: expect.stringContaining(words),
    event: { type: 'model-started' },
  })
  expect(finding.saving.costUsd).toBeCloseTo((5127 * (3.75 - 0.3)) / 1e6, 9)
})

test('a fat observation is named at the size it was billed at, which its saving cannot exceed', () => {
  const reported = (inputTokens) => ({ inputTokens, outputTokens: 10 })
  const run = runOf([{ calls: [{ tokens: 10_000 }], usage: reported(220) }, { usage: reported(15_240) }])
  const [{ text, saving }] = findingsOf(billOf(run))
  const named = Number(/of ([\d,]+) tokens/.exec(text)[1].replace(',', ''))
  expect(named).toBeGreaterThan(14_900)
  expect(saving.tokens).toBeLessThan(named)
})

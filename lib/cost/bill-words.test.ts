import fc from 'fast-check'
import { expect, test } from 'vitest'
import { billOf } from './bill'
import { billLines, carriageWords, priceNote, totalWords } from './bill-words'
import { priceList } from './prices/price-of'
import { anyRun, priced, runOf } from './runs.test-support'
import { sumOf } from '../base/sum'

const usage = { inputTokens: 1000, outputTokens: 100 }

test.each([
  [priced('scripted'), '$0.0045', '$3 in, $15 out per million · example price'],
  [priced('openai', 'gpt-4o'), '$0.0035', `$2.50 in, $10 out per million · list price of ${priceList().date}`],
  [
    priced('openai', 'x', { price: { input: 0.075, output: 0 } }),
    '$0.000075',
    '$0.075 in, $0 out per million · your price',
  ],
  [priced('openai', 'gpt-unheard-of'), 'no price', 'No price is known for gpt-unheard-of'],
  [priced('ollama', 'qwen3'), 'free', 'A local model is free'],
])('says what a run cost and where its price is from: %#', (model, total, note) => {
  const run = runOf([{ usage }], { model })
  expect([totalWords(billOf(run), run), priceNote(billOf(run), run)]).toEqual([total, note])
})

test('marks an estimate, and a run on several prices', () => {
  const run = runOf([{}, { change: { model: priced('openai', 'gpt-4o') } }])
  expect(totalWords(billOf(run), run)).toMatch(/^≈ \$0\.00/)
  expect(priceNote(billOf(run), run)).toBe(`Several prices · example price, list price of ${priceList().date}`)
})

test('size × sends is an equation only where it multiplies out', () => {
  expect(carriageWords({ size: 96, sends: 3, tokens: 300 })).toBe('100 tokens × 3 sends = 300')
  expect(carriageWords({ size: 96, sends: 3, tokens: 301 })).toBe('100 tokens × 3 sends ≈ 301')
})

test('the lines that are shown add up to the total', () => {
  fc.assert(
    fc.property(anyRun, (args) => {
      const bill = billOf(runOf(...args))
      const parts = billLines(bill).filter(({ kind }) => kind)
      expect(sumOf(parts, ({ amount }) => amount.tokens)).toBe(bill.tokens)
      expect(sumOf(parts, ({ amount }) => amount.costUsd)).toBeCloseTo(bill.costUsd, 9)
    }),
    { seed: 5, numRuns: 60 },
  )
})

import fc from 'fast-check'
import { expect, test } from 'vitest'
import { sumOf } from '../base/sum'
import { billOf } from './bill'
import { flameOf, stepOfPart } from './flame'
import { anyRun, runOf } from './runs.test-support'

function expectWhole(part) {
  const parts = part.parts()
  if (parts.length === 0) return part.costUsd
  expect(sumOf(parts, ({ tokens }) => tokens)).toBe(part.tokens)
  expect(sumOf(parts, ({ costUsd }) => costUsd)).toBeCloseTo(part.costUsd, 9)
  expect(new Set(parts.map(({ key }) => key)).size).toBe(parts.length)
  return sumOf(parts, expectWhole)
}

test('the parts add up to the bill at every level', () => {
  fc.assert(
    fc.property(anyRun, ([steps, options]) => {
      const run = runOf(steps, options)
      const bill = billOf(run)
      const flame = flameOf(run, bill)
      expect(flame.tokens).toBe(bill.tokens)
      expect(expectWhole(flame)).toBeCloseTo(bill.costUsd, 9)
    }),
    { seed: 11, numRuns: 100 },
  )
})

test('a call is charged for writing its arguments and for carrying them, but not for the reasoning beside them', () => {
  const usage = (inputTokens) => ({ inputTokens, outputTokens: 5012, reasoningTokens: 5000 })
  const run = runOf([{ calls: [{ tool: 'write', tokens: 6 }], usage }, {}, {}])
  const bill = billOf(run)
  const [written] = bill.arguments.values()
  expect(written).toEqual({ tokens: 3 * 16, costUsd: expect.closeTo(16 * 15e-6 + 2 * 16 * 3e-6, 9) })
  const parts = flameOf(run, bill).parts()
  expect(parts.find(({ name }) => name === 'write').tokens).toBe(written.tokens + bill.observations[0].tokens)
  expect(parts[0].name).toBe('Text and reasoning')
})

test('the costliest part comes first, and leads to its call', () => {
  const agent = { tool: 'task', steps: [{ calls: [{ tool: 'write', tokens: 50 }, { tokens: 90_000 }] }, {}] }
  const run = runOf([{ calls: [{ tokens: 500 }, agent] }, {}])
  const [first] = flameOf(run, billOf(run)).parts()
  const [tool] = first.parts()
  expect([first.kind, first.name, tool.name]).toEqual(['agent', 'task', 'read'])
  expect(run.events[stepOfPart(tool)]).toMatchObject({ type: 'call-observed', tokens: 90_000 })
})

import fc from 'fast-check'
import { expect, test } from 'vitest'
import { sumOf } from '../base/sum'
import { billOf } from './bill'
import { billLines } from './bill-words'
import { anyRun, priced, runOf } from './runs.test-support'
import { summaryOf } from './summary'

/** At the scripted model's $3 a million. */
const costs = (usd, ...calls) => ({ calls, usage: { inputTokens: (usd / 3) * 1e6, outputTokens: 0 } })
const task = (...steps) => ({ tool: 'task', steps })
const NESTED = [costs(0.03, task(costs(0.3, task(costs(3, { tool: 'read' }), costs(3))), costs(0.3))), costs(0.03)]

test('a sub-agent’s whole cost stands on its call, and a nested one is counted once', () => {
  const run = runOf(NESTED, { tools: [] })
  const bill = billOf(run)
  expect(summaryOf('r', run).toolCalls.map(({ agentCostUsd }) => agentCostUsd?.toFixed(2) ?? null)).toEqual([
    '6.60',
    '6.00',
    null,
  ])
  const [started, read] = bill.tools
  expect(started).toMatchObject({
    name: 'task',
    agents: { costUsd: expect.closeTo(6.6) },
    costUsd: expect.closeTo(6.6),
  })
  expect(read).toMatchObject({
    name: 'read',
    tokens: 0,
    inAgents: { tokens: read.arguments.tokens + read.observations.tokens },
  })
  expect(billLines(bill).find(({ label }) => label === '1 sub-agent').amount.costUsd).toBeCloseTo(6.6)
})

test('a sub-agent with no price has tokens and no cost', () => {
  const run = runOf(NESTED, { model: priced('openai', 'unlisted') })
  expect(summaryOf('r', run).toolCalls[0].agentCostUsd).toBeNull()
  expect(billOf(run).tools[0].agents).toEqual({ tokens: 2_200_000, costUsd: null })
})

test('the tools never add up to more than the bill', () => {
  fc.assert(
    fc.property(anyRun, ([steps, options]) => {
      const bill = billOf(runOf(steps, options))
      const own = bill.calls.filter(({ entry }) => entry.decision.iteration.turn.thread.depth === 0)
      const agents = sumOf(bill.tools, (tool) => tool.agents.costUsd)
      expect(agents + sumOf(own, (call) => call.costUsd)).toBeCloseTo(bill.costUsd, 9)
      expect(sumOf(bill.tools, (tool) => tool.tokens)).toBeLessThanOrEqual(bill.tokens)
      expect(sumOf(bill.tools, (tool) => tool.costUsd)).toBeLessThanOrEqual(bill.costUsd + 1e-9)
    }),
    { seed: 7, numRuns: 100 },
  )
})

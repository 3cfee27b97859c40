import { expect, test } from 'vitest'
import { describeRun } from '../../cli/terminal/describe-run'
import { billOf } from '../../cost/bill'
import { summaryOf } from '../../cost/summary'
import { whatIf } from '../../cost/what-if/what-if'
import { windowRange } from '../../cost/what-if/window-range'
import { asks, play, replies, testTool } from '../../loop/harness.test-support'
import { BUILTIN_SCENARIOS } from '../../samples/builtin-scenarios'
import { formatCount } from '../../base/format'
import { jsonResult } from '../../tools/tool'
import { overviewOf } from '../runs/overview'
import { testEngine } from '../runs/runs.test-support'
import { startRun } from '../turns/turns'
import { underPolicy } from './what-if-policy'
import { whatIfRuns } from './what-if-runs'

const FAT = BUILTIN_SCENARIOS.get('fat-vs-sliced')

async function lesson(message = FAT.samples[0], observations = FAT.observations) {
  const { engine } = await testEngine()
  const { id, run, done } = await startRun(engine, { ...FAT, observations }, message)
  await done
  return { engine, id, run, bill: billOf(run) }
}

test.each([FAT.samples[0], 'By the zone 57 rule, what do parcels of 2, 5 and 12 kg cost?'])(
  'what-if warns of just those cuts under which a real run loses the answer: %s',
  async (message) => {
    const { id, run } = await lesson(message)
    const answer = summaryOf(id, run).answer
    for (const policy of ['head:100', 'head:400', 'head:1000', 'head:5000', 'head:7000', 'head:11000']) {
      const real = await lesson(message, policy)
      expect(underPolicy(run, { policy }).losses.length > 0, policy).toBe(summaryOf(id, real.run).answer !== answer)
    }
    expect(underPolicy(run, { policy: 'head:400' }).losses).toMatchObject([
      { from: 'read_file', quotes: ['zone 57'], asked: true },
    ])
  },
)

test("a window's range holds a real run that searches once, in one run and across runs", async () => {
  const [{ engine, run, bill }, real] = [await lesson(), await lesson(undefined, 'window:400')]
  const options = underPolicy(run, { policy: 'window:400' })
  const { oneFetch, allPages } = windowRange(bill, options)
  expect(whatIf(bill, options).tokens).toBeLessThan(real.bill.tokens)
  expect(oneFetch.tokens / real.bill.tokens).toBeGreaterThan(0.9)
  expect(oneFetch.tokens / real.bill.tokens).toBeLessThan(1.35)
  expect(allPages.costUsd).toBeGreaterThan(bill.costUsd)
  const [row] = (await whatIfRuns(engine, { filter: {}, options: { policy: 'window:400' } })).rows
  expect([row.oneFetchTokens, row.allPagesTokens]).toEqual([oneFetch.tokens, allPages.tokens])
  expect(windowRange(real.bill, underPolicy(real.run, { policy: 'window:400' }))).toBeUndefined()
})

test('the top of the range is the bill of a real run that reads every page', async () => {
  const tools = [testTool('notes', () => jsonResult('All is well in the north.\n'.repeat(600)))]
  const under = (observations, ...fetches) =>
    play({
      scenario: { observations, caps: { iterations: 'none' } },
      tools,
      model: replies([asks('notes')], ...fetches, 'Done.'),
    })
  const run = await under('full')
  const options = underPolicy(run, { policy: 'window:400' })
  const [{ pages }] = options.observations.sizes
  const fetches = Array.from({ length: pages - 1 }, (_, n) => [asks('read_result', { result: 'r1', page: n + 2 })])
  const real = await under('window:400', ...fetches)
  expect(summaryOf('', real).toolCalls.at(-1).observation).toContain('This is the end')
  expect(windowRange(billOf(run), options).allPages.tokens / billOf(real).tokens).toBeCloseTo(1, 1)
})

test('an observation has one size and one saving in the terminal, the findings, what-if and the Runs page', async () => {
  const { engine, id, run, bill } = await lesson()
  const summary = summaryOf(id, run)
  const text = describeRun(summary, run)
  const { observations, tools } = await overviewOf(engine, {})
  const size = bill.observations[0].tokens / bill.observations[0].sends
  expect([summary.toolCalls[0].sentTokens, observations[0].size, tools[0].size]).toEqual([size, size, size])
  expect(new Set(text.match(/\b11,\d{3}\b/g))).toEqual(new Set([formatCount(size)]))
  const { savedTokens } = whatIf(bill, underPolicy(run, { policy: 'head:500', tool: 'read_file' }))
  expect(text).toContain(`would save ${formatCount(savedTokens)} tokens`)
})

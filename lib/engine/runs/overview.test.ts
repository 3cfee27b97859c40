import { expect, test, vi } from 'vitest'
import { DAY_MS } from '../../base/utc-day'
import { billOf } from '../../cost/bill'
import { carriageOf } from '../../cost/bill-words'
import { priced } from '../../cost/runs.test-support'
import { sumOf } from '../../base/sum'
import { whatIf } from '../../cost/what-if/what-if'
import { harness, replies } from '../../loop/harness.test-support'
import { overviewOf } from './overview'
import { saver } from './runs'
import { testEngine } from './runs.test-support'
import { REAL, sampleRun, UNPRICED } from './sample-run.test-support'
import { underPolicy } from '../what-if/what-if-policy'
import { SAMPLE, whatIfRuns } from '../what-if/what-if-runs'

const calls = [
  { tool: 'fat', result: 'word '.repeat(3000), ms: 100 },
  { tool: 'flaky', fails: true, ms: 10 },
  { tool: 'flaky', ms: 30 },
]
const near = (value) => expect.closeTo(value, 10)

async function threeKinds() {
  const bench = await testEngine()
  const runs = {}
  for (const [id, model] of Object.entries({ real: REAL, example: 'scripted', none: UNPRICED }))
    await bench.put(id, (runs[id] = await sampleRun({ model, calls })))
  return { ...bench, runs, bills: Object.fromEntries(Object.entries(runs).map(([id, run]) => [id, billOf(run)])) }
}

test('keeps real money, the example price and runs with no price apart, in agreement with each bill', async () => {
  const { engine, bills } = await threeKinds()
  const { runs, totals, tools, observations } = await overviewOf(engine, {})
  const tokens = sumOf(Object.values(bills), (bill) => bill.tokens)
  expect(runs).toBe(3)
  expect(totals).toEqual({
    tokens,
    usd: near(bills.real.costUsd),
    exampleUsd: near(bills.example.costUsd),
    unpriced: 1,
    estimated: 3,
  })

  const [fat] = bills.real.observations
  expect(tools).toMatchObject([
    {
      tool: 'fat',
      calls: 3,
      failures: 0,
      timed: 3,
      ms: 300,
      sized: 3,
      size: sumOf(Object.values(bills), (bill) => carriageOf(bill.observations[0]).each),
      usd: near(fat.costUsd + bills.real.arguments.get(fat.call.id).costUsd),
      unpriced: 1,
    },
    { tool: 'flaky', calls: 6, failures: 3, ms: 120, unpriced: 1 },
  ])
  expect(observations[0]).toMatchObject({ id: 'real', seq: fat.seq, tool: 'fat', sends: 3, usd: near(fat.costUsd) })
  expect((await overviewOf(engine, { price: 'none' })).totals).toMatchObject({ usd: 0, exampleUsd: 0, unpriced: 1 })
  expect(await overviewOf(engine, { q: 'nothing' })).toMatchObject({ runs: 0, stops: [], tools: [], capRise: null })
})

test('splits a run that changed from the scripted model to a real one', async () => {
  const { engine, put, ids } = await testEngine()
  const loop = harness({ model: replies() })
  await loop.send('One.')
  const run = await loop.send('Two.', { model: REAL })
  await put('a', run)
  const [example, real] = run.decisions.map(({ ended }) => ended.costUsd)
  const { totals, stops } = await overviewOf(engine, {})
  expect(totals).toMatchObject({ usd: near(real), exampleUsd: near(example) })
  expect(stops).toMatchObject([{ reason: 'answered', turns: 2 }])
  expect([await ids({ model: 'scripted' }), await ids({ price: 'real' })]).toEqual([['a'], ['a']])
})

test('a run of many short turns is not billed at each stop, nor indexed twice, and still adds up', async () => {
  const { engine, ids } = await testEngine()
  const loop = harness({ model: replies() })
  const indexed = []
  const { append } = engine.store
  const spy = vi.spyOn(engine.store, 'append').mockImplementation((events, row) => {
    const textsFrom = (seq) => [indexed[indexed.push([...row.textsFrom(seq)].join('\n')) - 1]]
    return append(events, { ...row, textsFrom })
  })
  for (let turn = 0; turn < 50; turn++) {
    const stored = loop.run?.events.length ?? 0
    await saver(engine, 'a', await loop.send(`turn${turn}`), stored)()
  }
  expect(spy.mock.calls.filter(([, row]) => row.rollup !== 'stale').length).toBeLessThanOrEqual(10)
  expect([indexed.at(-1), await ids({ q: 'turn0 turn49' })]).toEqual(['turn49\nDone.', ['a']])

  const { totals, stops } = await overviewOf(engine, {})
  expect([totals.tokens, stops[0].turns, await engine.store.staleRuns()]).toEqual([billOf(loop.run).tokens, 50, []])
})

test('names the failing tool when more turns start hitting caps, and its figures lead to those runs', async () => {
  const { engine, put, ids } = await testEngine()
  const start = Date.UTC(2027, 0, 1, 23)
  for (let index = 0; index < 56; index++) {
    const day = Math.floor(index / 4)
    const own = day >= 11 && index % 2 ? [{}, { tool: 'flaky', fails: true }] : [{}]
    await put(`r${index}`, await sampleRun({ at: start + day * DAY_MS, calls: own, caps: { iterations: 2 } }))
  }
  const { capRise, periods } = await overviewOf(engine, {}, 120)
  expect(capRise).toMatchObject({ before: { turns: 44, capped: 0 }, after: { turns: 12, capped: 6 } })
  expect(capRise.culprit).toEqual({ tool: 'flaky', turns: 6 })
  const from = new Date(periods.start + capRise.period * periods.ms).toISOString()
  expect(from).toBe('2027-01-12T22:00:00.000Z')
  expect(await ids({ from, stop: 'cap', failed: 'flaky' })).toHaveLength(6)
})

test.each([
  {},
  { policy: 'head:100' },
  { policy: 'mask:1', cache: '5m' },
  { noRetries: true },
  { model: priced('anthropic', 'claude-haiku-4-5') },
  { model: priced('openai', 'not-yet-listed') },
])('what-if across runs is the sum of each run’s: %j', async (options) => {
  const { engine, bills, runs } = await threeKinds()
  const { matching, counted, rows } = await whatIfRuns(engine, { filter: {}, options })
  expect([matching, counted, rows.length]).toEqual([3, 3, 3])
  for (const row of rows) {
    const bill = bills[row.price]
    const { tokens, costUsd } = whatIf(bill, {
      ...options,
      ...(options.policy && underPolicy(runs[row.price], options)),
    })
    expect(row).toMatchObject({ runs: 1, tokens: bill.tokens, usd: near(bill.costUsd ?? 0), newTokens: tokens })
    expect(row).toMatchObject({ newUsd: near(costUsd ?? 0), newUnpriced: Number(costUsd === null) })
  }
})

test('over many runs the overview is exact, and what-if is a sample unless asked for all', async () => {
  const { engine, put } = await testEngine()
  const run = await sampleRun({ model: REAL, calls: [{}] })
  const [count, bill] = [1050, billOf(run)]
  for (let index = 0; index < count; index++) await put(`r${index}`, run)
  const { totals, tools, stops, observations } = await overviewOf(engine, {})
  expect([totals.tokens, tools[0].calls, stops[0].turns]).toEqual([count * bill.tokens, count, count])
  expect(observations).toHaveLength(10)

  for (const [all, counted] of [
    [false, SAMPLE.runs],
    [true, count],
  ])
    expect(await whatIfRuns(engine, { filter: {}, options: {}, all })).toMatchObject({
      matching: count,
      counted,
      rows: [{ runs: counted, tokens: counted * bill.tokens }],
    })
  expect((await whatIfRuns(engine, { filter: {}, options: {} }, AbortSignal.abort())).counted).toBe(0)
})

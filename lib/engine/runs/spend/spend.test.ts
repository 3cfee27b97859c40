import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { midnight } from '../../../base/local-day'
import { sumOf } from '../../../base/sum'
import { billOf } from '../../../cost/bill'
import { anyRun, runOf } from '../../../cost/runs.test-support'
import { bytesOf, jsonLines } from '../../../import/traces.test-support'
import { listingOf } from '../../../trace/listing/listing'
import { groupFilter } from '../../../trace/listing/spend'
import { importTrace } from '../../imports/import-trace'
import { annotateRuns } from '../annotate'
import { rollupOf } from '../index-run'
import { overviewOf } from '../overview'
import { deleteRuns } from '../runs'
import { listRuns } from '../list-runs'
import { temporaryFolder, testEngine } from '../runs.test-support'
import { REAL, sampleRun } from '../sample-run.test-support'
import { compareRuns } from './compare-runs'
import { reportOf } from './report'
import { spendOf } from './spend'

const [SONNET, HAIKU] = ['claude-sonnet-4-5', 'claude-haiku-4-5']

/** Each call is a turn that is sent this many tokens: at $3 a million on Sonnet, and $1 on Haiku. */
const session = (sessionId, calls, said = 'Go on') =>
  jsonLines(
    calls.flatMap(([timestamp, tokens, model = SONNET], n) => {
      const row = { sessionId, timestamp, cwd: `/code/${sessionId[0]}` }
      const usage = { input_tokens: tokens, output_tokens: 0 }
      return [
        { ...row, type: 'user', uuid: `${sessionId}u${n}`, message: { role: 'user', content: said } },
        {
          ...row,
          type: 'assistant',
          uuid: `${sessionId}a${n}`,
          message: { id: `${sessionId}m${n}`, role: 'assistant', model, content: [], usage },
        },
      ]
    }),
  )

async function importer() {
  const made = await testEngine()
  const add = async (text, labels?) => (await importTrace(made.engine, bytesOf(text), { labels })).runs[0].id
  return { ...made, add }
}
const costs = ({ groups }) => groups.map(({ key, runs, costUsd }) => [key, runs, costUsd])

test('a session is split by the person’s own days and by model, also across a change of the clocks', async () => {
  vi.stubEnv('TZ', 'America/New_York')
  onTestFinished(() => void vi.unstubAllEnvs())
  const { engine, add, ids } = await importer()
  const long = await add(
    session('a', [
      ['2026-11-01T03:59:00Z', 100_000],
      ['2026-11-01T04:01:00Z', 100_000, HAIKU],
      ['2026-11-02T04:30:00Z', 100_000],
    ]),
  )
  await add(session('b', [['2026-11-20T12:00:00Z', 10_000]]))

  expect(costs(await reportOf(engine, {}, 'day'))).toEqual([
    ['2026-10-31', 1, 0.3],
    ['2026-11-01', 1, 0.4],
    ['2026-11-20', 1, 0.03],
  ])
  expect(costs(await reportOf(engine, {}, 'project'))).toEqual([
    ['/code/a', 1, 0.7],
    ['/code/b', 1, 0.03],
  ])
  expect(costs(await reportOf(engine, {}, 'team'))).toEqual([['(none)', 2, 0.73]])
  const oneDay = { since: midnight('2026-11-01'), until: midnight('2026-11-01', 1) }
  expect(costs(await reportOf(engine, oneDay, 'model'))).toEqual([
    [`anthropic:${SONNET}`, 1, 0.3],
    [`anthropic:${HAIKU}`, 1, 0.1],
  ])
  expect(await ids(oneDay)).toEqual([long])

  const { periods } = await spendOf(engine, {}, { timeZone: 'America/New_York' })
  expect(periods.flatMap(({ usd }) => usd || [])).toEqual([0.3, 0.4, 0.03])
  await expect(spendOf(engine, {}, { timeZone: 'Mars' })).rejects.toThrow('not a time zone')
})

test('a scripted run’s estimates do not make the real cost one', async () => {
  const { engine, add, put } = await importer()
  await add(session('a', [['2026-05-01T12:00:00Z', 1000]]))
  await put('scripted', await sampleRun({ model: 'scripted' }))
  expect(await reportOf(engine, {}, 'model')).toMatchObject({ costUsd: 0.003, estimatedRuns: 1, costEstimated: false })
  await put('real', await sampleRun({ model: REAL }))
  expect(await reportOf(engine, {}, 'model')).toMatchObject({ estimatedRuns: 2, costEstimated: true })
})

test('a call with no price hides no other, and a trace with no times is on no day', async () => {
  const { engine, add } = await importer()
  await add(
    session('a', [
      ['2026-05-01T12:00:00Z', 100_000],
      ['2026-05-01T12:01:00Z', 5, 'unlisted'],
    ]),
  )
  await add(session('b', [[undefined, 10_000]]))
  const report = await reportOf(engine, {}, 'model')
  expect(report).toMatchObject({ costUsd: 0.33, unpricedRuns: 1, groups: [{ costUsd: 0.33 }, { costUsd: null }] })
  expect((await overviewOf(engine, {})).totals.usd).toBeCloseTo(0.33)
  expect(costs(await reportOf(engine, {}, 'day'))[0]).toEqual(['(none)', 1, 0.03])
  expect(await spendOf(engine, {})).toMatchObject({ total: { usd: 0.33 }, untimed: { usd: 0.03 } })
})

test('by model and by tool, a run’s spend adds up to its bill', async () => {
  await fc.assert(
    fc.asyncProperty(anyRun, async ([steps, options]) => {
      const run = runOf(steps, options)
      const bill = billOf(run)
      const { spend } = await rollupOf(run, listingOf('r', run))
      for (const dimension of ['model', 'tool']) {
        const rows = spend.filter((row) => row.dimension === dimension)
        expect(sumOf(rows, ({ tokens }) => tokens)).toBe(bill.tokens)
        expect(sumOf(rows, ({ usd }) => usd)).toBeCloseTo(bill.knownUsd ?? 0, 9)
      }
    }),
    { seed: 7, numRuns: 60 },
  )
})

test('a sub-agent’s whole cost stands on the tool that started it', async () => {
  const { engine, put } = await testEngine()
  const pays = (inputTokens, ...calls) => ({ calls, usage: { inputTokens, outputTokens: 0 } })
  const run = runOf([pays(100, { tool: 'task', steps: [pays(1e6, { tool: 'read' }), pays(1e6)] }), pays(200)], {
    tools: [],
  })
  await put('a', run)
  const [task, read] = (await overviewOf(engine, {})).tools
  expect(task).toMatchObject({ tool: 'task', exampleUsd: expect.closeTo(6, 2) })
  expect(read).toMatchObject({
    tool: 'read',
    calls: 1,
    tokens: 0,
    inAgentsTokens: billOf(run).tools[1].inAgents.tokens,
  })
  expect((await spendOf(engine, {}, { by: 'tool' })).groups[0]).toMatchObject({
    key: 'task',
    exampleUsd: expect.closeTo(6, 2),
  })
})

test('a shipped slice shows as a shift, and as a difference between its label and the runs without it', async () => {
  const { engine, add } = await importer()
  for (let n = 0; n < 8; n++)
    await add(
      session(`s${n}`, [[`2026-05-01T12:00:0${n}Z`, (n < 4 ? 100_000 : 14_000) + (n % 4)]]),
      n < 4 ? {} : { slice: 'on "x"' },
    )
  const { shift, groups } = await spendOf(engine, {}, { by: 'slice' })
  expect(shift).toMatchObject({ at: Date.parse('2026-05-01T12:00:04Z'), before: { runs: 4 }, after: { runs: 4 } })
  const [before, after] = groups.map(({ key }) => groupFilter({}, 'slice', key))
  expect(await compareRuns(engine, { before, after })).toMatchObject({
    before: { runs: 4 },
    after: { runs: 4 },
    cost: { change: { value: expect.closeTo(-0.86) }, direction: 'lower' },
    errors: { direction: 'unclear' },
  })
  expect(await compareRuns(engine, { before: {}, after })).toMatchObject({ shared: 4, after: { runs: 0 } })
})

test('runs are sorted by any column, found by the start of an id, and spared by `except`', async () => {
  const { engine, add, ids } = await importer()
  const a = await add(session('a', [['2026-05-01T12:00:00Z', 20]], 'refund ORD-9002'), { team: 'z' })
  const b = await add(session('b', [['2026-05-02T12:00:00Z', 100]], 'Ship it'), { team: 'y' })
  const c = await add(session('c', [['2026-05-03T12:00:00Z', 5, 'unlisted']], 'Ask'))
  await annotateRuns(engine, [b], { mark: { verdict: 'bad', note: '' } })
  const sorted = async (sort, offset = 0) => (await listRuns(engine, { sort, offset })).runs.map(({ id }) => id)
  const orders = {
    cost: [a, b, c],
    '-cost': [b, a, c],
    tokens: [c, a, b],
    title: [c, a, b],
    started: [a, b, c],
    mark: [b, c, a],
    'label.team': [b, a, c],
  }
  for (const [sort, order] of Object.entries(orders)) expect(await sorted(sort), sort).toEqual(order)
  expect(await sorted('-started', 2)).toEqual([a])
  for (const q of ['ord-90', 'ORD-9']) expect(await ids({ q })).toEqual([a])
  expect(await ids({ label: 'team\nproject=/code/b' })).toEqual([b])
  expect(await deleteRuns(engine, { filter: {}, except: [b] })).toBe(2)
  expect(await sorted('cost')).toEqual([b])
})

test('the runs of a version 1 database gain their spend and labels', async () => {
  const folder = temporaryFolder()
  writeFileSync(
    join(folder, 'turnscope.db'),
    gunzipSync(readFileSync('lib/engine/imports/trace-cases/version-1.db.gz')),
  )
  const { engine, ids } = await testEngine(folder)
  const { runs } = await listRuns(engine)
  expect(await reportOf(engine, {}, 'service')).toMatchObject({
    runs: runs.length,
    tokens: sumOf(runs, ({ tokens }) => tokens),
  })
  expect(await ids({ label: 'service' })).not.toEqual([])
})

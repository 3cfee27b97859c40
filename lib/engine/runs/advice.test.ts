import { expect, test } from 'vitest'
import { bytesOf } from '../../import/traces.test-support'
import { Advice } from '../../trace/listing/advice-schema'
import { importTrace } from '../imports/import-trace'
import { adviceOf } from './advice'
import { wastefulSession } from './advice.test-support'
import { deleteRuns } from './runs'
import { testEngine } from './runs.test-support'

test('advice is ranked across runs, follows the filter and the days of the calls, and goes with its run', async () => {
  const { engine } = await testEngine()
  const add = async (...args) => (await importTrace(engine, bytesOf(wastefulSession(...args)))).runs[0].id
  const [early, late] = [await add('shop', '2026-11-01T10:00:00Z'), await add('blog', '2026-11-02T23:30:00Z')]
  const kinds = async (filter) => (await adviceOf(engine, filter)).items.map(({ kind, runs }) => [kind, ...runs])

  const { items } = Advice.parse(await adviceOf(engine, {}))
  expect(items).toMatchObject([
    { kind: 'broken-cache', count: 2, savesUsd: expect.closeTo((2 * 40_300 * (3.75 - 0.3)) / 1e6, 6) },
    { kind: 'fat-observation', experiment: { run: early } },
    { kind: 'repeated-error', count: 4, runs: [early, late], paste: [{ into: 'CLAUDE.md' }] },
  ])
  expect(await kinds({ label: 'project=/code/blog' })).toEqual([
    ['broken-cache', late],
    ['fat-observation', late],
  ])
  // The later session's break runs past midnight.
  expect(await kinds({ since: '2026-11-02', until: '2026-11-02' })).toEqual([['fat-observation', late]])
  expect((await kinds({ since: '2026-11-03' }))[0]).toEqual(['broken-cache', late])

  expect(await adviceOf(engine, {}, { newest: 1 })).toMatchObject({
    among: 1,
    items: [{ runs: [late] }, { runs: [late] }],
  })
  expect(await adviceOf(engine, {}, { newest: 2 })).toMatchObject({ among: null, items })

  await deleteRuns(engine, { ids: [early, late] })
  expect(await kinds({})).toEqual([])
})

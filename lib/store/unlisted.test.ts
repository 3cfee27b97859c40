import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { testEngine } from '../server/runs.test-support'
import { sampleRun } from '../server/sample-run.test-support'
import { openDatabase } from './database'
import { MIGRATIONS } from './migrations'

afterEach(() => vi.restoreAllMocks())

/** Every step now takes a transaction of its own. */
function slowDown() {
  let now = performance.now()
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000))
}

async function rowsIn(folder) {
  const database = await openDatabase(join(folder, 'turnscope.db'), MIGRATIONS)
  return ['events', 'unlisted'].map((table) => database.all(`SELECT run FROM ${table}`).length)
}

test('a run that is written in slices is seen old or new, never in part, and leaves nothing of the old', async () => {
  const { engine, put, ids, folder } = await testEngine()
  const [old, next] = [await sampleRun({ answer: 'Apples.' }), await sampleRun({ answer: 'Pears.', calls: [{}, {}] })]
  await put('a', old)
  slowDown()
  const seen = new Set()
  const timer = setInterval(() => void engine.store.events('a').then(({ length }) => seen.add(length)), 1)
  expect(await put('a', next, '2')).toBe('replaced')
  clearInterval(timer)
  expect([...seen]).toEqual([old.events.length, next.events.length])
  expect([await ids({ q: 'apples' }), await ids({ q: 'pears' })]).toEqual([[], ['a']])
  expect(await rowsIn(folder)).toEqual([1, 0])
})

test('what an import that was cut short wrote is removed by a later one', async () => {
  const { put, ids, folder } = await testEngine()
  // Long enough for two blocks of events.
  const run = await sampleRun({ answer: 'word '.repeat(60_000) })
  const stringify = JSON.stringify
  slowDown()
  vi.spyOn(JSON, 'stringify').mockImplementation((value) => {
    if (value === run.events.at(-1)) throw new Error('Cut short.')
    return stringify(value)
  })
  await expect(put('a', run)).rejects.toThrow('Cut short.')
  vi.restoreAllMocks()
  expect([await ids(), await rowsIn(folder)]).toEqual([[], [1, 1]])
  vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 4e6)
  await put('a', run)
  expect(await rowsIn(folder)).toEqual([2, 0])
})

import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { testEngine } from '../../../../engine/runs/runs.test-support'
import { sampleRun } from '../../../../engine/runs/sample-run.test-support'
import { openDatabase } from '../../../sqlite/database'
import { MIGRATIONS } from '../../../sqlite/migrations'
import { reserve, writeStaged } from './staging'

afterEach(() => vi.restoreAllMocks())

/** Every step now takes a transaction of its own. */
function slowDown() {
  let now = performance.now()
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000))
}

async function rowsIn(folder) {
  const database = await openDatabase(join(folder, 'turnscope.db'), MIGRATIONS)
  return Promise.all(
    ['events', 'unlisted'].map(async (table) => (await database.all(`SELECT run FROM ${table}`)).length),
  )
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

/** Long enough for two blocks of events. */
const longRun = () => sampleRun({ answer: 'word '.repeat(60_000) })

test('an import that fails part-way leaves nothing', async () => {
  const { put, ids, folder } = await testEngine()
  const run = await longRun()
  const stringify = JSON.stringify
  slowDown()
  vi.spyOn(JSON, 'stringify').mockImplementation((value) => {
    if (value === run.events.at(-1)) throw new Error('Cut short.')
    return stringify(value)
  })
  await expect(put('a', run)).rejects.toThrow('Cut short.')
  vi.restoreAllMocks()
  expect([await ids(), await rowsIn(folder)]).toEqual([[], [0, 0]])
})

test('what a killed import wrote is removed within a minute, by whoever lists the runs', async () => {
  const { ids, folder } = await testEngine()
  const database = await openDatabase(join(folder, 'turnscope.db'), MIGRATIONS)
  const staged = [{ run: 99, size: 0, events: (await longRun()).events, textsFrom: () => [] }]
  await database.write((tx) => reserve(tx, [99]))
  await writeStaged(database, staged)
  await database.close()
  expect([await ids(), await rowsIn(folder)]).toEqual([[], [2, 1]])
  vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000)
  expect([await ids(), await rowsIn(folder)]).toEqual([[], [0, 0]])
})

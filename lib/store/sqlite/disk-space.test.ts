import { randomBytes } from 'node:crypto'
import { copyFileSync, existsSync, statfsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { deleteRuns } from '../../engine/runs/runs'
import { temporaryFolder, testEngine } from '../../engine/runs/runs.test-support'
import { sampleRun } from '../../engine/runs/sample-run.test-support'
import { filesAsText } from './stored-text.test-support'

vi.mock('node:fs', async (original) => {
  const fs = await original<any>()
  return { ...fs, statfsSync: vi.fn(fs.statfsSync) }
})
afterEach(() => void vi.mocked(statfsSync).mockReset())

const fillDisk = () => vi.mocked(statfsSync).mockReturnValue({ bsize: 4096, blocks: 1e6, bavail: 100, bfree: 100 })
const noisyRun = () => sampleRun({ answer: randomBytes(200_000).toString('hex').replace(/.{8}/g, '$& ') })

test.each([
  ['a new database', () => {}],
  ['one of version 1', (file) => copyFileSync('e2e/formats/v1/turnscope.db', file)],
])('deleting runs from %s gives their room back to the disk', async (_, prepare) => {
  const file = join(temporaryFolder(), 'turnscope.db')
  prepare(file)
  const { engine, put } = await testEngine(join(file, '..'))
  const size = () => statSync(file).size + statSync(`${file}-wal`).size
  const before = size()
  for (const id of ['a', 'b', 'c']) await put(id, await noisyRun())
  expect(size()).toBeGreaterThan(before + 900_000)
  await deleteRuns(engine, { ids: ['a', 'b', 'c'] })
  expect(size()).toBeLessThanOrEqual(before + 20_000)
})

test('on a disk that is nearly full nothing more is stored, but the database opens and runs can be deleted', async () => {
  const { put, close, folder } = await testEngine()
  await put('a', await sampleRun({ answer: 'unmistakable' }))
  await put('b', await noisyRun())
  await close()
  fillDisk()
  const full = await testEngine(folder)
  await expect(full.put('c', await sampleRun())).rejects.toThrow(/disk is full.*Free some space/)
  expect([await deleteRuns(full.engine, { ids: ['a'] }), await full.ids()]).toEqual([1, ['b']])
  expect(existsSync(join(folder, 'turnscope.db-reserve'))).toBe(true)

  expect(filesAsText(folder)).toContain('unmistakable')
  vi.mocked(statfsSync).mockReset()
  await full.ids()
  expect(filesAsText(folder)).not.toContain('unmistakable')
})

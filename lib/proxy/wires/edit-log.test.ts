import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, afterEach, expect, test, vi } from 'vitest'
import { connect } from '../../store/sqlite/connect'
import { openStorage } from '../../store/storage'
import { KEPT_DAYS, openEditLog } from './edit-log'

const folder = mkdtempSync(join(tmpdir(), 'turnscope-edits-'))
const storage = await openStorage(folder)
const store = await storage.project()
const open = (scope = 'a') => openEditLog({ scope, store: store.edits })
afterEach(() => vi.useRealTimers())
afterAll(async () => {
  await storage.close()
  rmSync(folder, { recursive: true })
})

test('an edit outlives its process, within its scope, and the files show neither it nor its key', async () => {
  await open().write('the-key', { text: 'the-text' })
  expect([...(await open().read(['the-key', 'other']))]).toEqual([['the-key', { text: 'the-text' }]])
  expect((await open('b').read(['the-key'])).size).toBe(0)
  for (const file of readdirSync(folder))
    expect(readFileSync(join(folder, file), 'latin1')).not.toMatch(/the-(key|text)/)
})

test('an edit is kept for as long as it is used', async () => {
  const keptAfter = async (days, keys) => {
    vi.setSystemTime(Date.now() + days * 86_400_000)
    const log = open()
    const found = await log.read(keys)
    await log.write('another', 1)
    return [...found.keys()]
  }
  await Promise.all([open().write('used', 1), open().write('unused', 1)])
  expect(await keptAfter(KEPT_DAYS - 1, ['used'])).toEqual(['used'])
  expect(await keptAfter(KEPT_DAYS - 1, ['used', 'unused'])).toEqual(['used'])
  // With the clock put back, a row that had only been passed over would be found.
  vi.useRealTimers()
  expect(await keptAfter(0, ['unused'])).toEqual([])
})

test('a locked database delays the write and nothing else', async () => {
  const other = connect(join(folder, 'turnscope.db'))
  other.exec('BEGIN IMMEDIATE')
  const log = open()
  const written = Promise.all([log.write('late', 'first'), log.write('late', 'second')])
  expect([...(await log.read(['late', 'other'])).values()]).toEqual(['second'])
  other.exec('COMMIT')
  other.close()
  await written
  expect([...(await open().read(['late'])).values()]).toEqual(['second'])
})

test('a store that fails is reported, and the edit holds in memory', async () => {
  const fail = () => Promise.reject(new Error('The disk is full.'))
  const onProblem = vi.fn()
  const log = openEditLog({ scope: 'a', store: { read: fail, write: fail }, onProblem })
  await log.write('key', 'text')
  expect([...(await log.read(['key', 'other'])).values()]).toEqual(['text'])
  expect(onProblem).toHaveBeenCalledWith(expect.stringContaining('The disk is full.'))
})

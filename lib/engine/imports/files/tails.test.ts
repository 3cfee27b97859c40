import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { CODEX_FILES, fixture } from '../../../import/sessions/sessions.test-support'
import { listRuns } from '../../runs/list-runs'
import { temporaryFolder, testEngine } from '../../runs/runs.test-support'
import { importTrace } from '../import-trace'
import { sessionLines } from './files.test-support'
import { filesAt } from './find-files'
import { importBundle } from './import-bundle'
import { withRecentRuns } from './recent-runs'
import { loadStamps } from './stamps'
import { newTails } from './tails'

/** A file that is imported after each write, as a follower would. */
async function growingFile() {
  const { engine, ids } = await testEngine()
  const put = vi.spyOn(engine.store, 'put')
  const context = { ...engine, store: withRecentRuns(engine.store) }
  const [path, tails] = [join(temporaryFolder(), 'one.jsonl'), newTails(engine.store)]
  const opened = vi.spyOn(tails, 'open')
  const stamps = await loadStamps(engine.store)
  async function write(bytes, how = appendFileSync) {
    how(path, bytes)
    const [[, outcome]] = await importBundle(context, filesAt(path, true), { stamps, tails })
    const tail = await opened.mock.results.at(-1).value
    return { outcome, bytesRead: tail?.bytes.length, kept: put.mock.lastCall?.[1].kept }
  }
  return { engine, ids, write }
}

async function everything({ store, ...engine }) {
  const { runs } = await listRuns({ store, ...engine })
  return Promise.all(runs.map(async (listing) => ({ listing, events: await store.events(listing.id) })))
}

async function importedWhole(bytes) {
  const { engine } = await testEngine()
  await importTrace(engine, bytes)
  return everything(engine)
}

const lines = sessionLines(160)
const FILES = {
  'a long session': lines.join(''),
  'a session with a byte-order mark and CRLF': `\uFEFF${sessionLines(12).join('').replaceAll('\n', '\r\n')}`,
  'a session with a broken line': sessionLines(12).toSpliced(9, 0, '{"type":\n').join(''),
  'a session with a sub-agent': fixture('claude-progress-subagent'),
  'a rollout': Object.values(CODEX_FILES)[0],
}

test.each(Object.keys(FILES))('%s that grows by any pieces is stored as it would be whole', async (name) => {
  const bytes = Buffer.from(FILES[name])
  const whole = await importedWhole(bytes)
  const cuts = fc.uniqueArray(fc.noBias(fc.integer({ min: 1, max: bytes.length - 1 })), { minLength: 3, maxLength: 6 })
  const property = fc.asyncProperty(cuts, async (places) => {
    const { engine, write } = await growingFile()
    const ends = [...places.toSorted((a, b) => a - b), bytes.length]
    for (const [index, end] of ends.entries()) await write(bytes.subarray(ends[index - 1] ?? 0, end))
    expect(await everything(engine)).toEqual(whole)
  })
  await fc.assert(property, { seed: 19, numRuns: 4 })
})

test('only a file’s new lines are read, only the run’s end is written, and old and new words are found', async () => {
  const { ids, write } = await growingFile()
  await write(lines.slice(0, -9).join(''))
  for (const line of lines.slice(-9)) {
    const { bytesRead, kept } = await write(line)
    expect([bytesRead, kept > 700]).toEqual([Buffer.byteLength(line), true])
  }
  for (const n of [0, 155, 156, 157, 158, 159]) expect(await ids({ q: `word${n}x` })).toHaveLength(1)
})

test('a last line counts once it is whole, even with no line break', async () => {
  const { engine, write } = await growingFile()
  const [last] = lines.slice(3)
  await write(lines.slice(0, 3).join('') + last.slice(0, 20))
  expect((await write(last.slice(20, -1))).outcome.notes).toEqual([])
  expect((await listRuns(engine)).runs).toMatchObject([{ modelCalls: 2 }])
})

test('a file that was rewritten, or whose run was deleted, is read from its start', async () => {
  const { engine, ids, write } = await growingFile()
  await write(lines.slice(0, 5).join(''))
  const other = sessionLines(3, 'two').join('')
  expect((await write(other, writeFileSync)).bytesRead).toBe(Buffer.byteLength(other))
  await engine.store.deleteRuns(await ids())
  expect((await write('\n')).bytesRead).toBe(Buffer.byteLength(other) + 1)
})

test('a resumed session that grows never counts the calls that it repeats', async () => {
  const { engine, write } = await growingFile()
  const earlier = lines.slice(0, 100)
  await importTrace(engine, Buffer.from(earlier.join('')))
  const resumed = [...earlier, ...sessionLines(160, 'two').slice(100)]
  await write(resumed.slice(0, -2).join(''))
  expect((await write(resumed.slice(-2).join(''))).kept).toBeGreaterThan(700)

  const { engine: other } = await testEngine()
  for (const file of [earlier, resumed]) await importTrace(other, Buffer.from(file.join('')))
  expect(await everything(engine)).toEqual(await everything(other))
})

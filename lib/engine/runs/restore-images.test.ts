import { randomBytes } from 'node:crypto'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runFileOf } from '../../export/run-file'
import { bytesOf, jsonLines } from '../../import/traces.test-support'
import { clipEvent } from '../../trace/clip'
import { importTrace } from '../imports/import-trace'
import { wholeEvent } from './inspect-run'
import { restoreImages, wholeRunFile } from './restore-images'
import { deleteRun, loadRun, loadRunWithImages } from './runs'
import { testEngine } from './runs.test-support'

// Some are longer than the piece of a file that is parsed at once.
const shots = Array.from({ length: 24 }, (_, n) => randomBytes(n % 2 ? 3e5 : 15e5).toString('base64'))
const imagesOf = ({ events }) => events.flatMap(({ result = [] }) => result.map(({ base64 }) => base64))

const messages = (name) => [
  { role: 'user', content: name },
  ...shots.flatMap((data, n) => {
    const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data } }
    return [
      { role: 'assistant', content: [{ type: 'tool_use', id: `s${n}`, name: 'screenshot', input: {} }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: `s${n}`, content: [image] }] },
    ]
  }),
]

test('screenshots past the first 20 MB are stored apart, come back whole, and go with the last run that holds them', async () => {
  const { engine, folder } = await testEngine()
  const ids = []
  for (const file of [jsonLines(messages('Lines')), { messages: messages('One value') }])
    ids.push((await importTrace(engine, bytesOf(file))).runs[0].id)
  await deleteRun(engine, ids[0])

  const stored = await loadRun(engine, ids[1])
  expect(imagesOf(stored).join('').length).toBeLessThanOrEqual(20.1e6)
  const last = stored.events.findLast(({ type }) => type === 'call-ended')
  expect(clipEvent(last).clipped).toBe(true)
  expect((await wholeEvent(engine, ids[1], last.seq)).result[0].base64 === shots.at(-1)).toBe(true)
  expect(imagesOf(await loadRunWithImages(engine, ids[1])).map((image, n) => image === shots[n])).toEqual(
    shots.map(() => true),
  )

  const pieces = []
  for await (const piece of wholeRunFile(engine.store, ids[1], stored)) pieces.push(piece)
  expect(pieces.join('') === runFileOf(ids[1], await loadRunWithImages(engine, ids[1]))).toBe(true)
  await restoreImages(engine.store, stored.events, 1)
  expect(runFileOf(ids[1], stored).split('\n')[0]).toContain('as well as its earlier images')

  await deleteRun(engine, ids[1])
  expect(statSync(join(folder, 'turnscope.db')).size).toBeLessThan(500_000)
})

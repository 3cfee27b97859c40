import { randomBytes } from 'node:crypto'
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { pricesInUse, setPricesInUse } from '../../../cost/prices/price-list'
import { answers, CLAUDE_FILES, result, rows, says, use } from '../../../import/sessions/sessions.test-support'
import { requestContext } from '../../engine'
import { loadRunWithImages } from '../../runs/runs'
import { temporaryFolder, testEngine } from '../../runs/runs.test-support'
import { bundleFiles } from './bundles'
import { sessionLines, withFiles } from './files.test-support'
import { findFiles } from './find-files'
import { importBundle, importBundles } from './import-bundle'
import { readAhead, WORTH_A_THREAD } from './read-ahead'
import { loadStamps } from './stamps'

const KEY = 'a-key-of-no-known-shape'

const chat = (text, model = 'house-1') =>
  JSON.stringify({
    model,
    messages: [
      { role: 'user', content: text },
      { role: 'assistant', content: 'Noted.' },
    ],
  })

const LONG = chat('word '.repeat(WORTH_A_THREAD / 5))

const bundlesIn = async (folder) => bundleFiles(await findFiles([folder]))

async function readApart(files) {
  const apart = {}
  const folder = withFiles(temporaryFolder(), files)
  for await (const { bundle, read } of readAhead(await bundlesIn(folder), []))
    apart[bundle[0].path.slice(folder.length + 1)] = read !== undefined
  return apart
}

test('threads read the traces of a large folder, and leave the rest', async () => {
  const files = { 'a.json': LONG, 'b.json': '{"name":"shop"}', 'c.json': chat('Hi'), 'd.json.gz': gzipSync(chat('Ho')) }
  expect(await readApart(files)).toEqual({ 'a.json': true, 'b.json': false, 'c.json': true, 'd.json.gz': false })
  expect(await readApart({ 'a.json': chat('Hi'), 'b.json': chat('Ho') })).toEqual({ 'a.json': false, 'b.json': false })
})

test('what threads read is stored as if each file were read here, with the same keys, prices and images', async () => {
  const before = pricesInUse()
  onTestFinished(() => setPricesInUse(before))
  const screenshots = Array.from({ length: 8 }, (_, n) => {
    const source = { type: 'base64', media_type: 'image/png', data: randomBytes(2e6).toString('base64') }
    return [answers(`m${n}`, [use(`toolu_${n}`, 'Look', {})]), result(`toolu_${n}`, [{ type: 'image', source }])]
  })
  const folder = withFiles(temporaryFolder(), {
    ...CLAUDE_FILES,
    'cut.jsonl': sessionLines(3, 'cut').join('').slice(0, -20),
    'key.json': chat(`Use ${KEY}.`),
    'package.json': '{"name":"shop"}',
    'screens.jsonl': rows([says('Look'), ...screenshots.flat()], { sessionId: 'screens' })
      .map((row) => JSON.stringify(row))
      .join('\n'),
  })
  cpSync(join(import.meta.dirname, '../trace-cases'), folder, { recursive: true })
  const bundles = await bundlesIn(folder)

  async function storedBy(importAll) {
    const { engine, ids } = await testEngine()
    setPricesInUse({ ...before, own: [{ model: 'compatible:house-1', price: { input: 1e6, output: 0 } }] })
    const context = requestContext(engine, undefined, () => [KEY])
    const outcomes = await importAll(context, { stamps: await loadStamps(engine.store) })
    const runs = []
    for (const id of (await ids()).toSorted()) runs.push((await loadRunWithImages(engine, id)).events)
    return { outcomes, runs }
  }
  const apart = await storedBy((context, options) => importBundles(context, bundles, options))
  const here = await storedBy(async (context, options) => {
    const outcomes = []
    for (const bundle of bundles) outcomes.push(...(await importBundle(context, bundle, options)))
    return outcomes
  })

  expect(apart.outcomes).toEqual(here.outcomes)
  expect(apart.runs).toEqual(here.runs)
  const keyed = apart.runs.find((events) => JSON.stringify(events).includes('Use [removed: configured key].'))
  expect(keyed.find(({ type }) => type === 'model-replied').costUsd).toBeGreaterThan(1)
})

test('a stopped import stores no more files', async () => {
  const { engine, ids } = await testEngine()
  const bundles = await bundlesIn(withFiles(temporaryFolder(), { 'a.json': chat('Hi'), 'b.json': LONG }))
  const stop = new AbortController()
  const options = { stamps: await loadStamps(engine.store), signal: stop.signal, onOutcome: () => stop.abort() }
  await expect(importBundles(engine, bundles, options)).rejects.toThrow('aborted')
  expect(await ids()).toHaveLength(1)
})

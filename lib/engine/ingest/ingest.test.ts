import { expect, onTestFinished, test, vi } from 'vitest'
import { runIdOfTrace } from '../../import/assembler/trace'
import { genAiModel, genAiSpans, genAiTool, otlpOf, span } from '../../import/samples.test-support'
import { read } from '../../import/traces.test-support'
import { blocksIn, storedText } from '../../store/sqlite/stored-text.test-support'
import { SAMPLE_KEY } from '../../redaction/secrets'
import { MAX_CONVERSATION_MEGABYTES } from '../conversations/gather'
import { cacheOf } from '../conversations/load'
import { KEPT_DAYS, resumeIngest } from './ingest'
import { ACCESS, INGEST, testReceiver } from '../../http/otlp-http.test-support'
import { overviewOf } from '../runs/overview'
import { deleteRun } from '../runs/runs'

const [root, first, tool, second] = genAiSpans
const SOON = { timeout: 30_000 }
const problemOf = async (response) => (await response.json()).partialSuccess
const ran = (id, result, at = 5) => span(id, 'root', at, at + 1, { ...genAiTool, 'gen_ai.tool.call.result': result })

test('spans that come late, twice, out of order and across a restart give the run that their file does', async () => {
  const before = await testReceiver()
  await before.post(otlpOf([second, second]))
  expect((await before.runs())[0].summary.modelCalls).toBe(1)
  await before.close()
  const { post, runs, engine } = await testReceiver(before.folder)
  await Promise.all([tool, first, second, root, tool].map((one) => post(otlpOf([one]))))
  const { id, revision } = await read(otlpOf(genAiSpans))
  expect([(await runs()).length, await engine.store.head(id)]).toMatchObject([1, { digest: revision }])

  const version = await engine.store.version()
  await post(otlpOf([...genAiSpans, span('m2', 'root', 3, 3.5, { 'gen_ai.operation.name': 'chat' })]))
  expect(await engine.store.version()).toBe(version)
})

test('no secret reaches the disk, however deep in JSON text it lies', async () => {
  const { post, runs, folder } = await testReceiver()
  const password = 'Zx81kQ0pLm7Vt4Ws9Ab2'
  const texts = [SAMPLE_KEY, `key:\n${SAMPLE_KEY}`, ACCESS, INGEST, JSON.stringify({ api_key: password })]
  const said = texts.map((content) => ({ role: 'user', parts: [{ type: 'text', content }] }))
  await post(
    otlpOf([
      span('m', '', 1, 2, { ...genAiModel(1), 'gen_ai.input.messages': said }),
      ...texts.map((text, index) => ran(`t${index}`, text)),
      span(`GET /?key=${SAMPLE_KEY}`, '', 0, 1, {}, { status: { code: 2, message: SAMPLE_KEY } }),
    ]),
  )
  const [{ items, itemCount }] = (await runs())[0].run.decisions
  expect(items.slice(0, itemCount).map(({ content }) => content[0].text)).toEqual(
    texts.map(() => expect.stringMatching(/^.{0,12}\[removed: [\w ]+\].{0,2}$/s)),
  )
  expect([SAMPLE_KEY, ACCESS, INGEST, password].filter((secret) => storedText(folder).includes(secret))).toEqual([])
})

test('a result that is not recorded has no size, and so does not lower its tool’s mean', async () => {
  const { post, engine } = await testReceiver()
  await post(otlpOf([ran('whole', 'word'), ran('bare', '', 7)]))
  expect((await overviewOf(engine, {})).tools).toMatchObject([{ calls: 2, sized: 1, size: 1 }])
})

test('deleting a run deletes its spans', async () => {
  const { post, runs, engine, folder } = await testReceiver()
  await post(otlpOf([first, ran('t', 'unmistakable')]))
  const traces = ['unmistakable', ...blocksIn(folder).map((block) => block.toString('latin1', 20, 60))]
  const left = () => traces.filter((text) => storedText(folder).includes(text))
  expect(left()).toHaveLength(3)
  await deleteRun(engine, (await runs())[0].id)
  expect(left()).toEqual([])
  await post(otlpOf([first]))
  expect((await runs())[0].summary.toolCalls).toMatchObject([{ observation: null }])
})

test('a long trace is not read again for each batch, and catches up by itself or after a restart', async () => {
  const before = await testReceiver()
  const reads = vi.spyOn(before.engine.store.conversations, 'markBuilt')
  const callsOf = async ({ runs }) => (await runs())[0].summary.toolCalls.length
  const result = 'word '.repeat(2000)
  for (let index = 0; index < 200; index++) await before.post(otlpOf([ran(`t${index}`, result, index)]))
  expect(reads.mock.calls.length).toBeLessThan(130)
  await expect.poll(() => callsOf(before), SOON).toBe(200)

  await before.post(otlpOf([ran('last', result, 200)]))
  await before.close()
  const after = await testReceiver(before.folder)
  await resumeIngest(after.engine)
  await expect.poll(() => callsOf(after), SOON).toBe(201)
}, 90_000)

test('a run takes a late span however long it was idle, and spans that never made a run are dropped', async () => {
  const { post, runs, engine } = await testReceiver()
  const stray = { ...root, traceId: 'ab'.repeat(16) }
  await post(otlpOf([root, first, second, stray]))
  const isHeld = async () => (await engine.store.conversations.heads([runIdOfTrace(stray.traceId)])).length > 0
  expect(await isHeld()).toBe(true)
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + (KEPT_DAYS + 1) * 86_400_000)
  onTestFinished(() => clock.mockRestore())
  expect(await problemOf(await post(otlpOf([tool])))).toBeUndefined()
  expect((await runs())[0].run.events).toEqual((await read(otlpOf(genAiSpans))).run.events)
  expect(await isHeld()).toBe(false)
})

test('a run that only grows is appended to, so its viewers keep what they have read', async () => {
  const { post, runs, engine } = await testReceiver()
  await post(otlpOf([first]))
  const [{ id }] = await runs()
  const { revision } = await engine.store.head(id)
  for (const next of [tool, second]) await post(otlpOf([next]))
  expect((await engine.store.head(id)).revision).toBe(revision)
  expect((await runs())[0].run.events).toEqual((await read(otlpOf([first, tool, second]))).run.events)
  expect((await overviewOf(engine, { q: 'weather' })).tools).toMatchObject([{ calls: 1 }])
})

test('a trace past the limit takes no more, and a trace that cannot be read does not hold up another', async () => {
  const { post, runs, engine } = await testReceiver()
  const loop = [span('a', 'b', 0, 1, genAiTool), span('b', 'a', 0, 1, {})].map((each) => ({
    ...each,
    traceId: 'ab'.repeat(16),
  }))
  expect(await problemOf(await post(otlpOf([...loop, first])))).toEqual({
    rejectedSpans: '2',
    errorMessage: expect.stringContaining('loop'),
  })
  expect(await runs()).toHaveLength(1)

  cacheOf(engine.store).get((await runs())[0].id).size = MAX_CONVERSATION_MEGABYTES * 1e6 + 1
  expect(await problemOf(await post(otlpOf([tool, second])))).toEqual({
    rejectedSpans: '2',
    errorMessage: expect.stringContaining('256 MB'),
  })
  await expect
    .poll(async () => (await runs())[0].run.imported.notes, SOON)
    .toEqual([expect.stringContaining('2 spans')])
})

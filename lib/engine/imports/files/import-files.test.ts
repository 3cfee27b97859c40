import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { CLAUDE_FILES } from '../../../import/sessions/sessions.test-support'
import { loadRun } from '../../runs/runs'
import { listRuns } from '../../runs/list-runs'
import { temporaryFolder, testEngine } from '../../runs/runs.test-support'
import { withFiles, sessionLines } from './files.test-support'
import { findFiles } from './find-files'
import { importFiles } from './import-files'

async function importing(files) {
  const { engine, ids } = await testEngine()
  const folder = withFiles(temporaryFolder(), files)
  async function again(options = {}) {
    const read = []
    const onOutcome = (name) => read.push(name.slice(folder.length + 1))
    const results = await importFiles(engine, await findFiles([folder]), { ...options, onOutcome })
    return { read, results, outcomes: results.flatMap((each) => each.runs?.map(({ outcome }) => outcome) ?? []) }
  }
  return { engine, ids, folder, again, first: await again() }
}

const callsIn = async (engine) => (await listRuns(engine)).runs.map(({ modelCalls }) => modelCalls)

test('unchanged files are not read, and are reported as before', async () => {
  const { again, first } = await importing({ ...CLAUDE_FILES, 'notes.txt': 'Hello', 'deep.json': '['.repeat(5000) })
  const { read, results, outcomes } = await again()
  expect(read).toEqual([])
  expect(outcomes).toEqual(Object.keys(CLAUDE_FILES).map(() => 'unchanged'))
  expect(results.map(({ runs: _, ...rest }) => rest)).toEqual(first.results.map(({ runs: _, ...rest }) => rest))
})

test('of a session, only the file that has changed is read', async () => {
  const name = 'one/subagents/agent-b1.jsonl'
  const [start, ...rest] = CLAUDE_FILES[name].split(/(?<=\n)/)
  const { engine, folder, again } = await importing({ ...CLAUDE_FILES, [name]: start })
  appendFileSync(join(folder, name), rest.join(''))
  expect((await again()).read).toEqual([name])
  expect(await callsIn(engine)).toEqual([8])
})

test('a sub-agent’s description that came first is read again with its log', async () => {
  const { 'one/subagents/agent-c1.jsonl': log, ...others } = CLAUDE_FILES
  const { folder, again } = await importing(others)
  writeFileSync(join(folder, 'one/subagents/agent-c1.jsonl'), log)
  expect((await again()).read).toEqual(['one/subagents/agent-c1.jsonl and 1 side file'])
})

test('a change that keeps the size is read', async () => {
  const { folder, again } = await importing({ 'one.jsonl': sessionLines(1).join('') })
  const path = join(folder, 'one.jsonl')
  const text = readFileSync(path, 'utf8')
  rmSync(path)
  writeFileSync(path, text.replaceAll('"one"', '"two"'))
  expect((await again()).outcomes).toEqual(['added'])
})

test('importing again brings back a deleted run, and gives unchanged runs their labels', async () => {
  const { engine, ids, again } = await importing(CLAUDE_FILES)
  await engine.store.deleteRuns(await ids())
  await again()
  expect(await callsIn(engine)).toEqual([8])
  expect((await again({ labels: { team: 'shop' } })).read).toEqual([])
  expect((await loadRun(engine, (await ids())[0])).annotations).toEqual({ labels: { team: 'shop' } })
})

test('files are stored and reported in their order', async () => {
  const chat = (...more) =>
    JSON.stringify({
      messages: ['Hello', 'Hi', ...more].map((content, n) => ({ role: n % 2 ? 'assistant' : 'user', content })),
    })
  const long = Array.from({ length: 2000 }, (_, n) => `Message ${n}`)
  const files = {
    'a.json': chat(...long),
    'b.json': chat(...long.slice(0, 20)),
    'c.txt': 'Hello',
    'd.json': chat('x', 'y'),
  }
  const { engine, first } = await importing(files)
  expect(first.read).toEqual(Object.keys(files))
  expect(first.outcomes).toEqual(['added', 'unchanged', 'added'])
  expect((await callsIn(engine)).toSorted((a, b) => a - b)).toEqual([2, 1001])
})

test('when the store fails on a file, none after it is stored', async () => {
  const { engine, ids } = await testEngine()
  const named = (name) => sessionLines(1).join('').replaceAll('"one"', `"${name}"`)
  const folder = withFiles(temporaryFolder(), { 'a.jsonl': named('a'), 'b.jsonl': named('b'), 'c.jsonl': named('c') })
  vi.spyOn(engine.store, 'put').mockRejectedValueOnce(new Error('The disk is full.'))
  await expect(importFiles(engine, await findFiles([folder]))).rejects.toThrow('The disk is full.')
  expect(await ids()).toEqual([])
})

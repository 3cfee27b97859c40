import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import {
  answers,
  CLAUDE_FILES,
  CLAUDE_TREE,
  CODEX_FILES,
  CODEX_TREE,
  MAIN,
  rows,
  says,
  treeOf,
} from '../../import/sessions/sessions.test-support'
import { bytesOf, checked, jsonLines, read } from '../../import/traces.test-support'
import { importTrace } from './import-trace'
import { putRun } from '../runs/put-run'
import { loadRun } from '../runs/runs'
import { listRuns } from '../runs/list-runs'
import { testEngine } from '../runs/runs.test-support'

async function importer(folder?) {
  const made = await testEngine(folder)
  const { engine } = made
  return {
    ...made,
    add: (text, name?) => importTrace(engine, bytesOf(text), { name }),
    async only() {
      const ids = await made.ids({})
      expect(ids).toHaveLength(1)
      return checked({ id: ids[0], events: (await loadRun(engine, ids[0])).events })
    },
  }
}

const SESSIONS: [string, Record<string, string>, string[]][] = [
  ['Claude Code', CLAUDE_FILES, CLAUDE_TREE],
  ['Codex', CODEX_FILES, CODEX_TREE],
]
const SIDES = Object.entries(CLAUDE_FILES).slice(1)

test.each(SESSIONS)('%s files give one run in any order, across restarts', async (_, files, tree) => {
  const entries = Object.entries(files)
  const together = await read(Object.values(files).join('\n'))
  for (const order of fc.sample(fc.shuffledSubarray(entries, { minLength: entries.length }), { numRuns: 8, seed: 1 })) {
    let store = await importer()
    for (const [index, [name, text]] of order.entries()) {
      await store.add(text, name)
      if (index !== 1) continue
      await store.close()
      store = await importer(store.folder)
    }
    const { id, run } = await store.only()
    expect([id, treeOf(run), run.imported.notes]).toEqual([together.id, tree, []])
    expect(run.events.slice(1)).toEqual(together.run.events.slice(1))
    for (const [name, text] of order) expect((await store.add(text, name)).runs).toEqual([{ id, outcome: 'unchanged' }])
  }
})

test.each(SESSIONS)('%s files that arrive at once are all kept', async (_, files, tree) => {
  const { add, only } = await importer()
  await Promise.all(Object.entries(files).map(([name, text]) => add(text, name)))
  expect(treeOf((await only()).run)).toEqual(tree)
})

test('a session that has grown keeps its sub-agents, and an old copy of any file undoes nothing', async () => {
  const { add, only } = await importer()
  const early = jsonLines(MAIN.slice(0, 2))
  await add([early, ...SIDES.map(([, text]) => text)].join('\n'))
  await add(CLAUDE_FILES['one.jsonl'])
  expect(treeOf((await only()).run)).toEqual(CLAUDE_TREE)
  for (const old of [early, CLAUDE_FILES['one/subagents/agent-b1.jsonl'].split('\n').slice(0, 2).join('\n')])
    expect(await add(old)).toMatchObject({
      runs: [{ outcome: 'unchanged' }],
      notes: [expect.stringContaining('longer form')],
    })
  expect(treeOf((await only()).run)).toEqual(CLAUDE_TREE)
})

test('a description that comes alone moves its sub-agent under the call that it names', async () => {
  const { add, only } = await importer()
  const meta = JSON.stringify({ agentType: 'Explore', toolUseId: 'toolu_b' }, null, 2)
  expect(await add(meta, 'agent-a1.meta.json')).toMatchObject({ runs: [], notes: [expect.any(String)] })
  await add(jsonLines(MAIN.slice(0, 2)) + CLAUDE_FILES['one/subagents/agent-a1.jsonl'])
  await add(meta, 'agent-a1.meta.json')
  await add(jsonLines(MAIN.slice(0, 2)))
  expect(treeOf((await only()).run)).toEqual(['1000', '/toolu_b 10'])
  await expect(add('[1]', 'agent-a1.meta.json')).rejects.toThrow(/not Claude Code’s description/)
})

test('a session takes in 50 waiting sub-agents with one write', async () => {
  const { engine, add, only } = await importer()
  for (let n = 0; n < 50; n++)
    await add(jsonLines(rows([says('Look'), answers(`s${n}`, 'Seen.')], { agentId: `s${n}-` })))
  const put = vi.spyOn(engine.store, 'put')
  await add(jsonLines(MAIN))
  expect([put.mock.calls.length, (await only()).summary.modelCalls]).toEqual([1, 53])
})

test.each(SESSIONS)('%s files that were stored as runs of their own are absorbed', async (_, files, tree) => {
  const { engine, add, only } = await importer()
  for (const text of Object.values(files).filter((each) => !each.includes('agentType'))) {
    const { id, run } = await read(text)
    // Such runs name no files, and Codex's have no response ids.
    delete run.imported.files
    for (const { ended } of run.source === 'codex' ? run.decisions : []) ended.raw.id = null
    await putRun(engine, { id, revision: 'earlier', events: run.events })
  }
  for (const [name, text] of Object.entries(files)) await add(text, name)
  expect(treeOf((await only()).run)).toEqual(tree)
})

test('a fork’s repeated calls stay counted once when its sub-agent joins', async () => {
  const { engine, add } = await importer()
  const forked = MAIN.map((row) => ({ ...row, sessionId: 'two', requestSessionId: 'one' }))
  await add(jsonLines(MAIN))
  await add(jsonLines(forked))
  const { runs } = await add(
    jsonLines(rows([says('Look'), answers('x', 'Seen.', 7)], { agentId: 'x', sessionId: 'two' })),
  )
  expect((await listRuns(engine)).runs.map(({ tokens }) => tokens).toSorted((a, b) => a - b)).toEqual([27, 7060])
  expect((await loadRun(engine, runs[0].id)).imported.notes).toEqual([expect.stringContaining('3 model calls')])
})

test('a side file that another process adds meanwhile is not lost', async () => {
  const one = await importer()
  const other = await importer(one.folder)
  await one.add(CLAUDE_FILES['one.jsonl'])
  const { put } = one.engine.store
  vi.spyOn(one.engine.store, 'put').mockImplementationOnce(async (...given) => {
    await other.add(CLAUDE_FILES['one/subagents/agent-a1.jsonl'])
    return put(...given)
  })
  await one.add(CLAUDE_FILES['one/subagents/agent-b1.jsonl'])
  expect((await listRuns(one.engine)).runs).toMatchObject([{ modelCalls: 6 }])
})

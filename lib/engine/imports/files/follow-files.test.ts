import { appendFileSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { CODEX_FILES } from '../../../import/sessions/sessions.test-support'
import { listRuns } from '../../runs/list-runs'
import { temporaryFolder, testEngine } from '../../runs/runs.test-support'
import { withFiles, sessionLines } from './files.test-support'
import { findFiles } from './find-files'
import { followAgents } from './follow-agents'
import { followFiles } from './follow-files'

const PATIENT = { timeout: 20_000 }

function started(follow) {
  const stopping = new AbortController()
  const done = follow(stopping.signal)
  const stop = () => (stopping.abort(), done)
  onTestFinished(stop)
  return stop
}

const expectCalls = (engine, calls) =>
  expect
    .poll(async () => (await listRuns(engine)).runs.map(({ modelCalls }) => modelCalls).toSorted(), PATIENT)
    .toEqual(calls)

test('follows sessions that grow, come, or wake after days, and reads the newest first', async () => {
  const { engine } = await testEngine()
  const [one, old] = [sessionLines(3), sessionLines(5, 'old').map((line) => line.replaceAll('msg_01', 'msg_02'))]
  const folder = withFiles(temporaryFolder(), {
    'a.jsonl': one.slice(0, 3).join(''),
    'z.jsonl': old.slice(0, 3).join(''),
  })
  utimesSync(join(folder, 'z.jsonl'), 0, 0)
  const read = []
  started((signal) => followFiles(engine, () => findFiles([folder]), { signal, onOutcome: (name) => read.push(name) }))
  await expectCalls(engine, [1, 1])
  expect(read[0]).toBe(join(folder, 'a.jsonl'))

  appendFileSync(join(folder, 'a.jsonl'), one.slice(3).join(''))
  appendFileSync(join(folder, 'z.jsonl'), old.slice(3).join(''))
  await expectCalls(engine, [3, 5])
  withFiles(folder, { 'new/b.jsonl': sessionLines(2, 'new').join('').replaceAll('msg_01', 'msg_03') })
  await expectCalls(engine, [2, 3, 5])
})

test('reads only the sessions of the agents that are named, and does not bring back a deleted run', async () => {
  const { engine, ids } = await testEngine()
  const home = withFiles(temporaryFolder(), {
    '.claude/projects/shop/one.jsonl': sessionLines(3).join(''),
    '.claude/projects/shop/memory/chat.json': '[{"role":"user","content":"Hi"},{"role":"assistant","content":"Hello"}]',
    '.codex/sessions/2027/01/01/rollout-1.jsonl': Object.values(CODEX_FILES)[0],
  })
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home)
  for (const name of ['CLAUDE_CONFIG_DIR', 'CODEX_HOME']) vi.stubEnv(name, '')
  async function catchUp(agents) {
    const onStatus = vi.fn()
    const stop = started((signal) => followAgents(engine, agents, signal, onStatus))
    await expect.poll(() => onStatus.mock.lastCall?.[0].waiting, PATIENT).toBe(0)
    await stop()
    return (await listRuns(engine)).runs.map(({ source }) => source)
  }
  expect(await catchUp(['Claude Code'])).toEqual(['claude-code'])
  await engine.store.deleteRuns(await ids())
  expect(await catchUp(['Claude Code', 'Codex'])).toEqual(['codex'])
})

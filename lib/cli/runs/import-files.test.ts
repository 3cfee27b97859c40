import { join, relative, sep } from 'node:path'
import { beforeEach, expect, test, vi } from 'vitest'
import { CLAUDE_FILES, CODEX_FILES } from '../../import/sessions/sessions.test-support'
import { temporaryFolder } from '../../engine/runs/runs.test-support'
import { importPaths } from './import'
import { inspect } from './inspect'
import { bundleFiles } from '../../engine/imports/files/bundles'
import { withFiles } from '../../engine/imports/files/files.test-support'
import { findFiles } from '../../engine/imports/files/find-files'

beforeEach(() => void vi.stubEnv('TURNSCOPE_HOME', temporaryFolder()))

const namesAt = async (folder, name) =>
  (await bundleFiles(await findFiles([join(folder, name)]))).map((bundle) =>
    bundle.map(({ path }) => relative(folder, path).replaceAll(sep, '/')),
  )

test('a session’s files are one bundle, from its folder or from its own file', async () => {
  const folder = withFiles(temporaryFolder(), { ...CLAUDE_FILES, 'two.jsonl': '{"a":1}' })
  expect(await namesAt(folder, '.')).toEqual([Object.keys(CLAUDE_FILES), ['two.jsonl']])
  expect(await namesAt(folder, 'one.jsonl')).toEqual([Object.keys(CLAUDE_FILES)])
  expect((await inspect(join(folder, 'one.jsonl'))).json).toMatchObject({ runs: [{ modelCalls: 8 }] })
})

test('of the sub-agents beside a session, only its own are taken', async () => {
  const own = CLAUDE_FILES['one/subagents/agent-a1.jsonl']
  const folder = withFiles(temporaryFolder(), {
    'one.jsonl': CLAUDE_FILES['one.jsonl'],
    'agent-a1.jsonl': own,
    'agent-z.jsonl': own.replaceAll('"one"', '"two"'),
  })
  expect(await namesAt(folder, 'one.jsonl')).toEqual([['one.jsonl', 'agent-a1.jsonl']])
})

test('a rollout brings its descendants from any day’s folder, and not its parent', async () => {
  const names = ['2026/12/31/rollout-1.jsonl', '2027/01/01/rollout-2.jsonl', '2027/01/01/rollout-3.jsonl']
  const folder = withFiles(
    temporaryFolder(),
    Object.fromEntries(Object.values(CODEX_FILES).map((text, index) => [names[index], text])),
  )
  expect(await namesAt(folder, names[0])).toEqual([names])
  expect(await namesAt(folder, names[1])).toEqual([names.slice(1)])
})

test.each([
  ['a byte-order mark', (text) => `\uFEFF${text}`, 8, 0],
  ['bytes that are not text', (text) => Buffer.concat([Buffer.from(text), Buffer.from([0xff, 0x0a])]), 7, 0],
])('a side file with %s does not keep the others out', async (_, change, modelCalls, status) => {
  const name = 'one/subagents/agent-a1.jsonl'
  const folder = withFiles(temporaryFolder(), { ...CLAUDE_FILES, [name]: change(CLAUDE_FILES[name]) })
  const printed: any = await importPaths([folder])
  expect([printed.status, printed.json.runs.length, printed.json.files.length]).toEqual([status, 1, 6])
  expect((await inspect(printed.json.runs[0].id)).json).toMatchObject({ runs: [{ modelCalls }] })
})

import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test, vi } from 'vitest'
import { ANSWER, chat } from '../../import/samples.test-support'
import { inspect } from './inspect'

const folder = mkdtempSync(join(tmpdir(), 'turnscope-inspect-'))
afterAll(() => rmSync(folder, { recursive: true }))

test('a file is read as a trace, without our keys, and nothing is stored', async () => {
  vi.stubEnv('TURNSCOPE_HOME', folder).stubEnv('OPENAI_API_KEY', '4 degrees')
  writeFileSync(join(folder, 'trace'), JSON.stringify(chat))
  const { json, text } = await inspect(join(folder, 'trace'))
  vi.unstubAllEnvs()
  expect(json).toMatchObject({
    runs: [{ answer: ANSWER, toolCalls: [{ observation: 'Rain, [removed: configured key]' }] }],
  })
  expect(text).toContain('Read as openai-chat. Not recorded: catalog, usage, times.')
  expect(readdirSync(folder)).toEqual(['trace'])
})

test('a run file keeps its mark and labels', async () => {
  const annotations = { labels: { plan: 'pro' }, mark: { verdict: 'bad', note: 'Paid twice.' } }
  const run = JSON.parse(readFileSync('e2e/formats/v1/run.json', 'utf8'))
  writeFileSync(join(folder, 'run.json'), JSON.stringify({ ...run, annotations }))
  expect((await inspect(join(folder, 'run.json'))).json).toMatchObject({ runs: [annotations] })
})

test('a folder or a missing file is named as such', async () => {
  await expect(inspect(folder)).rejects.toThrow(/is a folder/)
  await expect(inspect(join(folder, 'none.json'))).rejects.toThrow(/There is no file/)
})

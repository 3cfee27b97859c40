import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { findFiles } from '../../engine/imports/files/find-files'
import { importFiles } from '../../engine/imports/files/import-files'
import { listRuns } from '../../engine/runs/list-runs'
import { temporaryFolder, testEngine } from '../../engine/runs/runs.test-support'
import { importPaths } from '../runs/import'
import { testServer, TOKEN } from './remote.test-support'

const CASES = join(import.meta.dirname, '../../engine/imports/trace-cases')
const CORPUS = join(process.env.TURNSCOPE_CORPUS ?? '', 'traces')
const byId = (runs) =>
  Object.fromEntries(runs.map((run) => [run.id, { ...run, createdAt: !run.untimed && run.createdAt }]))

function transcript(...texts) {
  const file = join(temporaryFolder(), 'chat.json')
  writeFileSync(
    file,
    JSON.stringify(texts.map((content, index) => ({ role: index % 2 ? 'assistant' : 'user', content }))),
  )
  return file
}

test.for([CASES, CORPUS])(
  'the files of %s give the same report and runs as on this machine',
  async (folder, { skip }) => {
    skip(!existsSync(folder))
    const { engine } = await testEngine()
    const files = await importFiles(engine, await findFiles([folder]))
    const server = await testServer()
    expect((await importPaths([folder])).json.files).toEqual(files)
    const { runs } = await listRuns(engine, { limit: 200 })
    expect(runs.length).toBeGreaterThan(15)
    expect(byId(await server.runs())).toEqual(byId(JSON.parse(JSON.stringify(runs))))
  },
)

test('a log that comes in two imports, from two machines, is one run', async () => {
  const server = await testServer()
  for (const name of readdirSync(join(CASES, 'rotated-log')).toReversed()) {
    vi.stubEnv('TURNSCOPE_HOME', temporaryFolder())
    await importPaths([join(CASES, 'rotated-log', name)])
  }
  const { modelCalls } = JSON.parse(readFileSync(join(CASES, 'expected.json'), 'utf8'))['rotated-log']
  expect(await server.runs()).toMatchObject([{ modelCalls }])
})

test('a file is sent once, takes labels later, and is sent again if its run was deleted', async () => {
  const server = await testServer()
  const file = transcript('What is the capital of Norway?', 'Oslo.')
  const { json, text } = await importPaths([file], { team: 'search' })
  expect(text).toContain(`See it at ${server.origin}/?run=${json.runs[0].id}`)
  expect((await importPaths([file], { version: '2' })).json.runs).toMatchObject([{ outcome: 'unchanged' }])
  expect(server.requests.filter((request) => request.includes('imports'))).toHaveLength(1)
  expect(await server.runs('label=team=search%0Aversion=2')).toHaveLength(1)
  await server.api(`DELETE /api/runs/${json.runs[0].id}`)
  expect((await importPaths([file])).json.runs).toMatchObject([{ outcome: 'added' }])
  expect(server.kept()).not.toMatch(new RegExp(`Oslo|${TOKEN}`))
})

test('a file that is no trace is not sent', async () => {
  const server = await testServer()
  const file = join(temporaryFolder(), 'settings.json')
  writeFileSync(file, '{"password": "hunter2"}')
  await expect(importPaths([file])).rejects.toThrow('not in a known trace format')
  expect(server.requests.join()).not.toContain('imports')
})

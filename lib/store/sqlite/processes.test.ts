import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { buildSync } from 'esbuild'
import { expect, onTestFinished, test } from 'vitest'
import { temporaryFolder } from '../../engine/runs/runs.test-support'
import { openStorage } from '../storage'

async function open(folder) {
  const storage = await openStorage(folder)
  onTestFinished(() => storage.close())
  return storage.project()
}

function writers() {
  const folder = temporaryFolder()
  const script = join(folder, 'writer.mjs')
  symlinkSync(join(import.meta.dirname, '../../../node_modules'), join(folder, 'node_modules'), 'junction')
  const entryPoints = [join(import.meta.dirname, 'writer.test-support.ts')]
  buildSync({ entryPoints, outfile: script, bundle: true, platform: 'node', format: 'esm', packages: 'external' })
  const start = (name, goal) =>
    spawn(process.execPath, [script, folder, name, goal], { stdio: ['ignore', 'pipe', 'inherit'] })
  return { folder, start }
}
const numbers = (output) => output.split('\n').slice(0, -1).map(Number)

test('processes that start together on a new file, and race for one run, lose and double nothing', async () => {
  const { folder, start } = writers()
  const names = ['one', 'two', 'three']
  const ended = await Promise.all(
    names.map((name) => start(name, '1500')).map((child) => Promise.all([text(child.stdout), once(child, 'exit')])),
  )
  const stored = await (await open(folder)).events('shared')
  expect(stored.map(({ seq }) => seq)).toEqual([...Array(1500).keys()])
  for (const [index, [output, [status]]] of ended.entries()) {
    expect(status).toBe(0)
    expect(numbers(output)).toEqual(stored.filter(({ thread }) => thread === names[index]).map(({ seq }) => seq))
  }
})

test('a process that is killed loses nothing that it was told is stored', async () => {
  const { folder, start } = writers()
  let told = []
  for (const name of ['one', 'two', 'three']) {
    const child = start(name, '1000000')
    let output = ''
    child.stdout.on('data', (data) => (output += data).length > 300 && child.kill('SIGKILL'))
    await once(child, 'close')
    told = [...told, ...numbers(output)]
  }
  const store = await open(folder)
  const stored = (await store.events('shared')).map(({ seq }) => seq)
  expect(stored).toEqual([...Array((await store.head('shared')).eventCount).keys()])
  expect(stored).toEqual(expect.arrayContaining(told))
})

import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join, sep } from 'node:path'
import { expect, test } from '@playwright/test'
import { runCli, startServer, temporaryFolder } from '../e2e/support/server'
import { binOf, npm, readJson, root } from './run.js'

let installed: string
let bin: string

test.beforeAll(() => {
  test.setTimeout(300_000)
  const folder = temporaryFolder()
  const quiet = { stdio: ['ignore', 'ignore', 'inherit'] }
  expect(npm(['pack', '--ignore-scripts', '--loglevel=error', `--pack-destination=${folder}`], quiet)).toBe(true)
  const tarball = join(folder, readdirSync(folder)[0])
  const flags = ['--prefer-offline', '--no-audit', '--no-fund', '--loglevel=error', `--prefix=${folder}`]
  expect(npm(['install', tarball, ...flags], { ...quiet, cwd: folder })).toBe(true)
  installed = join(folder, 'node_modules', 'turnscope')
  bin = join(installed, readJson(installed, 'package.json').bin.turnscope)
})

test('the installed tarball runs a turn and serves it', async ({ page }) => {
  const home = temporaryFolder()
  const { status, stdout, stderr } = await runCli(['run', 'trip-cost', '--json'], { bin, home })
  expect(status, stderr).toBe(0)
  const { id, stopReason } = JSON.parse(stdout)
  expect(stopReason).toBe('answered')

  const server = await startServer({ bin, home })
  const runs = await fetch(`${server.url}/api/runs`, { headers: { authorization: `Bearer ${server.token}` } })
  expect(await runs.text()).toContain(id)

  const problems: string[] = []
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()))
  page.on('pageerror', (error) => problems.push(error.message))
  await page.goto(server.link)
  // Only the app's own scripts take the token out of the address.
  await expect(page).not.toHaveURL(/token=/)
  expect(problems).toEqual([])
  await server.stop()
})

test('the sandbox, which no bundler follows, works from the command line and from the server', async () => {
  const scenario = {
    tools: [{ name: 'multiply', effect: 'read-only', answer: { kind: 'javascript', code: '1234 * 5678' } }],
    script: [
      { message: 'go', rules: [{ when: { calls: { multiply: 0 } }, call: [{ tool: 'multiply' }] }, { say: 'Done.' }] },
    ],
  }
  const toolCalls = [{ outcome: 'ok', observation: expect.stringContaining('7006652') }]
  const file = join(temporaryFolder(), 'scenario.json')
  writeFileSync(file, JSON.stringify(scenario))
  const { status, stdout, stderr } = await runCli(['run', file, '--message', 'go', '--json'], { bin })
  expect(status, stderr).toBe(0)
  expect(JSON.parse(stdout)).toMatchObject({ toolCalls })

  const { url, token, stop } = await startServer({ bin })
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
  const api = async (path: string, init = {}) => (await fetch(`${url}/api/${path}`, { headers, ...init })).json()
  const { id } = await api('runs', { method: 'POST', body: JSON.stringify({ scenario, message: 'go' }) })
  await expect.poll(() => api(`runs/${id}`)).toMatchObject({ stopReason: 'answered', toolCalls })
  await stop()
})

test('a typed program imports the function, which needs neither SQLite nor a data folder', () => {
  const cwd = join(installed, '..', '..')
  const program = `import { applyVariant, type Variant } from 'turnscope'
const variant: Variant = { policy: ['compact', 'log=window:200'] }
const applied = applyVariant(variant, [{ name: 'orders' }, { name: 'log' }])
const page: string = applied.observe('log', 'a line\\n'.repeat(500))
const fetched = applied.answer('read_result', { result: /r\\d+/.exec(page)?.[0], page: 2 })
// @ts-expect-error A tool is named by text.
void (() => applied.observe(1, ''))
console.log(JSON.stringify([applied.observe('orders', [{ id: 1 }, { id: 2 }, { id: 3 }, { id: 4 }]), fetched]))`
  writeFileSync(join(cwd, 'agent.mts'), program)
  const node = (...args: string[]) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8' })
  const compiled = node(binOf('typescript', 'tsc'), '--strict', '--module', 'nodenext', 'agent.mts')
  expect(compiled.status, compiled.stdout).toBe(0)
  const { status, stdout, stderr } = node('--no-addons', 'agent.mjs')
  expect(status, stderr).toBe(0)
  expect(JSON.parse(stdout)).toEqual(['[4 rows:id\n1\n2\n3\n4]', expect.stringContaining('[Page 2 of')])
})

test('the sample agent comes with it, and is answered by the scripted model', async () => {
  const agent = [process.execPath, join(installed, 'dist', 'sample-agent.mjs')]
  const message = 'I am customer 717. What is the total of order 71722?'
  const { stdout, stderr } = await runCli(['record', '--scripted', 'sample-agent', '--', ...agent, message], { bin })
  expect(stdout, stderr).toBe('The total of order 71722 is 61.5.\n')
})

test('the tarball holds the licences of what it bundles', () => {
  const notices = readFileSync(join(installed, 'dist', 'THIRD-PARTY-NOTICES.txt'), 'utf8')
  const named = notices.match(/(?<=^===== ).*/gm).flatMap((line) => line.split(', '))
  for (const name of ['next/dist/compiled/react', 'zod', '@fontsource-variable/inter', 'quickjs-emscripten-core']) {
    expect(named).toContain(join(name))
    expect(notices).toContain(readFileSync(join(root, 'node_modules', name, 'LICENSE'), 'utf8').trim())
  }
})

test('the tarball holds nothing of the machine that built it', () => {
  const files = readdirSync(installed, { recursive: true, encoding: 'utf8' }).filter((file) =>
    statSync(join(installed, file)).isFile(),
  )
  expect(files.filter((file) => /(^|[\\/])\.env|\.(node|so|dylib|dll|exe)$/.test(file))).toEqual([])

  // A checkout at /app or /src would match the app's own module names.
  if (root.split(sep).length <= 2) return
  const spellings = [root, root.replaceAll('\\', '/'), root.replaceAll('\\', '\\\\')]
  const namesRoot = (content: Buffer) => spellings.some((spelling) => content.includes(spelling))
  expect(files.filter((file) => namesRoot(readFileSync(join(installed, file))))).toEqual([])
})

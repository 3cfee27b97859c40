import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { runSdkAgent } from './clients/sdk-agent'
import { expect, gate, test } from './support/fixtures'
import { script } from './support/mock-provider'
import { runCli, temporaryFolder } from './support/server'

const AGENT = [process.execPath, 'e2e/clients/sdk-agent.js', 'anthropic', 'stream']
const ASKS = { calls: [{ name: 'get_weather', args: { city: 'Oslo' } }] }
const node = (code: string) => ['--', process.execPath, '-e', code]

function start(args: string[], env: object) {
  const child = spawn(process.execPath, ['dist/turnscope.js', ...args], {
    env: { ...env },
    stdio: ['pipe', 'pipe', 'ignore'],
  })
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
  return { child, line: async () => (await lines.next()).value, status: once(child, 'exit').then(([code]) => code) }
}

test('a recorded agent grows on the graph, and ends with its bill and a link', async ({
  page,
  server,
  workbench,
  mockProvider,
}) => {
  const reply = gate()
  const mock = await mockProvider(script(ASKS, { text: 'It is snowing in Oslo.', hold: reply.closed }))
  const recording = runCli(['record', '--label', 'version=2', '--', ...AGENT], { home: server.home, env: mock.env })
  await workbench.open(server, '/runs')
  await page.getByRole('link', { name: /What is the weather in Oslo/ }).click({ timeout: 20_000 })
  await expect(workbench.chat).toContainText('It is snowing in')
  await expect(workbench.chat).toContainText('The model is deciding')
  await workbench.tab('Raw')
  await expect(workbench.inspector).toContainText(`POST ${mock.origin}/v1/messages`)
  await expect(workbench.inspector).toContainText('max_tokens')
  reply.open()
  await workbench.stopped('answered')
  const { stdout, stderr, status } = await recording
  expect([stdout, status]).toEqual(['It is snowing in Oslo.\n', 0])
  expect(stderr).toMatch(/Cost +\$0\.\d+/)
  expect(stderr).toContain(`${server.url}/?run=${workbench.runId}\n`)
})

test('with no data folder the agent still runs, and is told why nothing is recorded', async ({ mockProvider }) => {
  const mock = await mockProvider(script({ text: 'Snow.' }))
  const home = join(temporaryFolder(), 'a-file')
  writeFileSync(home, '')
  const { stdout, stderr, status } = await runCli(['record', '--json', '--', ...AGENT], { home, env: mock.env })
  expect([JSON.parse(stdout), status]).toEqual([{ exitCode: 0, runs: [] }, 0])
  expect(stderr).toMatch(/not recorded\. Cannot create the data folder[^]*Snow\./)
})

test('a launch that makes no call says why that may be, and keeps its exit status', async () => {
  const { stdout, stderr, status } = await runCli(['record', '--json', ...node('process.exit(7)')])
  expect([JSON.parse(stdout), status]).toEqual([{ exitCode: 7, runs: [] }, 7])
  expect(stderr).toMatch(/No model call came through[^]*status 7[^]*OPENAI_BASE_URL/)
})

test('the command has the input, and gets the signals', async () => {
  test.skip(process.platform === 'win32', 'Windows has no signals')
  const { child, line, status } = start(['record', ...node('process.stdin.pipe(process.stdout)')], {
    TURNSCOPE_HOME: temporaryFolder(),
  })
  child.stdin.write('typed\n')
  expect(await line()).toBe('typed')
  child.kill('SIGTERM')
  expect(await status).toBe(143)
})

test('a standing proxy keeps its addresses, and records unless told not to', async ({ server, api, mockProvider }) => {
  test.skip(process.platform === 'win32', 'Windows has no signals')
  const mock = await mockProvider(script(ASKS, { text: 'Snow.' }))
  const paths = []
  for (const flags of [[], ['--no-record']]) {
    const { child, line, status } = start(['proxy', '--port=0', '--json', ...flags], {
      ...mock.env,
      TURNSCOPE_HOME: server.home,
    })
    const { openai } = JSON.parse(await line())
    paths.push(new URL(openai).pathname)
    expect(await runSdkAgent('chat', { ...mock.env, OPENAI_BASE_URL: openai })).toBe('Snow.')
    child.kill('SIGINT')
    expect(await status).toBe(0)
  }
  expect(paths[1]).toBe(paths[0])
  expect((await (await api('runs')).json()).runs).toMatchObject([{ source: 'proxy', modelCalls: 2, status: 'stopped' }])
})

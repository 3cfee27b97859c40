import { randomBytes } from 'node:crypto'
import { mkdirSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { browserOf } from '../lib/http/team/browser.test-support'
import { AGENT_FILES, SAMPLE_FILES } from '../lib/import/agent-files.test-support'
import { genAiModel, otlpOf, span } from '../lib/import/samples.test-support'
import { apiOf, expect, gate, test } from './support/fixtures'
import { runCli, startCli, startServer, temporaryFolder } from './support/server'
import { filesAsText } from '../lib/store/sqlite/stored-text.test-support'

// The proxy, the readers, the assembler and a team server, under kill -9 and on a full disk.

test.skip(process.platform === 'win32', 'Windows has no signals, and cannot limit the size of a file.')
test.slow()

const FULL = /What was stored is safe/
/** Does not compress, so it fills a disk. */
const noise = (bytes = 20_000) => randomBytes(bytes).toString('base64')

/** Starts the app on a data folder, and gives the function that lists its runs' figures. */
async function viewerOf(home: string) {
  const server = await startServer({ home })
  const api = apiOf(server)
  async function runs() {
    const listed = (await (await api('runs?limit=200')).json()).runs
    const figures = listed.map(({ id, modelCalls, toolCalls, tokens }) => ({ id, modelCalls, toolCalls, tokens }))
    return figures.toSorted((a, b) => a.id.localeCompare(b.id))
  }
  return { runs, stop: server.stop }
}

async function storedIn(home: string) {
  const { runs, stop } = await viewerOf(home)
  return runs().finally(stop)
}

/** One more turn of a conversation. */
async function ask(url: string, messages: object[], content: string) {
  const body = JSON.stringify({ model: 'gpt-4o', messages: [...messages, { role: 'user', content }] })
  const { choices } = await (await fetch(`${url}/chat/completions`, { method: 'POST', body })).json()
  messages.push({ role: 'user', content }, choices[0].message)
}

test('a proxy that is killed during a call goes on with the same run, and bills each answer once', async ({
  mockProvider,
}) => {
  const [held, home, messages] = [gate(), temporaryFolder(), []]
  const mock = await mockProvider((_, index) => ({
    text: `Answer ${index}.`,
    hold: index === 2 ? held.closed : undefined,
  }))
  const start = async () => {
    const proxy = startCli(['proxy', '--port=0', '--json'], { home, env: mock.env })
    return { ...proxy, url: JSON.parse(await proxy.line()).openai }
  }
  const viewer = await viewerOf(home)
  const before = await start()
  for (const content of ['One', 'Two']) await ask(before.url, messages, content)
  await expect.poll(viewer.runs, { timeout: 30_000 }).toMatchObject([{ tokens: 240 }])
  const lost = ask(before.url, messages, 'Three').catch(() => 'broken')
  await expect.poll(() => mock.requests.length).toBe(3)
  await expect.poll(viewer.runs).toMatchObject([{ modelCalls: 3 }])
  before.child.kill('SIGKILL')
  expect(await lost).toBe('broken')

  const after = await start()
  for (const content of ['Three', 'Four']) await ask(after.url, messages, content)
  after.child.kill('SIGINT')
  expect(await after.status).toBe(0)
  // Four answers, and the estimated input of the call that was cut off.
  expect(await viewer.runs()).toMatchObject([{ modelCalls: 5, tokens: 4 * 120 + 34 }])
  await viewer.stop()
})

test('on a full disk the proxy still answers, says what it could not record, and keeps what it had', async ({
  mockProvider,
}) => {
  const [home, mock] = [temporaryFolder(), await mockProvider(() => ({ text: 'Yes.' }))]
  const proxy = startCli(['proxy', '--port=0', '--json'], { home, env: mock.env, maxFileBlocks: 2000 })
  const { openai } = JSON.parse(await proxy.line())
  await ask(openai, [], 'Hello')
  await expect.poll(() => filesAsText(home).includes('"answered"'), { timeout: 30_000 }).toBe(true)
  for (let count = 0; count < 100; count++) await ask(openai, [], noise())
  proxy.child.kill('SIGINT')
  expect(await proxy.stderr).toMatch(/passed on but not recorded.*What was stored is safe/)
  expect(await storedIn(home)).toContainEqual(expect.objectContaining({ modelCalls: 1, tokens: 120 }))
})

test('an import that is killed or fills the disk gives, when run again, what one that was left alone gives', async () => {
  const folder = temporaryFolder()
  const files = [
    ...Object.values(AGENT_FILES).flat(),
    ...SAMPLE_FILES.map(({ records }, n) => ({ name: `${n}.jsonl`, records })),
  ]
  for (const { name, records } of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), records.map((record) => `${JSON.stringify(record)}\n`).join(''))
  }
  const [whole, killed, filled] = [temporaryFolder(), temporaryFolder(), temporaryFolder()]
  const command = ['import', folder]
  for (const bytes of [600_000, 1_500_000]) {
    const { child, status } = startCli(command, { home: killed })
    const logSize = () => statSync(join(killed, 'turnscope.db-wal'), { throwIfNoEntry: false })?.size ?? 0
    const watch = setInterval(() => logSize() > bytes && child.kill('SIGKILL'), 1)
    await status.finally(() => clearInterval(watch))
  }
  const refused = await runCli(command, { home: filled, maxFileBlocks: 2000 })
  expect([refused.status === 0, refused.stderr + refused.stdout]).toEqual([false, expect.stringMatching(FULL)])

  for (const home of [whole, killed, filled]) expect((await runCli(command, { home })).status).toBe(0)
  const expected = await storedIn(whole)
  expect(expected.length).toBeGreaterThan(20)
  expect([await storedIn(killed), await storedIn(filled)]).toEqual([expected, expected])
})

test('a team server whose disk is full loses no acknowledged span, and no member’s recording', async ({
  mockProvider,
}) => {
  const full = await startServer({ args: ['--team'], maxFileBlocks: 3000 })
  const { home, port, url } = full
  const made = await runCli(['token', '--name', 'Ada', '--role', 'member', '--project', 'default', '--json'], { home })
  const { token } = JSON.parse(made.stdout)
  const ada = browserOf(url, { authorization: `Bearer ${token}`, 'content-type': 'application/json' })
  const send = (n: number) => {
    const said = { 'gen_ai.input.messages': [{ role: 'user', parts: [{ type: 'text', content: noise() }] }] }
    const traceId = String(n).padStart(32, 'a')
    return ada.raw('POST /v1/traces', otlpOf([span('call', '', n, n + 1, { ...genAiModel(1), ...said }, { traceId })]))
  }
  let [acknowledged, response] = [0, await send(0)]
  while (response.ok) response = await send(++acknowledged)
  expect([response.status, await response.text()]).toEqual([503, expect.stringMatching(FULL)])

  const mock = await mockProvider(() => ({ text: noise(400_000) }))
  const laptop = { home: temporaryFolder(), env: { ...mock.env, TURNSCOPE_SERVER: url, TURNSCOPE_TOKEN: token } }
  const recorded = await runCli(['record', '--', process.execPath, 'e2e/clients/sdk-agent.js', 'chat'], laptop)
  expect(recorded).toMatchObject({ status: 0, stderr: expect.stringContaining('What it lacks is kept in') })
  await full.kill()

  const roomy = await startServer({ args: ['--team'], home, port })
  expect(JSON.parse((await runCli(['send', '--json'], laptop)).stdout)).toMatchObject({ runs: 1, unsent: [] })
  const calls = async () => (await ada.ask('GET /api/runs?limit=200')).runs.map(({ modelCalls }) => modelCalls)
  await expect.poll(calls, { timeout: 30_000 }).toEqual(Array(acknowledged + 1).fill(1))
  await roomy.stop()
})

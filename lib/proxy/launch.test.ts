import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { listen } from '../net/listen'
import { headerOf } from './headers'
import { launch } from './launch'
import { withJson } from './model-request'

const AGENT = `fetch(process.env.OPENAI_BASE_URL + '/chat/completions?a=1', { method: 'POST', body: '{"model": "m"}' })
  .then((reply) => reply.text()).then((text) => { console.log(text); process.exit(3) })`

test('a command reaches its upstream through the layers, and its output and status come back', async () => {
  const { server, origin } = await listen('127.0.0.1', 0)
  server.on('request', (request, response) => {
    response.write(request.url)
    request.pipe(response)
  })
  const launched = await launch({
    command: [process.execPath, '-e', AGENT],
    env: { OPENAI_BASE_URL: `${origin}/base/` },
    stdio: 'capture',
    layers: [(next) => (request) => next(withJson(request, { ...request.json(), wire: request.wire }))],
  }).finally(() => server.close())
  expect(launched).toMatchObject({
    exitCode: 3,
    stdout: '/base/chat/completions?a=1{"model":"m","wire":"chat"}\n',
    counts: { model: 1, other: 0 },
  })
})

/** Posts to the address on its command line as another user could, and then with the header that Codex sends. */
const CODEX = `#!${process.execPath}
const url = /openai_base_url=(\\S+)/.exec(process.argv.join(' '))?.[1]
const post = async (headers) => (await fetch(url + '/responses', { method: 'POST', body: '{}', headers })).status
if (url) Promise.all([post({}), post({ 'OpenAI-Project': 'proj_1' }), post({ 'OpenAI-Project': process.env.OPENAI_PROJECT })])
  .then((statuses) => console.log(statuses.join()))`

test.skipIf(process.platform === 'win32').each([undefined, 'proj_1'])(
  "Codex's command line does not open the proxy, and the provider gets its own project (%s)",
  async (OPENAI_PROJECT) => {
    const HOME = mkdtempSync(join(tmpdir(), 'turnscope-codex-'))
    onTestFinished(() => rmSync(HOME, { recursive: true }))
    writeFileSync(join(HOME, 'codex'), CODEX, { mode: 0o755 })
    const projects = []
    async function send({ headers }) {
      projects.push(headerOf(headers, 'openai-project'))
      return { status: 200, headers: [], body: [] }
    }
    const { stdout } = await launch({
      command: [join(HOME, 'codex')],
      env: { HOME, OPENAI_PROJECT },
      stdio: 'capture',
      send,
    })
    expect([stdout, projects]).toEqual(['404,404,200\n', [OPENAI_PROJECT]])
  },
)

test.each(['capture', 'inherit'])('a missing program is named (%s)', async (stdio) => {
  await expect(launch({ command: ['no-such-agent'], env: {}, stdio })).rejects.toThrow('no-such-agent was not found')
})

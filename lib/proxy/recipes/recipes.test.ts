import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { maskerOf } from '../replay/varies'
import { behindProxy, recipeOf } from './recipes'

const urls = { openai: 'proxy/openai/v1', anthropic: 'proxy/anthropic', google: 'proxy/google' }

/** The client is a stand-in that prints `says` whatever it is asked. */
async function started([name, ...args]: string[], { files = {}, env = {}, says = '', keyless = false } = {}) {
  const HOME = mkdtempSync(join(tmpdir(), 'turnscope-recipe-'))
  onTestFinished(() => rmSync(HOME, { recursive: true }))
  const program = `#!${process.execPath}\nconsole.log(${JSON.stringify(says)})`
  for (const [path, text] of Object.entries({ ...files, [name]: program })) {
    mkdirSync(dirname(join(HOME, path)), { recursive: true })
    writeFileSync(join(HOME, path), text, { mode: 0o755 })
  }
  const through = async (_, baseUrl = 'variable') => `through(${baseUrl})`
  const given = await behindProxy(
    { command: [join(HOME, name), ...args], env: { HOME, ...env }, stdio: 'capture' },
    { urls, through, keyless },
  )
  return { args: given.command.slice(1).join(' '), env: given.env }
}

test.for([
  ['codex exec', 'codex', 1],
  ['npx -y @openai/codex@latest exec', 'codex', 3],
  ['timeout 60 C:\\bin\\gemini.cmd', 'gemini', 3],
  ['env HOME=/a/b opencode run', 'opencode', 3],
  ['python agent.py codex', undefined, 1],
])('%s starts %s', ([line, name, argsAt]) => {
  const found = recipeOf(line.split(' '))
  expect([found.recipe?.names[0], found.argsAt]).toEqual([name, argsAt])
})

test.skipIf(process.platform === 'win32').for([
  ['the variable', 'exec hi', {}, 'openai_base_url=through(variable) '],
  [
    'its file',
    'exec hi',
    { files: { '.codex/config.toml': '\ufeffopenai_base_url = "a"\r\n' } },
    'openai_base_url=through(a) ',
  ],
  ['its flag', 'exec -c openai_base_url=http://b hi', {}, '=http://b -c openai_base_url=through(http://b) '],
  [
    "its profile's provider",
    'exec -p work hi',
    {
      files: {
        '.codex/config.toml': '[model_providers.own]\nbase_url = "c"',
        '.codex/work.config.toml': 'model_provider = "own"',
      },
    },
    'model_providers.own.base_url=through(c) ',
  ],
  ['a ChatGPT login', 'hi', { says: 'Logged in using ChatGPT' }, 'through(https://chatgpt.com/backend-api/codex)'],
])('Codex is forwarded to where %s leads', async ([, line, setup, expected]) => {
  const { args } = await started(['codex', ...line.split(' ')], setup)
  expect(args).toContain(expected)
  expect(args).toMatch(/ hi$/)
})

test.skipIf(process.platform === 'win32')('with no provider, Codex gets a key unless it is signed in', async () => {
  const keyOf = async (setup) => (await started(['codex', 'exec'], setup)).env.CODEX_API_KEY
  expect(await keyOf({})).toBeUndefined()
  expect(await keyOf({ keyless: true })).toBeTruthy()
  expect(await keyOf({ keyless: true, says: 'Logged in using ChatGPT' })).toBeUndefined()
})

test.for(['0.0000063', '1.2e-6', '12'])("Codex's timing of a command, %s, is allowed to vary", (seconds) => {
  const mask = maskerOf(recipeOf(['codex']).recipe.varies)
  const resultOf = (id, time) =>
    mask(`Wall time ${time.length} seconds\n{"chunk_id":"${id}","wall_time_seconds":${time}}`).text
  expect(resultOf('a1b2c3', seconds)).toBe(resultOf('ffe012', '0.25'))
})

test('settings that cannot be read are named, and not quoted', async () => {
  const files = { '.codex/config.toml': 'token = "hidden' }
  const { message } = await started(['codex'], { files }).catch((error) => error)
  expect(message).toMatch(/^Cannot read .*config\.toml/)
  expect(message).not.toContain('hidden')
})

test.skipIf(process.platform === 'win32')(
  "OpenCode's providers each get an address, with the API's version",
  async () => {
    const says = JSON.stringify({ provider: { local: { options: { baseURL: 'a' } }, other: {} } })
    const OPENCODE_CONFIG_CONTENT = '{"theme": "own", /* mine */}'
    const { env } = await started(['opencode'], { says, env: { OPENCODE_CONFIG_CONTENT } })
    expect(env.ANTHROPIC_BASE_URL).toBe('proxy/anthropic/v1')
    expect(JSON.parse(env.OPENCODE_CONFIG_CONTENT)).toEqual({
      theme: 'own',
      provider: {
        google: { options: { baseURL: 'proxy/google/v1beta' } },
        local: { options: { baseURL: 'through(a)' } },
      },
    })
    const held = await started(['opencode'], { says, env: { ANTHROPIC_BASE_URL: 'http://b/v1' } })
    expect(held.env.ANTHROPIC_BASE_URL).toBe('through(http://b/v1)')
  },
)

test('Gemini CLI is told to use its key, unless the person chose otherwise', async () => {
  const overrideOf = async (setup) => (await started(['gemini', '-p', 'hi'], setup)).env.GEMINI_CLI_AUTH_OVERRIDE
  expect(await overrideOf({})).toBe('gemini-api-key')
  expect(
    await overrideOf({ files: { '.gemini/settings.json': '{"security": {"auth": {"selectedType": "vertex-ai"}}}' } }),
  ).toBeUndefined()
})

test("Claude Code's tool search stays as it would have been", async () => {
  const searchOf = async (env) => (await started(['agent'], { env })).env.ENABLE_TOOL_SEARCH
  expect(await searchOf({})).toBe('true')
  expect(await searchOf({ ENABLE_TOOL_SEARCH: 'false' })).toBe('false')
  expect(await searchOf({ ANTHROPIC_BASE_URL: 'http://gateway.invalid' })).toBeUndefined()
})

test('a company proxy is not asked for the loopback address', async () => {
  const { env } = await started(['agent'], { env: { HTTP_PROXY: 'http://company.invalid', NO_PROXY: '.internal' } })
  expect([env.NO_PROXY, env.no_proxy]).toEqual(['.internal,127.0.0.1', '.internal,127.0.0.1'])
})

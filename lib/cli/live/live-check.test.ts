import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { startMockProvider } from '../../../e2e/support/mock-provider'
import { temporaryFolder } from '../../engine/runs/runs.test-support'
import { liveCheck } from './live-check'

beforeEach(() => {
  vi.stubEnv('TURNSCOPE_HOME', temporaryFolder())
  for (const name of ['OPENAI', 'ANTHROPIC', 'GEMINI']) vi.stubEnv(`${name}_API_KEY`, 'made-up-key-123')
  vi.spyOn(process.stderr, 'write').mockReturnValue(true)
})
afterEach(() => void (vi.unstubAllEnvs(), vi.restoreAllMocks()))

/** A synthetic provider that does all that is checked, but for what `change` makes of each reply. */
async function check(model, change = (reply) => reply) {
  const mock = await startMockProvider(({ items, raw }, index) => {
    const last = items.at(-1)
    const usage = { inputTokens: raw.length >> 2, outputTokens: 9, cacheReadTokens: index && 4096 }
    if (last.kind === 'result') return change({ usage, text: `It is ${/\d{6}/.exec(last.text)}.` })
    return change(
      last.text.includes('code')
        ? { usage, calls: [{ name: 'get_locker', args: { locker: 7 } }] }
        : { usage, text: 'Bye.' },
    )
  })
  onTestFinished(() => mock.close())
  const { json, status } = await liveCheck([model], { baseUrl: mock.url })
  const [{ checks }] = json.models
  return { mock, status, checks, failed: checks.filter(({ passed }) => !passed).map(({ name }) => name) }
}

test.each(['openai:gpt-4o', 'openai-chat:gpt-4o', 'anthropic:claude-haiku-4-5', 'google:gemini-2.5-flash'])(
  '%s passes where the provider does its part, in five calls',
  async (model) => {
    const { mock, status, checks } = await check(model)
    expect([checks.filter(({ passed }) => !passed), checks.length, status, mock.requests.length]).toEqual([[], 4, 0, 5])
    expect(mock.requests.map(({ raw }) => raw.includes('oiled'))).toEqual([false, true, false, false, true])
    expect(mock.requests[0].raw.includes('cache_control')).toBe(model.startsWith('anthropic'))
  },
)

test.each([
  ['guesses', (reply) => ({ usage: reply.usage, text: 'It is 1234.' }), ['tool calls', 'proxy']],
  ['caches nothing', (reply) => ({ ...reply, usage: { ...reply.usage, cacheReadTokens: 0 } }), ['caching']],
  ['reports no usage', (reply) => ({ ...reply, usage: null }), ['usage', 'caching']],
  ['reports twice the input', (reply) => ({ ...reply, usage: { ...reply.usage, inputTokens: 15_000 } }), ['usage']],
  ['refuses the key', () => ({ status: 401, body: { error: { message: 'No.' } } }), ['tool calls']],
])('a provider that %s fails', async (_, change, names) => {
  expect(await check('openai-chat:gpt-4o', change)).toMatchObject({ status: 1, failed: names })
})

test('the scripted model is refused', () => expect(liveCheck(['scripted'], {})).rejects.toThrow('no live model'))

import { expect, test } from 'vitest'
import { connectProvider } from '../connection'
import { CHOICES, context, mocked, tool } from '../provider.test-support'

const daily = { message: 'Quota exceeded', details: [{ quotaId: 'RequestsPerDayPerModel' }, { retryDelay: '3s' }] }

// The bodies are synthetic, worded as the providers word theirs.
test.for([
  ['openai', 401, { message: 'Incorrect API key provided' }, 'key', /did not accept the key.*OPENAI_API_KEY/],
  ['google', 400, { message: 'API key not valid.' }, 'key', /GEMINI_API_KEY/],
  ['openai', 429, { message: 'Quota', code: 'insufficient_quota' }, 'balance', /out of credit/],
  ['anthropic', 400, { message: 'Your credit balance is too low' }, 'balance', /out of credit/],
  ['deepseek', 402, { message: 'Insufficient Balance' }, 'balance', /out of credit/],
  ['google', 429, daily, 'rate-limit', /daily quota/],
  ['anthropic', 400, { message: 'prompt is too long: 210000 tokens' }, 'context', /too long for this model/],
  ['anthropic', 404, { type: 'not_found_error', message: 'model: nope' }, 'request', /no model "nope"/],
  ['ollama', 404, { message: 'model "nope" not found' }, 'request', /ollama pull nope/],
  ['llamacpp', 500, { message: 'tools param requires --jinja flag' }, 'request', /Start llama-server again/],
  ['compatible', 404, 'Not Found', 'request', /ends in its version/],
  ['anthropic', 400, { message: 'tools.1.custom.input_schema: invalid' }, 'request', /Fix the tool "t1"/],
  ['groq', 400, { message: "'tools' : maximum number of items is 128" }, 'request', /sent 130 tools/],
])('%s %i %j is final', async ([provider, status, error, kind, words]: any) => {
  const { ask } = await mocked({ provider, id: 'nope' }, { status, body: { error } })
  const result = await ask(
    context(
      undefined,
      Array.from({ length: 130 }, (_, index) => tool(`t${index}`)),
    ),
  )
  expect(result.error).toEqual({ kind, retryable: false, message: expect.stringMatching(words) })
  expect(result.raw).toEqual({ status, body: JSON.stringify({ error }) })
})

test.for([
  [
    { status: 400, body: { error: { code: 'tool_use_failed', message: 'Failed' } } },
    { kind: 'reply', retryable: true },
  ],
  [
    { status: 429, headers: { 'retry-after-ms': '250', 'retry-after': '1' } },
    { retryable: true, retryAfterMs: 250 },
  ],
  [
    { status: 429, body: { error: { details: [{ retryDelay: '1.5s' }] } } },
    { retryable: true, retryAfterMs: 1500 },
  ],
  [
    { status: 503, headers: { 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' } },
    { retryable: true, retryAfterMs: 0 },
  ],
  [
    { status: 429, headers: { 'retry-after': '3600' } },
    { retryable: false, message: expect.stringContaining('60 min') },
  ],
  [{ body: { error: { code: 402, message: 'Pay up' } } }, { kind: 'balance' }],
  [{ body: 'data: {oops\n\n' }, { kind: 'reply', retryable: true }],
  [
    { body: '<html>', headers: { 'content-type': 'text/html' } },
    { kind: 'reply', retryable: false },
  ],
])('%j', async ([reply, error]: any) => {
  expect((await (await mocked(CHOICES.compatible, reply)).ask()).error).toMatchObject(error)
})

test('a huge error body is cut', async () => {
  const result = await (await mocked(CHOICES.compatible, { status: 502, body: 'x'.repeat(5e6) })).ask()
  expect(result.error.kind).toBe('overloaded')
  expect(JSON.stringify(result).length).toBeLessThan(10_000)
})

test('a server that is not running is named, with the way to start it', async () => {
  const { ask, mock } = await mocked({ provider: 'ollama', id: 'qwen3' }, {})
  await mock.close()
  const message = `Nothing is running at ${mock.url}. Start it with \`ollama serve\`, or correct the address.`
  expect((await ask()).error).toEqual({ kind: 'network', retryable: false, message })
})

test('a missing address or key is named before any request, and a mangled key is not repeated', async () => {
  expect(() => connectProvider({ provider: 'azure' }, 'key')).toThrow(/No address.*openai\/v1/)
  expect(() => connectProvider({ provider: 'anthropic' }, ' ')).toThrow(/needs a key.*ANTHROPIC_API_KEY/)
  const { ask, mock } = await mocked(CHOICES.chat, {}, 'secret\nsecret')
  expect((await ask()).error).toMatchObject({ kind: 'key', message: expect.not.stringContaining('secret') })
  expect(mock.requests).toEqual([])
})

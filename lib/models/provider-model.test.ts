import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { sse } from '../../e2e/support/mock-provider'
import { frameReply } from '../../e2e/support/mock-wires'
import { argsOf } from '../trace/reply'
import { IDLE_MS } from './provider-model'
import { CHOICES, context, mocked, observed, readBody, tool, user } from './provider.test-support'
import { rawRequest } from './open-stream'

const never = new Promise(() => {})
const callsOf = (result) => result.parts.filter((part) => part.type === 'call')
const chatChunk = (delta, finish_reason?) => ({ choices: [{ delta, finish_reason }] })

test('a model whose limit is not known is held to what the caps leave, unless that is more than it takes', async () => {
  const { ask, mock } = await mocked(CHOICES.compatible, ({ body }) =>
    body.max_tokens > 32_000 ? { status: 400, body: { error: { message: 'Too large.' } } } : { text: 'Hi.' },
  )
  for (const maxOutputTokens of [20_000, 60_000])
    expect(await ask(context(), { maxOutputTokens })).toMatchObject({ finish: 'stop' })
  expect(mock.requests.map(({ body }) => body.max_tokens)).toEqual([20_000, 60_000, undefined])
})

describe.for(Object.entries(CHOICES))('%s', ([wire, base]) => {
  test('streams a reply, and sends its calls and signature back', async () => {
    const calls = [
      { name: 'add', args: { a: 1 } },
      { name: 'add', args: { a: 2 } },
    ]
    const usage = { inputTokens: 50, outputTokens: 7, cacheReadTokens: 30 }
    const { ask, mock, choice } = await mocked(base, { reasoning: 'Think hard.', text: 'Adding now.', calls, usage })
    const heard = { text: '', reasoning: '' }
    const result = await ask(context(), { onDelta: ({ kind, text }) => (heard[kind] += text) })
    expect(heard).toEqual({ text: 'Adding now.', reasoning: wire === 'chat' ? '' : 'Think hard.' })
    expect(result).toMatchObject({ finish: 'stop', usage, raw: { id: 'mock0', model: base.id } })
    expect(JSON.stringify(result.raw)).not.toContain('Adding')
    expect(callsOf(result).map(argsOf)).toEqual([{ a: 1 }, { a: 2 }])

    const next = context([user('Hello'), ...observed(4, result.parts)])
    await ask(next, { maxOutputTokens: 900 })
    const { path, body } = mock.requests[1]
    expect(await rawRequest(choice, next, 900)).toEqual({ url: new URL(path, mock.url).href, body })
    expect(readBody(body).results.map(({ id }) => id)).toEqual(callsOf(result).map(({ id }) => id))
    if (wire === 'compatible') expect(body.messages[2].reasoning_content).toBe('Think hard.')
    else if (wire !== 'chat') expect(JSON.stringify(body)).toContain('signature-mock0')
    if (wire === 'responses') expect(body).toMatchObject({ store: false, include: ['reasoning.encrypted_content'] })
    if (wire === 'gemini') expect(body.contents.map(({ role }) => role)).toEqual(['user', 'model', 'user'])
  })

  test('maps illegal tool and argument names both ways', async () => {
    const filter = { type: 'object', properties: { $filter: { type: 'string' } }, required: ['$filter'] }
    const tools = [tool('files.read', filter), tool('files_read')]
    const { ask, mock } = await mocked(base, ({ body }) => {
      const [{ name, schema }] = readBody(body).tools
      return { calls: [{ name, args: { [schema.required[0]]: 'x' } }] }
    })
    const result = await ask(context(undefined, tools))
    expect(callsOf(result)).toMatchObject([{ name: 'files.read', rawArgs: '{"$filter":"x"}' }])
    await ask(context([user('Hello'), ...observed(1, result.parts)], tools))
    const sent = readBody(mock.requests[1].body)
    const key = wire === 'anthropic' || wire === 'gemini' ? '_filter' : '$filter'
    expect(sent.tools.map(({ name }) => name)).toEqual(['files_read_2', 'files_read'])
    expect(sent.calls).toMatchObject([{ name: 'files_read_2', args: { [key]: 'x' } }])
  })

  test.for(['{"a": [1', ''])('marks a call that was cut at %j, and keeps the whole one before it', async (args) => {
    const calls = [
      { name: 'add', args: {} },
      { name: 'add', args },
    ]
    const result = await (await mocked(base, { calls, finish: 'length' })).ask()
    expect(result.finish).toBe('length')
    expect(callsOf(result).map(({ rawArgs, damage }) => [rawArgs, damage])).toEqual([
      ['{}', undefined],
      [args, 'cut'],
    ])
  })

  test('leaves broken JSON as it came', async () => {
    const [call] = callsOf(await (await mocked(base, { calls: [{ name: 'add', args: '{a: 1}' }] })).ask())
    expect([call.rawArgs, call.damage]).toEqual(['{a: 1}', undefined])
  })

  test('names a refusal', async () => {
    expect((await (await mocked(base, { finish: 'refusal' })).ask()).finish).toBe('refusal')
  })

  test('a stream with no finish is a lost connection', async () => {
    const result = await (await mocked(base, { text: 'Half an', finish: 'none' })).ask()
    expect(result).toMatchObject({ error: { kind: 'network', retryable: true }, parts: [{ text: 'Half an' }] })
    expect(result.usage?.outputTokens ?? null).toBeNull()
  })

  test('an abort stops it and keeps what arrived', async () => {
    const { ask, mock } = await mocked(base, { text: 'Partly', hold: never })
    const stop = new AbortController()
    const result = await ask(context(), { signal: stop.signal, onDelta: () => stop.abort() })
    expect(result).toMatchObject({ error: { kind: 'stopped', retryable: false }, parts: [{ text: 'Partly' }] })
    expect((await ask(context(), { signal: stop.signal })).error.kind).toBe('stopped')
    expect(mock.requests).toHaveLength(1)
  })

  test('makes one attempt only', async () => {
    const { ask, mock } = await mocked(base, { status: 529, headers: { 'retry-after': '2' } })
    expect(await ask()).toMatchObject({
      error: { kind: 'overloaded', retryable: true, retryAfterMs: 2000 },
      raw: { status: 529 },
    })
    expect(mock.requests).toHaveLength(1)
  })

  test.for(['', 'Some text'])('sees an error inside a 200 stream after %j', async (text) => {
    const error = { type: 'overloaded_error', code: 'server_error', message: 'Overloaded' }
    const { ask } = await mocked(base, (request) => ({
      body: sse([
        ...(text ? frameReply(request, { text }, 0)[0] : []),
        {
          type: 'error',
          sequence_number: 9,
          error: wire === 'gemini' ? { code: 503, message: 'Overloaded', status: 'UNAVAILABLE' } : error,
        },
      ]),
    }))
    expect((await ask()).error).toEqual({
      kind: 'overloaded',
      retryable: true,
      message: expect.stringMatching(/said: Overloaded$/),
    })
  })

  test('sends the key it was given, and never one from the environment', async () => {
    onTestFinished(() => void vi.unstubAllEnvs())
    const elsewhere = await mocked(base, {})
    for (const name of ['OPENAI', 'ANTHROPIC', 'GOOGLE_GENERATIVE_AI', 'GEMINI', 'TURNSCOPE']) {
      vi.stubEnv(`${name}_API_KEY`, 'from-environment')
      vi.stubEnv(`${name}_BASE_URL`, elsewhere.mock.url)
    }
    const header = { anthropic: 'x-api-key', gemini: 'x-goog-api-key' }[wire] ?? 'authorization'
    const [keyed, keyless] = [await mocked(base, {}, ' given\n'), await mocked(base, {}, null)]
    await Promise.all([keyed.ask(), keyless.ask()])
    expect(keyed.mock.requests[0].headers[header]).toMatch(/^(Bearer )?given$/)
    expect(keyless.mock.requests[0].headers[header]).toBeUndefined()
    expect(JSON.stringify([keyed.mock.requests, keyless.mock.requests])).not.toContain('from-environment')
    expect(elsewhere.mock.requests).toEqual([])
  })

  test('does not follow a redirect', async () => {
    const elsewhere = await mocked(base, {})
    const { ask } = await mocked(base, { status: 307, headers: { location: elsewhere.mock.url } })
    expect((await ask()).error).toMatchObject({
      retryable: false,
      message: expect.stringContaining(elsewhere.mock.url),
    })
    expect(elsewhere.mock.requests).toEqual([])
  })
})

test('a stalled stream ends as a network error', async () => {
  const { ask } = await mocked(CHOICES.compatible, { text: 'Partly', hold: never })
  const timers = vi.spyOn(globalThis, 'setTimeout')
  onTestFinished(() => timers.mockRestore())
  const expire = () => timers.mock.calls.find(([, ms]) => ms === IDLE_MS)![0]()
  const { error } = await ask(context(), { onDelta: expire })
  expect(error).toEqual({
    kind: 'network',
    retryable: true,
    message: expect.stringContaining('nothing arrived for 5 min'),
  })
})

test('calls that share an index stay apart', async () => {
  const piece = (id, text) => chatChunk({ tool_calls: [{ index: 0, id, function: { name: 'add', arguments: text } }] })
  const body = sse([piece('a', '{"a":1}'), piece('b', '{"a":2}'), chatChunk({}, 'tool_calls')])
  const result = await (await mocked(CHOICES.compatible, { body })).ask()
  expect(callsOf(result).map(argsOf)).toEqual([{ a: 1 }, { a: 2 }])
  expect(result.usage).toBeNull()
})

test('open JSON is a cut, whatever the finish reason says', async () => {
  const result = await (await mocked(CHOICES.compatible, { calls: [{ name: 'add', args: '{"a":"on' }] })).ask()
  expect(callsOf(result)).toMatchObject([{ damage: 'cut', rawArgs: '{"a":"on' }])
})

test('reasoning goes back in the field that it came in', async () => {
  const detail = (fields) => ({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }] })
  const sentBack = async (deltas) => {
    const { ask, mock } = await mocked(CHOICES.compatible, {
      body: sse([...deltas, { content: 'Hi' }].map((delta) => chatChunk(delta, 'stop'))),
    })
    await ask(context([user('Hello'), ...observed(1, (await ask()).parts), user('More')]))
    return mock.requests[1].body.messages[2]
  }
  const said = { role: 'assistant', content: 'Hi' }
  expect(await sentBack([{ reasoning: 'Hm' }])).toEqual({ ...said, reasoning: 'Hm' })
  expect(await sentBack([detail({ text: 'H' }), detail({ text: 'm' }), detail({ signature: 's' })])).toEqual({
    ...said,
    ...detail({ text: 'Hm', signature: 's' }),
  })
})

test("Gemini's malformed call is worth another try, and is still billed", async () => {
  const usageMetadata = { promptTokenCount: 9, candidatesTokenCount: 2, thoughtsTokenCount: 5 }
  const body = sse([{ candidates: [{ finishReason: 'MALFORMED_FUNCTION_CALL' }], usageMetadata }])
  expect(await (await mocked(CHOICES.gemini, { body })).ask()).toMatchObject({
    error: { kind: 'reply', retryable: true },
    usage: { inputTokens: 9, outputTokens: 7, reasoningTokens: 5 },
  })
})

test('a stream labelled as JSON is still read', async () => {
  const { ask } = await mocked(CHOICES.compatible, { text: 'Hi', headers: { 'content-type': 'application/json' } })
  expect(await ask()).toMatchObject({ finish: 'stop', parts: [{ text: 'Hi' }] })
})

import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, test, vi } from 'vitest'
import { script } from '../../../e2e/support/mock-provider'
import { databaseFile } from '../../store/sqlite/databases'
import { importTrace } from '../../engine/imports/import-trace'
import { LEASE_MS } from '../../engine/lease'
import { requestAt } from '../../engine/runs/inspect-run'
import { headOf } from '../../engine/runs/runs'
import { tailRun } from '../../engine/runs/tail-run'
import { testEngine } from '../../engine/runs/runs.test-support'
import { connect } from '../../store/sqlite/connect'
import { withJson } from '../model-request'
import { finalError, writeAnswer } from '../wires/write-reply'
import { recordingProxy, user } from './recording.test-support'

const streamed = {
  model: 'gpt-4o',
  stream: true,
  stream_options: { include_usage: true },
  messages: [user('Hello there')],
}
const never = new Promise(() => {})

test('another process sees the run, and its text, while the reply streams', async () => {
  let release
  const hold = new Promise((resolve) => (release = resolve))
  const { post, runs, folder } = await recordingProxy(() => ({ text: 'One two thr', hold }))
  const response = await post('/chat/completions', streamed)
  const [{ id, listing }] = await runs()
  expect(listing.status).toBe('running')
  const { engine } = await testEngine(folder)
  const seen = []
  for await (const lines of tailRun(engine, id, 0, new AbortController().signal, (await headOf(engine, id)).revision))
    for (const line of lines) {
      seen.push(line.type === 'draft' ? line.text : line.type)
      if (line.type === 'draft') release()
    }
  expect(seen.slice(-4)).toEqual(['model-started', 'One two ', 'model-replied', 'turn-stopped'])
  expect(await response.text()).toContain('[DONE]')
})

test('a client that hangs up cancels the call, whose cost is then unknown', async () => {
  const { post, runs, mock } = await recordingProxy(() => ({ text: 'Half', hold: never }))
  const reader = (await post('/chat/completions', streamed)).body.getReader()
  await reader.read()
  await reader.cancel()
  expect(await mock.requests[0].abandoned).toBe(true)
  const [{ run, costUsd }] = await runs()
  expect(run.decisions[0].ended).toMatchObject({ error: { kind: 'stopped' }, parts: [{ text: 'Half' }] })
  expect(costUsd).toBeNull()
})

test.each([true, false])(
  'a whole reply counts though its connection stays open (the client hangs up: %s)',
  async (hangsUp) => {
    async function* lingering(body) {
      yield* body
      await never
    }
    async function send(request) {
      const reply = writeAnswer(request, { text: 'Whole.', usage: { input: 7, output: 3 } })
      return { ...reply, body: lingering(reply.body) }
    }
    const { post, runs } = await recordingProxy(script(), { send })
    for (const more of [[], [{ role: 'assistant', content: 'Whole.' }, user('More')]]) {
      const { body } = await post('/chat/completions', { ...streamed, messages: [...streamed.messages, ...more] })
      for await (const chunk of body.values({ preventCancel: !hangsUp }))
        if (Buffer.from(chunk).includes('[DONE]')) break
    }
    expect(await runs()).toMatchObject([{ answer: 'Whole.', usage: { inputTokens: 14, outputTokens: 6 } }])
  },
)

test('a locked database holds up no request, and the record is made once it is free', async () => {
  const { chat, runs, folder, recorder } = await recordingProxy(script({ text: 'Hi.' }))
  const other = connect(databaseFile(folder))
  other.exec('BEGIN IMMEDIATE')
  const said = await chat([user('Hello')])
  expect(await recorder.flush()).toEqual([])
  expect(await chat([...said, user('More')])).toHaveLength(4)
  other.close()
  expect(await runs()).toMatchObject([{ modelCalls: 2 }])
})

test('a store that keeps failing is reported, and the bill is still known', async () => {
  const { chat, engine, recorder, problems, close } = await recordingProxy(script({ text: 'Hi.' }))
  vi.spyOn(engine.store.recordings, 'save').mockImplementation(async () => {
    vi.setSystemTime(Date.now() + 2000)
    throw new Error('The disk is full.')
  })
  expect(await chat([user('Hello')])).toHaveLength(2)
  expect(await close().finally(vi.useRealTimers)).toEqual([])
  expect(problems.at(-1)).toBe('Some model calls were passed on but not recorded. The disk is full.')
  expect((await recorder.runs())[0].run.decisions[0].ended.costUsd).toBeGreaterThan(0)
})

test('a run whose proxy died is closed by whoever finds it, and written again if the proxy had only slept', async () => {
  let release
  const hold = new Promise((resolve) => (release = resolve))
  const { post, runs, engine } = await recordingProxy(() => ({ text: 'Late.', hold }))
  const response = await post('/chat/completions', streamed)
  const [{ id }] = await runs()
  await engine.store.recordings.renew([{ id }], Date.now() - LEASE_MS)
  expect((await headOf(engine, id)).leaseUntil).toBeNull()
  expect((await engine.store.events(id)).at(-1)).toMatchObject({ type: 'turn-stopped', reason: 'interrupted' })
  release()
  await response.text()
  await expect.poll(runs).toMatchObject([{ id, answer: 'Late.', modelCalls: 1 }])
  expect((await requestAt(engine, id, 3)).body).toEqual(streamed)
})

test('an unreadable request or reply passes, and is reported', async () => {
  const echo = async ({ body }) => ({ status: 200, headers: [], body: [body.subarray(0, 5)] })
  const { post, problems, runs } = await recordingProxy(script(), { send: echo })
  const send = async (body, headers) => (await post('/chat/completions', '', { body, headers })).text()
  expect(await send('(lzma bytes)', { 'content-encoding': 'lzma' })).toBe('(lzma')
  expect(await send('{"messages": [')).toBe('{"mes')
  await send(gzipSync(JSON.stringify(streamed)), { 'content-encoding': 'gzip' })
  expect(await runs()).toMatchObject([{ listing: { title: 'Hello there' }, costUsd: null }])
  expect(problems).toEqual([
    expect.stringMatching(/not recorded: its body .*lzma/),
    expect.stringMatching(/not recorded: its body is not a JSON object/),
    expect.stringMatching(/A reply .* could not be read/),
  ])
})

test('a request and a reply in zstd pass as they are, and are billed', async () => {
  const [request, reply] = [
    'KLUv/SBfHQIAMoQOFaA5YxUaITDZ4RGJfltFF4g+JgHAJ61oJ4Bm4vC9Eq6kx2aFu3xjqpoR9+IxdhFtViFYyvlORBTNAgEAH6ZAAQ==',
    'KLUv/SCINQMAMkcWGICpbUujdNJKH6+haNIg5tDgIeCDOpHpEWsJUnFPgU5gYH5eQtdYdDShhYlhGene5tSXS8ZxTDyYLAOQYPPmbaox8WbZ419sPoUmK/Mhyn/HqmD+GdTDWAUDADqLh7BXQgQz',
  ].map((text) => Buffer.from(text, 'base64'))
  const headers = [['content-encoding', 'zstd']]
  const send = vi.fn(async () => ({ status: 200, headers, body: [reply.subarray(0, 50), reply.subarray(50)] }))
  const { post, problems, runs } = await recordingProxy(script(), { send })
  await (await post('/chat/completions', '', { body: request, headers })).arrayBuffer()
  expect(send.mock.calls[0][0].body).toEqual(request)
  expect(await runs()).toMatchObject([
    {
      answer: 'Hi.',
      usage: { inputTokens: 30, outputTokens: 2 },
      listing: { title: expect.stringContaining('Hello hello') },
    },
  ])
  expect(problems).toEqual([])
})

test('a key is forwarded and kept nowhere, wherever it travels and whoever repeats it', async () => {
  const keys = ['bearer', 'anthropic', 'google', 'azure', 'gateway', 'query'].map((name) => `planted${name}`)
  const all = keys.join(' ')
  const replies = [
    { status: 401, body: { error: { message: `Wrong: ${all}` } } },
    { text: all, calls: [{ name: 'look', args: { all } }] },
  ]
  const { post, mock, runs, engine, folder, close, problems } = await recordingProxy((_, index) => replies[index])
  const [bearer, anthropic, google, azure, gateway, query] = keys
  const headers = {
    authorization: `Bearer ${bearer}`,
    'x-api-key': anthropic,
    'x-goog-api-key': google,
    'api-key': azure,
    'helicone-auth': gateway,
    'x-turnscope-label': `leak=${bearer}`,
  }
  while (mock.requests.length < replies.length)
    await (
      await post(`/chat/completions?key=${query}`, { ...streamed, user: all, messages: [user(all)] }, { headers })
    ).text()
  expect(mock.requests[0]).toMatchObject({
    path: `/v1/chat/completions?key=${query}`,
    headers: { 'x-api-key': anthropic },
    body: { user: all },
  })
  const [{ id, run }] = await runs()
  const raw = await Promise.all(run.decisions.map(({ started }) => requestAt(engine, id, started.seq)))
  await close()
  const files = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'latin1'))
  expect(raw).toHaveLength(2)
  expect(JSON.stringify([run.events, raw, problems, files])).not.toContain('planted')
})

test('a header that only looks like a key’s takes nothing out of the record', async () => {
  const { chat, runs } = await recordingProxy(script({ text: 'Ask anthropic.' }))
  await chat([user('Who?')], { headers: { 'x-portkey-provider': 'anthropic', 'idempotency-key': 'anthropic' } })
  expect(await runs()).toMatchObject([{ answer: 'Ask anthropic.' }])
})

test('what outer layers did is marked: an edit, a person’s reply and a stop', async () => {
  let count = 0
  const layer = (next) => (request) => {
    if (++count === 1) return next(request)
    const { messages, ...body } = request.json()
    const result = messages[2]
    const edited = withJson(request, { ...body, messages: messages.with(2, { ...result, content: 'Cut.' }) })
    const changed = { ...edited, edits: [{ call: result.tool_call_id, result: result.content, by: 'person' }] }
    if (count === 2) return next({ ...changed, answer: writeAnswer(request, { text: 'Mine.' }) })
    return next({ ...changed, answer: finalError('chat', 'Enough.'), stop: { reason: 'cost-cap', message: 'Enough.' } })
  }
  const { chat, runs, mock } = await recordingProxy(script({ calls: [{ name: 'look', args: {} }] }), {
    layers: [layer],
  })
  await chat([...(await chat(await chat([user('Hello')], { result: 'A long result.' }))), user('More')])
  const [{ run, stopReason }] = await runs()
  const [call] = run.calls.values()
  expect(mock.requests).toHaveLength(1)
  expect(call).toMatchObject({
    attempts: [{ ended: { result: [{ text: 'A long result.' }] } }],
    observed: { edited: true, content: [{ text: 'Cut.' }] },
  })
  expect(run.decisions.slice(1).map(({ ended }) => ended)).toMatchObject([
    { edited: true, costUsd: 0, parts: [{ text: 'Mine.' }] },
  ])
  expect([stopReason, run.main.turns.length]).toEqual(['cost-cap', 2])
})

test('a call that a log holds too is counted once, and priced by the model that served it', async () => {
  const response = {
    id: 'chatcmpl-9aB3cD4eF5gH6iJ7kL8m',
    model: 'gpt-4o',
    created: 1_750_000_000,
    choices: [{ message: { role: 'assistant', content: 'Hello.' }, finish_reason: 'stop' }],
    usage: { prompt_tokens: 1e6, completion_tokens: 0 },
  }
  const { chat, runs, engine } = await recordingProxy(() => ({ body: response }))
  await importTrace(engine, [Buffer.from(JSON.stringify({ request: { messages: [user('Hi')] }, response }))])
  await chat([user('Hi')], { model: 'my-deployment' })
  expect(
    (await runs()).map(({ listing, modelCalls, costUsd }) => [listing.source === 'proxy', modelCalls, costUsd || 0]),
  ).toEqual([
    [false, 0, 0],
    [true, 1, 2.5],
  ])
})

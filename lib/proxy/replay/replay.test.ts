import { readFileSync } from 'node:fs'
import Anthropic from '@anthropic-ai/sdk'
import { describe, expect, test } from 'vitest'
import { runSdkAgent, SDK_AGENTS } from '../../../e2e/clients/sdk-agent.js'
import { SAMPLE_KEY } from '../../redaction/secrets'
import { withJson } from '../model-request'
import { asking, post, recorded, replayed, weather } from './replay.test-support'

const agent =
  (name, changes = {}, stream = false) =>
  (env) =>
    runSdkAgent(name, { ...env, ...changes }, stream)

describe.for(SDK_AGENTS)('on the official SDK, %s', (name) => {
  test.for([false, true])('replays either way what was streamed: %s', async (stream) => {
    const { text } = await recorded(agent(name, {}, stream), weather('Oslo', 'Bergen'))
    expect(text).not.toContain('made-up')
    for (const now of [false, true])
      expect(await replayed(text, agent(name, {}, now))).toMatchObject({
        answer: 'It snows.',
        calls: 2,
        difference: null,
      })
  })

  test('stops at the first difference, with an error that is not retried', async () => {
    const { text } = await recorded(agent(name))
    for (const [changes, kind, call, diff] of [
      [{ PROMPT: 'And in Rome?' }, 'prompt', 1, /^- What is the weather in Oslo\?\n\+ And in Rome\?$/],
      [{ SYSTEM: 'Be brief.' }, 'prompt', 1, /^- You report the weather.\n\+ Be brief.$/],
      [{ TOOL_DESCRIPTION: 'Forecasts.' }, 'catalog', 1, /\n- +"description": "Gives.*\n\+ +"description": "Forecasts/],
      [{ WEATHER: 'Rain.' }, 'observation', 2, /^- .*Snow in Oslo.*\n\+ .*Rain/],
    ]) {
      const { difference, answer, calls } = await replayed(text, agent(name, changes))
      expect(difference).toMatchObject({ kind, call, diff: expect.stringMatching(diff) })
      expect([answer.status, calls]).toEqual([400, call - 1])
    }
  })
})

// People commit recordings, so a change to how requests are read must not fail theirs. Never write this file again.
test('a recording of version 1 still replays', async () => {
  const text = readFileSync(new URL('fixtures/version-1.json', import.meta.url), 'utf8')
  const all = (env) => Promise.all(SDK_AGENTS.map((name) => agent(name)(env)))
  expect(await replayed(text, all)).toMatchObject({ calls: 10, difference: null })
})

test('a call too few and a call too many both differ', async () => {
  const { text } = await recorded(asking('a', 'b'), () => ({ text: 'Yes.' }))
  expect((await replayed(text, asking('a'))).difference).toMatchObject({
    kind: 'missing-call',
    call: 2,
    diff: '- user: b',
  })
  expect((await replayed(text, asking())).difference).toMatchObject({ kind: 'missing-call', call: 1 })
  for (const prompts of ['abc', 'aab'])
    expect((await replayed(text, asking(...prompts))).difference).toMatchObject({ kind: 'extra-call' })
})

test('parallel conversations may come in any order, and each keeps its own replies', async () => {
  const cities = ['Oslo', 'Bergen', 'Bodø']
  const all =
    (order, changes = {}) =>
    (env) =>
      Promise.all(order.map((city) => agent('chained', { PROMPT: city, ...changes[city] })(env)))
  const { text } = await recorded(all(cities), ({ items }) =>
    items.length > 1
      ? { text: items.at(-1).text }
      : { calls: [{ name: 'get_weather', args: { city: items[0].text } }] },
  )
  expect(await replayed(text, all(cities.toReversed()))).toMatchObject({
    answer: ['Snow in Bodø.', 'Snow in Bergen.', 'Snow in Oslo.'],
    difference: null,
  })
  const { difference } = await replayed(text, all(cities, { Bergen: { WEATHER: 'Rain.' } }))
  expect(difference.diff).toBe('- Snow in Bergen.\n+ Rain.')
})

test('the model and its settings count, and ids, cache marks and order do not', async () => {
  const request =
    ({ ids = ['a', 'b'], order = (list) => list, mark = {}, ...fields }) =>
    (env) =>
      post(`${env.ANTHROPIC_BASE_URL}/v1/messages`, {
        model: 'claude-2025-01-01',
        metadata: { user_id: ids[0] },
        tools: order([{ name: 'one', ...mark }, { name: 'two' }]),
        messages: [
          { role: 'user', content: [{ type: 'text', text: 'Go', ...mark }] },
          { role: 'assistant', content: ids.map((id, n) => ({ type: 'tool_use', id, name: 'one', input: { n } })) },
          {
            role: 'user',
            content: order(ids.map((id, n) => ({ type: 'tool_result', tool_use_id: id, content: `${n}` }))),
          },
        ],
        ...fields,
      }).then((reply) => reply.json())
  const { text } = await recorded(request({}), undefined, { varies: ['date'] })
  const kindOf = async (changes) => (await replayed(text, request(changes))).difference?.kind
  expect(
    await kindOf({ ids: ['y', 'x'], order: (list) => list.toReversed(), mark: { cache_control: {} } }),
  ).toBeUndefined()
  expect(await kindOf({ model: 'claude-2026-01-01' })).toBe('model')
  expect(await kindOf({ temperature: 1 })).toBe('settings')
  expect((await replayed(text, request({ tools: [{ name: 'one' }] }))).difference.message).toBe(
    'In call 1, the tool two is missing.',
  )
})

test('another image differs, whatever varies', async () => {
  const showing = (data) => asking([{ type: 'image_url', image_url: { url: `data:image/png;base64,${data}` } }])
  const { text } = await recorded(showing('AAAA'), undefined, { varies: ['id', 'number'] })
  expect((await replayed(text, showing('AAAA'))).difference).toBeNull()
  expect((await replayed(text, showing('BBBB'))).difference.kind).toBe('prompt')
})

test('what varies is passed over, and carried into the replies', async () => {
  const echo = ({ items }) => ({ text: items[0].text })
  const then = 'On 2027-01-02, ticket T-1234567 in /home/ada/project/a.txt'
  const now = 'On 2028-11-30, ticket T-7654321 in /ci/job/a.txt'
  const folders = { working: '/ci/job', home: '/root' }
  const varied = async (...varies) =>
    replayed((await recorded(asking(then), echo, { varies })).text, asking(now), folders)
  expect(await varied('date', String.raw`/T-\d+/`)).toMatchObject({ answer: [now], difference: null })
  expect((await varied(String.raw`T-\d+`)).difference).toMatchObject({
    varies: 'date',
    diff: '- On 2027-01-02, ticket <varies> in <folder>/a.txt\n+ On 2028-11-30, ticket <varies> in <folder>/a.txt',
  })
})

test('a secret is in neither the file nor a diff, and still matches', async () => {
  const using = (secret, rest = '') => agent('anthropic', { WEATHER: `The key is ${secret}${rest}. Snow.` }, true)
  const other = SAMPLE_KEY.replace('0000', '1111')
  const { text } = await recorded(using(SAMPLE_KEY), (request, index) =>
    index === 0 ? { calls: [{ name: 'get_weather', args: { city: SAMPLE_KEY } }] } : { text: `made-up-anthropic-key` },
  )
  expect(text).not.toMatch(/SAMPLE|made-up/)
  for (const secret of [SAMPLE_KEY, other, 'dummy']) expect((await replayed(text, using(secret))).difference).toBeNull()
  const { diff } = (await replayed(text, using(other, ' or none'))).difference
  expect(diff).toBe('- The key is <secret>. Snow.\n+ The key is <secret> or none. Snow.')
})

test('signed thinking comes back as it was, even if its signature looks like a key', async () => {
  const content = [
    { type: 'thinking', thinking: 'Hm.', signature: `Eo-${SAMPLE_KEY}` },
    { type: 'redacted_thinking', data: `Eo-${SAMPLE_KEY}` },
    { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: 'snow' } },
  ]
  const body = {
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    content,
    usage: { input_tokens: 1, output_tokens: 2 },
  }
  const request = { model: 'm', max_tokens: 9, messages: [{ role: 'user', content: 'Hi' }] }
  const messages = (env) => new Anthropic({ baseURL: env.ANTHROPIC_BASE_URL, apiKey: 'none' }).messages
  const { text } = await recorded(
    (env) => messages(env).create(request),
    () => ({ body, gzip: true }),
  )
  const { answer } = await replayed(text, (env) => messages(env).stream(request).finalMessage())
  expect(answer).toMatchObject(body)
})

test('a provider error is served again, and its retry is counted', async () => {
  const { text } = await recorded(agent('chat'), (request, index) =>
    index === 0 ? { status: 429, headers: { 'retry-after-ms': '1' } } : weather('Oslo')(request, index),
  )
  expect(await replayed(text, agent('chat'))).toMatchObject({ answer: 'It snows.', calls: 3, difference: null })
})

test('a call that the client abandoned need not be made, and a stream that broke breaks again', async () => {
  const streaming = (content, signal) => (env) =>
    post(
      `${env.OPENAI_BASE_URL}/chat/completions`,
      { model: 'm', stream: true, messages: [{ role: 'user', content }] },
      { signal },
    )
  const hangUp = new AbortController()
  const { text } = await recorded(
    async (env) => {
      await (await streaming('title', hangUp.signal)(env)).body.getReader().read()
      hangUp.abort()
      await (await streaming('question')(env)).text()
    },
    (_, index) => (index === 0 ? { text: 'A', hold: new Promise(() => {}) } : { text: 'B', finish: 'none' }),
  )
  expect(JSON.parse(text).calls.map(({ reply }) => reply.cut)).toEqual(['abandoned', 'broken'])
  const { answer, difference } = await replayed(text, async (env) => (await streaming('question')(env)).text())
  expect([answer instanceof Error, difference]).toEqual([true, null])
})

test('what is no model call is answered too', async () => {
  const listing = (path) => async (env) => (await fetch(env.OPENAI_BASE_URL + path)).json()
  const { text, answer } = await recorded(listing('/models'))
  expect(await replayed(text, listing('/models'))).toMatchObject({ answer, notes: [] })
  const counting = (input) => async (env) =>
    (await post(`${env.OPENAI_BASE_URL}/responses/input_tokens`, { input })).json()
  const counted = await recorded(counting('a'))
  expect(counted.mock.countRequests[0].body).toEqual({ input: 'a' })
  expect(await replayed(counted.text, counting('a'))).toMatchObject({ answer: counted.answer, notes: [] })
  expect((await replayed(counted.text, counting('b'))).notes).toEqual([expect.stringContaining('was not as recorded')])
  expect((await replayed(text, listing('/files'))).notes).toEqual([expect.stringContaining('GET openai files')])
})

test('another text to embed is a difference, unless that may vary', async () => {
  const embedding = (input) => async (env) => (await post(`${env.OPENAI_BASE_URL}/embeddings`, { input })).json()
  const body = { data: [{ embedding: [0.5] }] }
  const { text } = await recorded(embedding('Orders of 2027-01-02'), () => ({ body }), { varies: ['date'] })
  expect(await replayed(text, embedding('Orders of 2027-03-04'))).toMatchObject({ answer: body, difference: null })
  expect((await replayed(text, embedding('Refunds of 2027-01-02'))).difference).toMatchObject({
    message: 'Before call 1, POST openai embeddings differs.',
    diff: expect.stringMatching(/^- .*Orders.*\n\+ .*Refunds/),
  })
})

test('the file holds what the command sent, whatever a layer made of it', async () => {
  const rewriting = (next) => (request) => next(withJson(request, { ...request.json(), system: 'Changed.' }))
  const { text, mock } = await recorded(agent('anthropic'), undefined, { layers: [rewriting] })
  expect(mock.requests[0].system).toBe('Changed.')
  expect((await replayed(text, agent('anthropic'))).difference).toBeNull()
})

import { describe, expect, test } from 'vitest'
import { runSdkAgent, SDK_AGENTS } from '../../../e2e/clients/sdk-agent'
import { script } from '../../../e2e/support/mock-provider'
import { requestAt } from '../../engine/runs/inspect-run'
import { forkAt } from '../../engine/turns/turns'
import { forkScenario } from '../../import/fork-scenario'
import { SAMPLE_KEY } from '../../redaction/secrets'
import { RunEvent } from '../../trace/events'
import { msBetween } from '../../trace/run'
import { storedLaunch } from '../replay/stored-launch'
import { openVariantLayer } from '../variant/variant-layer'
import { recordingProxy, TOOLS, totalsOf, user } from './recording.test-support'

const weather = (gzip = false) =>
  script({ reasoning: 'Hm.', calls: [{ name: 'get_weather', args: { city: 'Oslo' } }], gzip }, { text: 'Snow.', gzip })

describe.each(SDK_AGENTS)('the %s SDK agent', (name) => {
  test.each([
    [false, false],
    [true, false],
    [true, true],
  ])('is one run with the real prompt, catalog, requests and bill (stream %s, gzip %s)', async (stream, gzip) => {
    const { env, mock, runs, engine, problems } = await recordingProxy(weather(gzip))
    expect(await runSdkAgent(name, env, stream)).toBe('Snow.')
    const [recorded, ...others] = await runs()
    expect([others, problems]).toEqual([[], []])
    expect(totalsOf([recorded])).toEqual(mock.totals())
    expect(recorded).toMatchObject({
      answer: 'Snow.',
      stopReason: 'answered',
      toolCalls: [
        { name: 'get_weather', requestedArgs: { city: 'Oslo' }, observation: expect.stringContaining('Snow in Oslo.') },
      ],
      listing: { source: 'proxy', status: 'stopped', turns: 1, title: 'What is the weather in Oslo?' },
    })
    expect(recorded.costUsd).toBeGreaterThan(0)
    const { main, decisions, events } = recorded.run
    expect(main.setup).toMatchObject({
      system: { text: 'You report the weather.' },
      catalog: [{ name: 'get_weather' }],
    })
    expect(events.filter(({ type }) => /^context-(added|edited)|setup-changed/.test(type))).toEqual([])
    for (const [index, { started }] of decisions.entries())
      expect((await requestAt(engine, recorded.id, started.seq)).body).toEqual(mock.requests[index].body)
  })
})

test('a recorded run with a retry fits the run file’s schema, and can be forked', async () => {
  const limited = { status: 429, headers: { 'retry-after-ms': '1' } }
  const { env, runs, engine } = await recordingProxy((request, index) => (index ? weather()(request, index) : limited))
  await runSdkAgent('chat', env)
  const [{ id, run }] = await runs()
  expect(RunEvent.array().parse(run.events)).toEqual(run.events)
  const step = run.decisions[2].started.seq
  const scenario = { ...forkScenario(run, step), model: { provider: 'human', id: 'human' } }
  const fork = await forkAt(engine, id, { step, edits: {}, scenario })
  await fork.done
  expect(fork.run.paused.waitsFor).toBe('reply')
  expect(fork.run.main.items.map(({ kind }) => kind)).toEqual(['user', 'model', 'observation'])
})

test.each([undefined, 'window:200'])(
  'a call of /responses/compact is billed in its run (policy: %s)',
  async (policy) => {
    const output = [user('Hello'), { type: 'compaction', id: 'cmp_1', encrypted_content: 'gAAAA' }]
    const usage = { input_tokens: 9000, output_tokens: 400 }
    const compacted = { id: 'resp_c', object: 'response.compaction', output, usage }
    const { post, runs, problems, engine, mock } = await recordingProxy(
      ({ path }) => (path.endsWith('/compact') ? { body: compacted } : { text: 'Hi.' }),
      { layers: policy ? [openVariantLayer({ policy: [policy] }).layer] : [] },
    )
    const first = await (await post('/responses', { model: 'gpt-5', input: 'Hello' })).json()
    const body = { model: 'gpt-5', input: [user('Hello'), ...first.output] }
    expect(await (await post('/responses/compact', body)).json()).toEqual(compacted)
    expect([mock.requests[1].body, problems]).toEqual([body, []])
    const all = await runs()
    expect(all).toMatchObject([{ modelCalls: 2, answer: 'Hi.', usage: { inputTokens: 9100, outputTokens: 420 } }])
    expect(all[0].costUsd).toBeCloseTo((9100 * 1.25 + 420 * 10) / 1e6, 8)
    expect((await storedLaunch(engine, all[0].id)).calls[1].reply.body).toMatchObject(compacted)
  },
)

test('the searches of a recorded reply are billed', async () => {
  const output = [
    { type: 'web_search_call', id: 'ws_1', status: 'completed', action: { type: 'search', query: 'rain' } },
  ]
  const body = { id: 'resp_1', object: 'response', output, usage: { input_tokens: 8000, output_tokens: 1000 } }
  const { post, runs } = await recordingProxy(() => ({ body }))
  await (await post('/responses', { model: 'gpt-5', input: 'Rain?' })).text()
  expect(await runs()).toMatchObject([{ costUsd: 0.03, listing: { costUsd: 0.03 } }])
})

test('a response that runs in the background is said to be billed too low', async () => {
  const body = { id: 'resp_1', object: 'response', background: true, status: 'queued', output: [], usage: null }
  const { post, runs, problems } = await recordingProxy(() => ({ body }))
  await (await post('/responses', { model: 'gpt-5', input: 'Hello', background: true })).text()
  expect([(await runs()).length, problems]).toEqual([1, [expect.stringContaining('background')]])
})

test('a lone tool call lasts from its reply to the next request, and parallel ones have no time', async () => {
  const look = { name: 'look', args: {} }
  const { chat, runs } = await recordingProxy(script({ calls: [look] }, { calls: [look, look] }, { text: 'Done.' }))
  await chat(await chat(await chat([user('Look.')])))
  const [{ run }] = await runs()
  const times = [...run.calls.values()].map(({ attempts: [{ started, ended }] }) => msBetween(started, ended))
  expect(times).toEqual([Math.max(0, run.decisions[1].started.at - run.decisions[0].ended.at), null, null])
})

test.each([
  ['a byte-order mark and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`],
  ['escaped keys and text', (text) => text.replaceAll('m', '\\u006d')],
  ['a repeated key', (text) => text.replace('{', '{"messages":[{"role":"user","content":"No."}],')],
  ['spaces before the commas', (text) => text.replaceAll(',', ' ,').replaceAll(':', '\t:')],
])('a body with %s is read as a plain one', async (_, write) => {
  const body = { model: 'gpt-4o', messages: [user('Hello \\'), user('there')], tools: TOOLS, stop: null }
  const { post, runs, problems, engine } = await recordingProxy(() => ({ text: 'Hi.' }))
  await (await post('/chat/completions', write(JSON.stringify(body, null, 1)))).text()
  const [{ id, run, answer }] = await runs()
  expect([answer, problems]).toEqual(['Hi.', []])
  expect((await requestAt(engine, id, run.decisions[0].started.seq)).body).toEqual(body)
})

test('an image whose bytes look like a key is kept whole, and text cannot pass for one', async () => {
  const data = `iVBORw0KGgo/AIza${'Qx7Lm2Zp9R'.repeat(20)}`
  const imageOf = (given) => ({ type: 'image', source: { type: 'base64', media_type: 'image/png', data: given } })
  const images = [imageOf(data), { type: 'image_url', image_url: { url: `data:image/png;base64,${data}` } }]
  const { chat, runs, engine } = await recordingProxy(() => ({ text: 'A cat.' }))
  await chat([user([...images, imageOf(SAMPLE_KEY)])])
  const [{ id, run }] = await runs()
  expect(run.main.items[0].content.slice(0, 2)).toMatchObject([{ base64: data }, { base64: data }])
  const { body } = await requestAt(engine, id, run.decisions[0].started.seq)
  expect(body.messages[0].content).toEqual([...images, imageOf('[removed: OpenAI key]')])
})

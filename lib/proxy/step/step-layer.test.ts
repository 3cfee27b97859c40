import OpenAI from 'openai'
import { expect, onTestFinished, test, vi } from 'vitest'
import { runSdkAgent } from '../../../e2e/clients/sdk-agent.js'
import { script } from '../../../e2e/support/mock-provider'
import { layOut } from '../../../components/state/run/layout'
import { textOf } from '../../base/content'
import { testEngine } from '../../engine/runs/runs.test-support'
import { forkAt } from '../../engine/turns/turns'
import { forkScenario } from '../../import/fork-scenario'
import { removeSecrets } from '../../redaction/secrets'
import { Release } from '../../trace/hold'
import { resultOf } from '../../trace/run'
import { keysOf } from '../recording/credentials'
import { recordingProxy, totalsOf, user } from '../recording/recording.test-support'
import { openEditLog } from '../wires/edit-log'
import { openSession } from './session'
import { stepLayer } from './step-layer'

const weatherIn = (city) => ({ calls: [{ name: 'get_weather', args: { city } }] })
const TWO_CITIES = script(weatherIn('Oslo'), weatherIn('Rome'), { text: 'Done.' })
const soon = (check) => vi.waitFor(check, { timeout: 20_000, interval: 5 })

async function stepping(respond, breakpoints = { step: true }, retryMs = 60_000) {
  const { engine } = await testEngine()
  const store = engine.store.steps
  const session = await openSession({
    store,
    title: 'agent',
    breakpoints: { step: false, tools: [], onError: false, ...breakpoints },
    onHold() {},
    onProblem: expect.fail,
  })
  const layer = stepLayer({
    session,
    log: openEditLog({ scope: '' }),
    runOf: (request) => recording.recorder.runOf(request),
    redact: (detail, request) => removeSecrets(detail, { keys: keysOf(request), shapes: true }).value,
    retryMs,
  })
  const recording = await recordingProxy(respond, { engine, layers: [layer] })
  onTestFinished(() => session.end())

  const holds = (count = 1, like = {}) =>
    soon(async () => {
      const [{ holds: held }] = await store.sessions(Date.now())
      expect(held).toMatchObject(Array(count).fill(like))
      return held
    })
  const release = (hold, action, more = {}) => store.release(hold.id, Release.parse({ action, ...more }))
  /** Lets the next hold go, and gives it with what it held. */
  async function next(action, more) {
    const [hold] = await holds()
    const detail = await store.detailOf(hold.id)
    await release(hold, action, more)
    return { ...hold, ...detail }
  }
  return { ...recording, store, session, holds, release, next }
}

const resultsIn = ({ items }) => items.flatMap(({ kind, text }) => (kind === 'result' ? text : []))

test.each(['chat', 'responses', 'anthropic', 'gemini'])(
  '%s: an edit stays in force, and the run marks it',
  async (sdk) => {
    const { env, mock, next, runs } = await stepping(TWO_CITIES)
    const answer = runSdkAgent(sdk, { ...env, PROMPT: `Weather? My key is ${env.OPENAI_API_KEY}` }, true)
    const first = await next('step')
    expect(first).toMatchObject({
      stage: 'request',
      system: 'You report the weather.',
      tools: [{ name: 'get_weather' }],
    })
    expect(JSON.stringify(first).includes(env.OPENAI_API_KEY)).toBe(sdk === 'anthropic' || sdk === 'gemini')
    const reply = await next('step')
    expect(reply).toMatchObject({ stage: 'reply', reply: { calls: [{ rawArgs: '{"city":"Oslo"}' }] } })
    const second = await next('continue', { edits: [{ index: 0, text: 'Heat wave.' }] })
    expect(second.items.at(-1)).toEqual({
      label: 'Observation from get_weather',
      text: 'Snow in Oslo.',
      isNew: true,
      index: 0,
    })
    expect(await answer).toBe('Done.')

    expect(resultsIn(mock.requests[2])).toEqual([
      expect.stringContaining('Heat wave.'),
      expect.stringContaining('Rome'),
    ])
    const [{ id, run }, ...others] = await runs()
    const [edited, plain] = run.calls.values()
    expect([edited.observed.edited, plain.observed.edited, others]).toEqual([true, undefined, []])
    // The time of a hold is no tool's.
    expect([edited, plain].map(({ attempts }) => attempts[0].ended.at)).toEqual([null, expect.any(Number)])
    expect([textOf(resultOf(edited)), reply.run, second.run]).toEqual([
      expect.stringContaining('Snow in Oslo.'),
      id,
      id,
    ])
  },
)

test.each(['chat', 'chained', 'anthropic', 'gemini'])(
  "%s: a person answers in the model's place, twice",
  async (sdk) => {
    const { env, mock, next, runs } = await stepping((_, index) =>
      index === 0 ? weatherIn('Rome') : { text: 'Done.' },
    )
    const asking = (city) => ({
      reply: { text: '', calls: [{ name: 'get_weather', rawArgs: JSON.stringify({ city }) }] },
    })
    const answer = runSdkAgent(sdk, env, true)
    await next('step', asking('Lima'))
    await next('step')
    expect((await next('continue', asking('Kyiv'))).reply.calls[0].rawArgs).toContain('Rome')
    expect(await answer).toBe('Done.')

    expect(resultsIn(mock.requests[1])).toEqual([expect.stringContaining('Lima'), expect.stringContaining('Kyiv')])
    const all = await runs()
    expect(all).toMatchObject([{ stopReason: 'answered', usage: { inputTokens: mock.totals().inputTokens } }])
    const { decisions, main } = all[0].run
    expect(all[0].estimatedUsage).toMatchObject({ inputTokens: 200, outputTokens: 40 })
    expect(decisions.map(({ ended }) => ended.edited)).toEqual([true, undefined, true, undefined])
    expect(JSON.stringify(main.items)).not.toContain('Rome')
  },
)

test.each([0, 1])('Stop at hold %i ends the agent at once, and the run says so', async (steps) => {
  const { env, mock, proxy, next, runs } = await stepping(TWO_CITIES)
  const ended = runSdkAgent('anthropic', env).catch((error) => error.message)
  if (steps) await next('step')
  await next('stop')
  expect(await ended).toContain('You stopped it.')
  const all = await runs()
  expect([all.map(({ stopReason }) => stopReason), proxy.counts.model]).toEqual([['cancelled'], 1])
  expect(totalsOf(all)).toEqual(mock.totals())
})

test('every step of a stepped run forks into the playground, with what the model was really shown', async () => {
  const { env, engine, next, runs } = await stepping(TWO_CITIES)
  const ended = runSdkAgent('anthropic', env).catch(() => {})
  for (const edits of [[], [], [{ index: 0, text: 'Heat wave.' }]]) await next('step', { edits })
  await next('step', { reply: { text: '', calls: [{ name: 'get_weather', rawArgs: '{"city":"Kyiv"}' }] } })
  await next('stop')
  await ended
  const [{ id, run }] = await runs()
  const steps = layOut(run, () => true)
    .nodes.filter(({ step }) => step.kind !== 'stop')
    .map((node) => Number.parseInt(node.id))
  const shown = []
  for (const step of steps) {
    const scenario = { ...forkScenario(run, step), model: { provider: 'human', id: '' } }
    const fork = await forkAt(engine, id, { step, edits: {}, scenario })
    await fork.done
    shown.push([
      fork.run.paused.waitsFor,
      ...fork.run.main.items.flatMap((item) => (item.content ? textOf(item.content) : [])),
    ])
  }
  expect(shown[0]).toEqual(['reply', 'What is the weather in Oslo?'])
  expect(shown.at(-1)).toEqual(['reply', 'What is the weather in Oslo?', 'Heat wave.', 'Snow in Kyiv.'])
})

test('breakpoints hold only at their tool or an error, and can be changed meanwhile', async () => {
  const respond = (request, index) => (index === 2 ? { status: 400 } : TWO_CITIES(request, index))
  const { env, store, session, holds, release, next } = await stepping(respond, { tools: ['get_weather'] })
  const ended = runSdkAgent('chat', { ...env, WEATHER: 'Error: no signal' }).catch((error) => error.status)
  const [atTool] = await holds(1, { stage: 'reply', breakpoint: 'The model asks for get_weather.' })
  await store.setBreakpoints(session.id, { step: false, tools: [], onError: true })
  await release(atTool, 'continue')
  for (let round = 0; round < 2; round++)
    expect((await next('continue')).breakpoint).toBe('get_weather returned an error.')
  expect((await next('continue')).reply.error).toBe('HTTP 400: Synthetic error 400.')
  expect(await ended).toBe(400)
})

test('a client that times out and tries again takes up its hold, and the provider is paid once', async () => {
  const { env, mock, holds, release, runs } = await stepping(() => ({ text: 'Hello.' }))
  const client = new OpenAI({ baseURL: env.OPENAI_BASE_URL, apiKey: 'none' })
  function attempt() {
    const timeout = new AbortController()
    const asked = client.chat.completions.create(
      { model: 'gpt-4o', messages: [user('Hi.')] },
      { signal: timeout.signal },
    )
    return { timeout, answer: asked.catch(() => {}) }
  }
  let latest = attempt()
  for (const stage of ['request', 'reply']) {
    const [hold] = await holds(1, { stage })
    latest.timeout.abort()
    await holds(1, { id: hold.id, isClientAway: true })
    expect([await release(hold, 'step'), await release(hold, 'stop')]).toEqual([true, false])
    latest = attempt()
  }
  expect((await latest.answer).choices[0].message.content).toBe('Hello.')
  expect([mock.requests.length, (await runs()).length]).toEqual([1, 1])
})

test('a hold goes once its client has left for good, and nothing was sent', async () => {
  const { mock, post, holds } = await stepping(TWO_CITIES, { step: true }, 1)
  const leaving = new AbortController()
  const asked = post('/chat/completions', { messages: [user('Hi.')] }, { signal: leaving.signal }).catch(() => {})
  await holds()
  leaving.abort()
  await Promise.all([asked, holds(0)])
  expect(mock.requests).toEqual([])
})

test('conversations that are held at once, even alike, are let go one by one', async () => {
  const { chat, mock, holds, release } = await stepping(() => ({ text: 'Hello.' }))
  const asked = [chat([user('Hi.')]), chat([user('Hi.')])]
  const [first, second] = await holds(2)
  await release(second, 'continue')
  await Promise.race(asked)
  await holds(1, { id: first.id })
  await release(first, 'stop')
  await Promise.all(asked)
  expect(mock.requests).toHaveLength(1)
})

test('what a killed proxy held is removed when its lease ends, and one that only slept lists it again', async () => {
  const { chat, store, holds, release } = await stepping(() => ({ text: 'Hello.' }))
  const asked = chat([user('Hi.')])
  const [hold] = await holds()
  expect([await store.sessions(Date.now() + 60_000), await store.detailOf(hold.id)]).toEqual([[], undefined])
  await holds(1, { id: hold.id })
  await release(hold, 'continue')
  expect(await asked).toHaveLength(2)
})

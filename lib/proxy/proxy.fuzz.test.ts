import { buffer } from 'node:stream/consumers'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { runSdkAgent, SDK_AGENTS } from '../../e2e/clients/sdk-agent.js'
import { startMockProvider } from '../../e2e/support/mock-provider'
import { InputError } from '../base/input-error'
import { damaged, faultsOf, pick, planted } from '../base/mutations.test-support'
import { soundRuns, testEngine } from '../engine/runs/runs.test-support'
import { redactorOf } from '../redaction/secrets'
import { Variant } from '../scenario/variant'
import { storedText } from '../store/sqlite/stored-text.test-support'
import { forward } from './forward'
import { openRecorder } from './recording/recorder'
import { startCapture } from './replay/capture'
import { readRecording } from './replay/recording-file'
import { weather } from './replay/replay.test-support'
import { startReplayer } from './replay/replayer'
import { writeRecording } from './replay/write-recording'
import { startProxy } from './start-proxy'
import { longResult } from './variant/variant.test-support'
import { openVariantLayer } from './variant/variant-layer'
import { upstreamsOf, variablesOf } from './vendors'

/** Of no known shape, so that only knowing it can remove it. */
const KEY = 'zqplanted8264'
const FOLDERS = { working: '/home/ada/project', home: '/home/ada' }
const VARIANT = { policy: 'window:100', system: 'Be brief.', overrides: { get_weather: { name: 'forecast' } } }

/** What each official SDK sends and is sent in one conversation, streamed and not. A stream is the list of its events. */
const conversations = []
const mock = await startMockProvider(async (...asked) => ({
  ...(await weather('Oslo', 'Bergen')(...asked)),
  gzip: false,
}))
afterAll(mock.close)
beforeAll(async () => {
  async function send(request) {
    const answer = await forward(request)
    const bytes = await buffer(answer.body)
    const events = [...String(bytes).matchAll(/^data: (\{.*)/gm)].map(([, data]) => JSON.parse(data))
    const { vendor, url } = request
    const path = url.pathname.slice(vendor === 'openai' ? '/v1'.length : 0) + url.search
    const reply = events.length > 0 ? events : JSON.parse(String(bytes))
    conversations.at(-1).push({ vendor, path, isStream: events.length > 0, sent: { body: request.json(), reply } })
    return { ...answer, body: [bytes] }
  }
  const proxy = await startProxy({ upstreams: upstreamsOf(mock.env), send })
  for (const name of SDK_AGENTS)
    for (const stream of [false, true]) {
      conversations.push([])
      await runSdkAgent(name, { ...mock.env, ...variablesOf(proxy.urls), WEATHER: longResult() }, stream)
    }
  await proxy.close()
})

const eventText = (event) => `${event?.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`

/** Plays a conversation through the layers, with `change` made to its requests and replies. Gives what each side got. */
async function play(options, conversation, change) {
  const exchanges = []
  async function send(request) {
    const exchange = Object.assign(exchanges.at(-1), { forwarded: String(request.body) })
    const { isStream, given } = exchange
    const headers = [['content-type', isStream ? 'text/event-stream' : 'application/json']]
    const [bytes, isFetch] = [Buffer.from(given), exchange.rounds++ > 0]
    return { status: isFetch ? 400 : 200, headers, body: [bytes.subarray(0, 99), bytes.subarray(99)] }
  }
  const proxy = await startProxy({ upstreams: upstreamsOf(mock.env), send, ...options })
  try {
    for (const { vendor, path, isStream, sent } of conversation) {
      const [body, reply] = [JSON.stringify(change(sent.body)), change(sent.reply)]
      const given = isStream ? [reply].flat().map(eventText).join('') : JSON.stringify(reply)
      exchanges.push({ body, given, isStream, rounds: 0 })
      const headers = { authorization: `Bearer ${KEY}` }
      const response = await fetch(proxy.urls[vendor] + path, { method: 'POST', body, headers })
      Object.assign(exchanges.at(-1), { status: response.status, received: await response.text() })
    }
  } finally {
    await proxy.close()
  }
  return exchanges
}

const sometimesDamaged = (next) => (value) => (next(3) === 0 ? damaged(value, next) : value)

async function recorded(engine, next, change, layers = []) {
  await engine.store.deleteRuns(await engine.store.ids({}))
  const [problems, capture] = [[], startCapture()]
  const recorder = openRecorder(engine, { onProblem: (problem) => problems.push(problem) })
  const all = [capture.layer, ...layers, recorder.layer]
  const exchanges = await play({ layers: all }, pick(conversations, next), change).finally(recorder.close)
  const file = writeRecording({ varies: [], folders: FOLDERS, ...capture.taken() }, redactorOf(capture.keys))
  return { exchanges, problems, file, runs: await soundRuns(engine) }
}

/** The message of a fault of ours, as against one that describes the input. */
const OUR_FAULT =
  /.*(Cannot read prop|is not a function|is not iterable|Cannot convert|Cannot use 'in'|Cannot destructure).*/

test('damaged requests and replies pass byte for byte, and give runs and a recording that open', async () => {
  const { engine } = await testEngine()
  const faults = await faultsOf(60, async (next) => {
    const { exchanges, problems, file } = await recorded(engine, next, sometimesDamaged(next))
    for (const { body, forwarded, given, received } of exchanges) expect([forwarded, received]).toEqual([body, given])
    expect(problems.join('\n').match(OUR_FAULT)?.[0]).toBeUndefined()
    readRecording(file, 'The recording')
  })
  expect(faults).toEqual([])
})

test('under a variant they are still passed on and answered', async () => {
  const { engine } = await testEngine()
  const faults = await faultsOf(60, async (next) => {
    const warnings = []
    const { layer, flush } = openVariantLayer(Variant.parse(VARIANT), { onProblem: (text) => warnings.push(text) })
    const { exchanges, problems } = await recorded(engine, next, sometimesDamaged(next), [layer]).finally(flush)
    for (const { status, received } of exchanges) expect(status, received).toBe(200)
    expect([...warnings, ...problems].join('\n').match(OUR_FAULT)?.[0]).toBeUndefined()
  })
  expect(faults).toEqual([])
})

test('the client’s key, anywhere in a request or reply, is in no run, recording, file or message', async () => {
  const { engine, folder } = await testEngine()
  const faults = await faultsOf(20, async (next) => {
    const { layer, flush } = openVariantLayer(Variant.parse(VARIANT), { store: engine.store.edits })
    const plant = (value) => planted(value, KEY, next)
    const { problems, file, runs } = await recorded(engine, next, plant, next(2) ? [layer] : []).finally(flush)
    const [leak] = /.{0,40}planted8264/i.exec(JSON.stringify([problems, file, runs]) + storedText(folder)) ?? []
    if (leak) throw new Error(leak)
  })
  expect(faults).toEqual([])
})

test('a damaged recording is refused in one line, or replays to a verdict', async () => {
  const { engine } = await testEngine()
  const faults = await faultsOf(60, async (next) => {
    const which = next(conversations.length)
    const { file } = await recorded(
      engine,
      () => which,
      (value) => value,
    )
    let recording
    try {
      recording = readRecording(JSON.stringify(damaged(JSON.parse(file), next)), 'The recording')
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      return expect(error.message).toMatch(/^.{10,1000}$/)
    }
    const { send, outcome } = startReplayer(recording, { folders: FOLDERS, redactor: redactorOf(() => []) })
    const exchanges = await play({ send }, conversations[which], (value) => value)
    expect(JSON.stringify([exchanges.map(({ received }) => received), outcome()]).match(OUR_FAULT)?.[0]).toBeUndefined()
  })
  expect(faults).toEqual([])
})

import fc from 'fast-check'
import { afterAll, describe, expect, onTestFinished, test } from 'vitest'
import { runSdkAgent, SDK_AGENTS } from '../../../e2e/clients/sdk-agent'
import { script, startMockProvider } from '../../../e2e/support/mock-provider'
import { startProxy } from '../start-proxy'
import { variablesOf } from '../vendors'
import { openEditLog } from './edit-log'
import { keepEdit, withKeptEdits, withObservations } from './edit-observations'
import { FORMATS } from './formats'
import { historyOf } from './history'
import { catalogOf, modelOf, systemOf, withModel, withTools } from './setup'
import { keepUnsentReply, withUnsentReplies } from './unsent-reply'
import { requestOf, upstreamsAt } from './wires.test-support'
import { withBody } from './with-body'
import { finalError, writeAnswer, writeReply } from './write-reply'

const WEATHER = { name: 'get_weather', args: { city: 'Oslo' } }
const mock = await startMockProvider(script({ calls: [WEATHER] }, { calls: [WEATHER] }, { text: 'Cold.' }))
afterAll(() => mock.close())

async function runThrough(layer, agent, stream = false) {
  mock.requests.length = 0
  const proxy = await startProxy({ upstreams: upstreamsAt(mock.origin), layers: [layer] })
  onTestFinished(() => proxy.close())
  return runSdkAgent(agent, { ...mock.env, ...variablesOf(proxy.urls) }, stream)
}

const observationsOf = (request) => historyOf(request.wire, request.json()).observations
const resultsOf = ({ items }) => items.filter(({ kind }) => kind === 'result').map(({ text }) => text)
const CALL = { reasoning: 'Hm.', text: 'Let me see.', calls: [{ name: 'get_weather', rawArgs: '{"city":"Bergen"}' }] }

describe.each(SDK_AGENTS)('the %s SDK', (agent) => {
  test.each([false, true])('accepts a written call and a written answer (streamed: %s)', async (stream) => {
    const layer = () => async (request) => {
      const [seen] = observationsOf(request)
      return writeAnswer(request, seen ? { text: `I saw: ${seen.text}` } : CALL)
    }
    expect(await runThrough(layer, agent, stream)).toBe('I saw: Snow in Bergen.')
  })

  test('shows a final error, and does not try again', async () => {
    let tries = 0
    const layer = () => async (request) => finalError(request.wire, `Stopped at try ${++tries}.`)
    await expect(runThrough(layer, agent)).rejects.toThrow('Stopped at try 1.')
  })

  test('has its prompt, catalog and model read and changed', async () => {
    const seen = new Set()
    const layer = (next) => (request) => {
      const [format, body] = [FORMATS[request.wire], request.json()]
      seen.add([systemOf(request.wire, body), catalogOf(body).map(({ name }) => name), modelOf(request) !== ''].join())
      const reworded = withTools(format.withSystem(body, 'Be brief.'), (tool) => ({ ...tool, description: 'Sky.' }))
      const added = format.withTool(reworded, { name: 'more', description: 'More.', parameters: { type: 'object' } })
      return next(withModel(withBody(request, added), 'other'))
    }
    await runThrough(layer, agent)
    expect([...seen]).toEqual(['You report the weather.,get_weather,true'])
    for (const { system, body, path } of mock.requests) {
      expect(system).toBe('Be brief.')
      expect(catalogOf(body).map(({ description }) => description)).toEqual(['Sky.', 'More.'])
      expect(body.model ?? path).toMatch(/^other$|\/other:/)
    }
  })

  test('keeps an edit to one of two like results', async () => {
    const log = openEditLog({ scope: 'test' })
    const layer = (next) => async (request) => {
      if (mock.requests.length === 1) await keepEdit(log, observationsOf(request)[0], 'Sun.')
      return next(await withKeptEdits(request, log))
    }
    await runThrough(layer, agent)
    expect(resultsOf(mock.requests[2])).toEqual([expect.stringContaining('Sun.'), expect.stringContaining('Snow')])
  })
})

test('the provider is sent a written reply that the client continues by its id', async () => {
  const log = openEditLog({ scope: 'test' })
  const layer = (next) => async (given) => {
    const request = await withUnsentReplies(given, log)
    if (given.json().previous_response_id) return next(request)
    const reply = FORMATS.responses.replyOf({ calls: CALL.calls }, 'gpt-5')
    await keepUnsentReply(log, request, reply)
    return writeReply(request, reply)
  }
  expect(await runThrough(layer, 'chained')).toBe('Cold.')
  expect(mock.requests[0].body.previous_response_id).toBeNull()
  expect(mock.requests[0].items.map(({ kind }) => kind)).toEqual(['user', 'call', 'result'])
})

test("Gemini's results without ids are paired with their calls in order", () => {
  const call = (city) => ({ functionCall: { name: 'weather', args: { city } } })
  const result = (response) => ({ function_response: { name: 'weather', response } })
  const contents = [
    { parts: [{ text: 'Hi' }] },
    { role: 'model', parts: [call('Oslo')] },
    { role: 'model', parts: [call('Rome')] },
    { role: 'user', parts: [result({ result: 'Snow' }), result({ sky: 'blue', wind: 3 })] },
  ]
  const { observations } = historyOf('gemini', { contents })
  expect(observations).toMatchObject([
    { name: 'weather', rawArgs: '{"city":"Oslo"}', text: 'Snow', sends: 0 },
    { name: 'weather', rawArgs: '{"city":"Rome"}', text: '{"sky":"blue","wind":3}' },
  ])
  const changed = withObservations('gemini', { contents }, new Map(observations.map((each) => [each, 'x'])))
  expect(changed.contents[3].parts).toEqual([result({ result: 'x' }), result({ output: 'x' })])
})

test("Codex's tools are found in their item, and a custom call's output keeps its image", () => {
  const image = { type: 'input_image', image_url: 'data:image/png;base64,AAAA' }
  const tools = [{ type: 'namespace', name: 'functions', tools: [{ type: 'custom', name: 'exec' }] }]
  const text = (words) => ({ type: 'input_text', text: words })
  const input = [
    { type: 'additional_tools', role: 'developer', tools },
    { type: 'message', role: 'developer', content: [text('Code.')] },
    { type: 'custom_tool_call', call_id: 'c', name: 'exec', input: 'ls' },
    { type: 'custom_tool_call_output', call_id: 'c', output: [text('a'), text('b'), image] },
  ]
  expect(catalogOf({ input })).toMatchObject([{ name: 'exec', custom: true }])
  expect(systemOf('responses', { input })).toBe('Code.')
  const added = FORMATS.responses.withTool({ input }, { name: 'more', description: '', parameters: {} })
  expect([added.tools, catalogOf(added).length]).toEqual([undefined, 2])
  const [seen] = historyOf('responses', { input }).observations
  expect(seen).toMatchObject({ name: 'exec', text: 'a\nb' })
  expect(withObservations('responses', { input }, new Map([[seen, 'x']])).input[3].output).toEqual([text('x'), image])
})

test('what is not changed keeps its bytes', () => {
  const kept = '{"input": {"id": 1234567890123456789, "2": 1.0, "1": "\\u00e9\\\\", "a,:[": []}}'
  const request = requestOf('chat', ` {"seed": 9007199254740993, "n": 1, "messages": [ ${kept}, {"a": 1} ]}`)
  const body = request.json()
  const once = withBody(request, { ...body, n: 2, messages: [{}, body.messages[0]] })
  expect(withModel(once, 'm').body.toString()).toBe(
    `{"seed": 9007199254740993,"n":2,"messages":[{},${kept}],"model":"m"}`,
  )
})

test('a body is written right, whichever of its parts are kept', () => {
  const copied = (value, depth) =>
    depth === 0 || typeof value !== 'object' || !value
      ? value
      : Array.isArray(value)
        ? value.map((member) => copied(member, depth - 1))
        : Object.fromEntries(Object.entries(value).map(([key, member]) => [key, copied(member, depth - 1)]))
  const bodies = fc.dictionary(fc.string(), fc.jsonValue({ stringUnit: 'binary', maxDepth: 4 }))
  fc.assert(
    fc.property(bodies, fc.nat(2), fc.nat(4), (body, spaces, depth) => {
      const request = requestOf('chat', JSON.stringify(body, null, spaces))
      const written = withBody(request, copied(request.json(), depth)).body.toString()
      expect(JSON.stringify(JSON.parse(written))).toBe(JSON.stringify(body))
    }),
    { seed: 17, numRuns: 300 },
  )
})

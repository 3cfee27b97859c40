import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { SDK_AGENTS } from '../../../e2e/clients/sdk-agent'
import { textOf } from '../../base/content'
import { sumOf } from '../../base/sum'
import { readResponse } from '../../import/messages/exchange'
import { parsed } from '../../import/json'
import { FORMATS } from '../wires/formats'
import { WIRES } from '../wires/wires.test-support'
import { MOST_ROUNDS } from './rounds'
import { fetchOf, longResult, OWN, resultsOf, startRig } from './variant.test-support'

const { mock, replies: waiting, begin } = await startRig()
const WINDOW = { policy: 'window:200' }

function gate() {
  let resolve
  return { promise: new Promise((done) => (resolve = done)), resolve }
}

function usageIn(received) {
  const usages = received.map((text) => readResponse(parsed(text) ?? text).reply.usage)
  const sum = (key) => sumOf(usages, (usage) => usage[key])
  return { inputTokens: sum('inputTokens'), outputTokens: sum('outputTokens'), cacheReadTokens: sum('cacheReadTokens') }
}

/** Each request holds the one before it, byte for byte, up to the end of its messages. */
function expectExtensions() {
  for (const [index, { raw, body, wire }] of mock.requests.slice(1).entries()) {
    const before = mock.requests[index]
    const key = FORMATS[wire].itemsKey
    const prefix = JSON.stringify(before.body[key]).slice(0, -1)
    expect(before.raw).toContain(prefix)
    expect(raw).toContain(`${prefix},`)
    expect({ ...body, [key]: null }).toEqual({ ...before.body, [key]: null })
  }
}

describe.each(SDK_AGENTS)('an agent on the %s SDK', (agent) => {
  test.each([
    [false, false],
    [true, false],
    [false, true],
    [true, true],
  ])('never meets a fetch (streamed: %s, restarts: %s)', async (stream, restarts) => {
    const replies = [
      { calls: [OWN] },
      { reasoning: 'I need more.', text: 'Reading on.', calls: [fetchOf({ page: 2 })], gzip: true },
      { reasoning: 'And both.', text: 'Asking again.', calls: [fetchOf({ search: 'station 57' }), OWN] },
      { calls: [fetchOf({ page: 3 }), fetchOf({ page: 99 })] },
      { text: 'It blows 399 knots.' },
    ]
    const { runSdk, received } = begin(WINDOW, replies, { restarts, storesLeast: restarts })
    expect(await runSdk(agent, stream)).toBe('It blows 399 knots.')

    expect(received).toHaveLength(3)
    expect(received.join()).not.toContain('read_result')
    expect(mock.totals()).toEqual({ modelCalls: 5, ...usageIn(received) })
    for (const { tools } of mock.requests) expect(tools).toEqual(['get_weather', 'read_result'])
    expect(resultsOf(mock.requests[4]).map((text) => /Page \d+|1 match|no_such_page/.exec(text)?.[0])).toEqual([
      'Page 1',
      'Page 2',
      '1 match',
      'Page 1',
      'Page 3',
      'no_such_page',
    ])
    const said = mock.requests[4].items.filter(({ kind }) => kind === 'model').map(({ text }) => text)
    expect(said).toEqual(['Reading on.', 'Asking again.'])
    if (agent !== 'chained') expectExtensions()
  })

  test('is told of a round that fails after its stream began', async () => {
    const body = { error: { type: 'invalid_request_error', message: 'Too long.' } }
    const { runSdk } = begin(WINDOW, [{ calls: [OWN] }, { calls: [fetchOf({})] }, { status: 400, body }])
    await expect(runSdk(agent, true)).rejects.toThrow(agent === 'gemini' ? /Too long|Incomplete JSON/ : 'Too long.')
  })
})

describe.each(WIRES)('%s', (wire) => {
  test('text streams before the reply ends, in every round', async () => {
    const gates = [gate(), gate()]
    const { agentOn, received } = begin(WINDOW, [
      { calls: [OWN] },
      { text: 'First.', calls: [fetchOf({})], hold: gates[0].promise },
      { text: 'Second.', hold: gates[1].promise },
    ])
    const turn = agentOn(wire, true)('Hi')
    for (const [index, text] of ['First.', 'Second.'].entries()) {
      await expect.poll(() => received[1], { interval: 2 }).toContain(text)
      gates[index].resolve()
    }
    expect(textOf(readResponse(await turn).reply.parts)).toMatch(/^First\.\n+Second\.$/)
  })

  test('a model that only fetches is refused, and then stopped', async () => {
    const fetches = Array.from({ length: 50 }, () => ({ calls: [fetchOf({ page: 2 })] }))
    const { agentOn } = begin(WINDOW, [{ calls: [OWN] }, ...fetches])
    await expect(agentOn(wire, wire !== 'gemini')('Hi')).rejects.toThrow(`after ${MOST_ROUNDS} rounds`)
    expect(mock.requests).toHaveLength(1 + MOST_ROUNDS + 2)
    expect(resultsOf(mock.requests.at(-1)).slice(-2)).toEqual([
      expect.stringContaining('Page 2'),
      expect.stringContaining('fetch_limit'),
    ])
  })

  test('a round that is rate-limited is sent again', async () => {
    const limited = { status: 429, headers: { 'retry-after': '0' } }
    const { agentOn } = begin(WINDOW, [{ calls: [OWN] }, { calls: [fetchOf({})] }, limited, { text: 'Windy.' }])
    expect(textOf(readResponse(await agentOn(wire, true)('Hi')).reply.parts)).toBe('Windy.')
    expect(mock.requests[3].raw).toBe(mock.requests[2].raw)
  })

  test('a fetch that was cut off is not answered, and the client learns of the cut', async () => {
    const { agentOn } = begin(WINDOW, [{ calls: [OWN] }, { text: 'Well', calls: [fetchOf({})], finish: 'length' }])
    expect(readResponse(await agentOn(wire, true)('Hi')).reply.finish).toMatch(/length|max/i)
    expect(mock.requests).toHaveLength(2)
  })

  test('conversations that open alike share neither rounds nor results', async () => {
    const { agentOn } = begin(WINDOW, [{ calls: [OWN] }, { text: 'Ann’s?', calls: [fetchOf({})] }])
    await agentOn(wire, false, () => longResult('Ann'))('Hi')
    const [result] = /r\d{12}/.exec(mock.requests[1].raw)
    mock.requests.length = 0
    waiting.push({ calls: [OWN] }, { text: 'Done.' }, { calls: [fetchOf({ result })] })
    const second = agentOn(wire, false, () => longResult('Bob'))
    await second('Hi')
    await second('And?')
    expect(resultsOf(mock.requests.at(-1))).toEqual([
      expect.stringContaining('Bob'),
      expect.stringContaining('unknown_result'),
    ])
    expect(mock.requests.at(-1).raw).not.toContain('Ann')
  })
})

test('each request upstream extends the one before it', async () => {
  const call = fc.constantFrom(OWN, fetchOf({ page: 2 }), fetchOf({ search: 'wind' }), fetchOf({ result: 'r1' }))
  const words = fc.constantFrom(undefined, 'Yes.', 'Let me “see”.\n')
  const reply = fc.record({ reasoning: words, text: words, calls: fc.array(call, { maxLength: 3 }) })
  const cases = fc.record({
    wire: fc.constantFrom(...WIRES),
    streamed: fc.boolean(),
    restarts: fc.boolean(),
    storesLeast: fc.boolean(),
    hasRandomIds: fc.boolean(),
    policy: fc.constantFrom('window:200', 'window:120', 'head:100', 'compact', 'pick:a'),
    replies: fc.array(reply, { minLength: 3, maxLength: 8 }),
  })
  const check = async ({ wire, streamed, policy, replies, hasRandomIds, ...options }) => {
    const script = replies.map(({ calls, text, reasoning }, index) => {
      const asked = calls.filter((each) => each === OWN || policy.startsWith('window'))
      const withId = (each, place) => ({
        ...each,
        id: hasRandomIds ? `call_Qx7Lm2Zp9Rt4Vb${index}${place}` : undefined,
      })
      return { reasoning, text: asked.length > 0 ? text : (text ?? 'No.'), calls: asked.map(withId) }
    })
    const { agentOn, received } = begin({ policy, system: 'Be brief.' }, script, options)
    let count = 0
    const results = ['Calm.', longResult(), '{\n  "a": [1, 2],\n  "b": "c"\n}']
    const turn = agentOn(wire, streamed, () => results[++count % 3])
    while (mock.requests.length <= script.length) await turn('Go on.')

    expectExtensions()
    expect(mock.totals()).toMatchObject(usageIn(received))
    const { items, raw } = mock.requests.at(-1)
    const calls = items.filter(({ kind }) => kind === 'call').map(({ text }) => text)
    expect(calls).toEqual(script.flatMap((each) => each.calls.map(({ name }) => name)))
    expect(resultsOf({ items }).filter(Boolean)).toHaveLength(calls.length)
    const signed = script.filter(({ reasoning, calls }) =>
      wire === 'gemini' ? calls.length > 0 : wire !== 'chat' && reasoning,
    )
    expect(raw.match(/"(?:signature|thoughtSignature|encrypted_content)"/g) ?? []).toHaveLength(signed.length)
  }
  await fc.assert(fc.asyncProperty(cases, check), { seed: 18, numRuns: 40 })
})

import { describe, expect, test } from 'vitest'
import { SDK_AGENTS } from '../../../e2e/clients/sdk-agent'
import { sse } from '../../../e2e/support/mock-provider'
import { STUB } from '../../policies/policy'
import { applyVariant } from '../../variants/apply-variant'
import { FORMATS } from '../wires/formats'
import { historyOf } from '../wires/history'
import { catalogOf } from '../wires/setup'
import { WIRES } from '../wires/wires.test-support'
import { fetchOf, longResult, OWN, resultsOf, startRig } from './variant.test-support'

const { mock, begin } = await startRig()
const WINDOW = { policy: 'window:200' }
const last = () => mock.requests.at(-1)
const MARK = { cache_control: { type: 'ephemeral' } }
const tool = (name, more = {}) => ({ name, description: name, input_schema: { type: 'object' }, ...more })

const claudeBody = (content, more = {}) => ({
  model: 'claude',
  tools: [tool('get_weather')],
  messages: [
    { role: 'user', content: 'Hi' },
    { role: 'assistant', content: [{ type: 'tool_use', id: 'a', name: 'get_weather', input: {} }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content }] },
  ],
  ...more,
})

describe.each(SDK_AGENTS)('an agent on the %s SDK', (agent) => {
  test.each([false, true])('gets the wording, prompt, model and policy of a variant (streamed: %s)', async (stream) => {
    const variant = {
      system: 'Be brief.',
      model: { provider: 'compatible', id: 'cheaper' },
      policy: 'get_weather=head:50',
      overrides: { get_weather: { name: 'sky', description: 'The sky.', parameterDescriptions: { city: 'A town.' } } },
    }
    const { runSdk, received, problems } = begin(variant, [{ calls: [{ ...OWN, name: 'sky' }] }, { text: 'Cold.' }])
    expect(await runSdk(agent, stream)).toBe('Cold.')
    expect(received[0]).toContain('get_weather')
    expect(received[0]).not.toContain('sky')
    for (const { system, body, path, raw } of mock.requests) {
      expect([system, body.model ?? path]).toEqual(['Be brief.', expect.stringContaining('cheaper')])
      expect(catalogOf(body)).toMatchObject([
        { name: 'sky', description: 'The sky.', parameters: { properties: { city: { description: 'A town.' } } } },
      ])
      expect(raw).not.toContain('get_weather')
    }
    const [{ text }] = historyOf(last().wire, last().body).observations
    expect(text).toBe(applyVariant({ policy: ['head:50'] }, []).observe('any', longResult()).text)
    expect(problems).toEqual([])
  })

  test('is not asked to run a tool that the variant took away', async () => {
    const { runSdk, received } = begin({ tools: [] }, [{ calls: [OWN] }, { text: 'I cannot.' }])
    expect(await runSdk(agent, true)).toBe('I cannot.')
    expect(received).toHaveLength(1)
    expect(last().body.tools).toBeUndefined()
    expect(resultsOf(last())).toEqual([expect.stringContaining('not_allowed')])
  })
})

describe('mask', () => {
  const THOUGHT = { reasoning: 'Hm.', calls: [OWN] }

  test.each(WIRES)('stubs a result after its iterations, and leaves a short one (%s)', async (wire) => {
    const results = ['Calm.', longResult('a'), longResult('b'), longResult('c')]
    await begin({ policy: 'mask:2' }, [THOUGHT, THOUGHT, THOUGHT, THOUGHT]).agentOn(wire, true, () => results.shift())(
      'Hi',
    )
    const texts = ({ body }) => historyOf(wire, body).observations.map(({ text }) => text)
    expect(texts(mock.requests[3])).toEqual(['Calm.', longResult('a'), longResult('b')])
    expect(texts(last())).toEqual(['Calm.', STUB, longResult('b'), longResult('c')])
    // Claude's thinking is bound to what came before it. The other providers want theirs back.
    const kept = { chat: 0, responses: 4, anthropic: 2, gemini: 4 }[wire]
    expect(last().raw.match(/"(?:signature|thoughtSignature|encrypted_content)"/g) ?? []).toHaveLength(kept)
  })

  test('takes images too, and leaves the thinking of a Claude that has a budget for it', async () => {
    const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } }
    const body = claudeBody([image], { thinking: { type: 'enabled', budget_tokens: 1024 } })
    const thought = { role: 'assistant', content: [{ type: 'thinking', thinking: 'Hm.', signature: 's' }] }
    await begin({ policy: 'mask:1' }, []).ask('anthropic', { ...body, messages: [...body.messages, thought] })
    expect(last().body.messages.slice(2)).toMatchObject([{ content: [{ content: STUB }] }, thought])
  })

  test('says that it cannot reach a history that the provider holds', async () => {
    const { runSdk, problems } = begin({ policy: 'mask:1' }, [THOUGHT, THOUGHT])
    await runSdk('chained', false)
    expect(problems).toEqual([expect.stringContaining('previous_response_id')])
  })
})

test('a request with nothing to cut, and its reply, keep their bytes', async () => {
  const diff = '--- a\n+++ b\n@@ -1 +1 @@\n-{ "a": 1 }\n+{ "a": 2 }\n'
  const raw = JSON.stringify(claudeBody(diff), null, 3)
  const { ask, received } = begin({ policy: 'head:200' }, [{ body: '{ "content" : [] }' }])
  await ask('anthropic', raw)
  expect([last().raw, ...received]).toEqual([raw, '{ "content" : [] }'])
})

test('signed thinking and long numbers keep their bytes beside a cut', async () => {
  const own =
    '{"type": "thinking", "thinking": "\\u00e9", "signature": "s"}, {"type":"tool_use","id":"a","name":"get_weather","input":{"id": 1234567890123456789}}'
  const raw = JSON.stringify(claudeBody(longResult())).replace(/\{"type":"tool_use".*?\{\}\}/, own)
  const reply = `{"content": [${own}, {"type":"tool_use","id":"b","name":"read_result","input":{}}]}`
  const { ask, received } = begin(WINDOW, [{ body: reply }])
  await ask('anthropic', raw)
  expect(last().raw).toContain(own)
  expect(last().raw).toContain('Page 1')
  expect(received).toEqual([`{"content":[${own.replace(', {"type":"tool_use"', ',{"type":"tool_use"')}]}`])
})

test('a result with a cache mark is cut, keeps the mark, and is the same when the mark has moved on', async () => {
  const { ask } = begin(WINDOW, [])
  await ask('anthropic', claudeBody([{ type: 'text', text: longResult(), ...MARK }]))
  const [part] = last().body.messages[2].content[0].content
  expect(part).toEqual({ type: 'text', text: expect.stringContaining('Page 1'), ...MARK })
  await ask('anthropic', claudeBody(longResult()))
  expect(resultsOf(last())).toEqual([part.text])
})

test('tool search, deferred tools and the cache mark of the catalog survive an allowlist', async () => {
  const search = { type: 'tool_search_tool_regex_20251119', name: 'tool_search_tool_regex' }
  const deferred = tool('later', { defer_loading: true })
  const found = { type: 'tool_reference', tool_name: 'later' }
  const tools = [search, tool('get_weather'), deferred, tool('gone', MARK)]
  const { ask, problems } = begin({ ...WINDOW, tools: ['get_weather', 'later', 'typo'] }, [])
  await ask('anthropic', claudeBody([found, { type: 'text', text: longResult() }], { tools }))
  expect(last().body.tools.slice(0, -1)).toEqual([search, tool('get_weather', MARK), deferred])
  expect(last().body.messages[2].content[0].content).toEqual([
    found,
    { type: 'text', text: expect.stringContaining('Page 1') },
  ])
  expect(problems).toEqual([expect.stringContaining('lacks: typo')])
})

test('the input of a tool that the provider ran reaches the client and the next round', async () => {
  const hosted = { type: 'server_tool_use', id: 's', name: 'web_search', input: { query: 'wind' } }
  const fetch = { type: 'tool_use', id: 'f', name: 'read_result', input: {} }
  const { ask } = begin(WINDOW, [{ body: sse(FORMATS.anthropic.chunksOf({ content: [hosted, fetch] })) }])
  expect((await ask('anthropic', claudeBody('Calm.'), true)).content).toEqual([hosted, { type: 'text', text: 'Done.' }])
  expect(last().body.messages[3].content).toEqual([hosted, fetch])
})

test.each([
  ['asks for several replies', { n: 2 }],
  ['has no tools', { tools: undefined }],
])('where a request %s, window trims and names no tool', async (_, more) => {
  const { agentOn, ask } = begin(WINDOW, [{ calls: [OWN] }])
  const turn = agentOn('chat')
  await turn('Hi')
  const messages = turn.items.with(2, { ...turn.items[2], content: longResult('other') })
  await ask('chat', { messages, tools: [{ type: 'function', function: { name: 'get_weather' } }], ...more })
  expect(last().raw).toContain('Trimmed')
  expect(last().raw).not.toContain('read_result')
})

test("Claude's threads are refused in the way that makes a client send everything", async () => {
  const reply = await begin(WINDOW, []).ask('anthropic', { thread: { type: 'continue' }, messages: [] })
  expect([reply.error.details.error_code, mock.requests.length]).toEqual(['thread_unsupported_request', 0])
})

test('a body that cannot be read passes, and that is said once', async () => {
  const { ask, problems } = begin(WINDOW, [])
  await ask('chat', '[]')
  await ask('chat', '[]')
  expect([last().raw, problems]).toEqual(['[]', [expect.stringContaining('without the variant')]])
})

describe('rounds are put back for a client that', () => {
  const REPLIES = [{ calls: [OWN] }, { reasoning: 'Hm.', text: 'Reading.', calls: [fetchOf({})] }]
  const callsSent = () =>
    last()
      .items.filter(({ kind }) => kind === 'call')
      .map(({ text }) => text)

  async function rewriting(wire, reply, rewrite) {
    const turn = begin(WINDOW, [...REPLIES, reply]).agentOn(wire, true)
    await turn('Hi')
    turn.items.splice(0, Infinity, ...turn.items.flatMap(rewrite))
    await turn('And?')
  }

  test("adds ids to Gemini's calls, and splits a reply into several messages", async () => {
    const withId = (part) =>
      part.functionCall ? { ...part, functionCall: { ...part.functionCall, id: 'Qx7Lm2Zp9Rt4Vb31a' } } : part
    await rewriting('gemini', { calls: [fetchOf({}), OWN] }, (item) =>
      item.role === 'model' ? item.parts.map((part) => ({ role: 'model', parts: [withId(part)] })) : item,
    )
    expect(callsSent()).toEqual(['get_weather', 'read_result', 'read_result', 'get_weather'])
  })

  test("drops Gemini's signatures", async () => {
    await rewriting('gemini', { calls: [fetchOf({}), OWN] }, (item, index) =>
      index === 3 ? { ...item, parts: item.parts.map(({ thoughtSignature, ...part }) => part) } : item,
    )
    expect(callsSent()).toEqual(['get_weather', 'read_result', 'read_result', 'get_weather'])
  })

  test('sends only references to stored items', async () => {
    await rewriting('responses', { text: 'Windy.' }, (item) =>
      item.id && !item.call_id ? { type: 'item_reference', id: item.id } : item,
    )
    expect(callsSent()).toEqual(['get_weather', 'read_result'])
    expect(last().raw).not.toContain('item_reference')
  })

  test("takes out Claude's thinking, which then stays out", async () => {
    await rewriting('anthropic', { text: 'Windy.' }, (item) =>
      item.role === 'assistant' ? { ...item, content: item.content.filter(({ type }) => type !== 'thinking') } : item,
    )
    expect(callsSent()).toEqual(['get_weather', 'read_result'])
    expect(last().raw).not.toContain('thinking')
  })
})

test('a conversation that OpenAI keeps is sent each hidden result once', async () => {
  const result = applyVariant({ policy: [WINDOW.policy] }, []).observe('any', longResult()).withheld.handle
  const { ask } = begin(WINDOW, [{ calls: [fetchOf({}), OWN] }, { calls: [fetchOf({ result })] }])
  const base = { conversation: 'conv_1', tools: [{ type: 'function', name: 'get_weather' }] }
  const { output } = await ask('responses', { ...base, input: 'Hi' })
  await ask('responses', {
    ...base,
    input: [{ type: 'function_call_output', call_id: output[0].call_id, output: longResult() }],
  })
  await ask('responses', { ...base, input: 'And?' })
  expect(
    mock.requests.map((request) => resultsOf(request).map((text) => /Page \d|unknown_result/.exec(text)[0])),
  ).toEqual([[], ['unknown_result', 'Page 1'], ['Page 2'], []])
})

test('with the least stored, that is one row for an exchange with fetches and none for the others', async () => {
  const replies = [{ calls: [OWN] }, { calls: [OWN] }, { text: 'Reading on.', calls: [fetchOf({ search: 'knots' })] }]
  const { agentOn, stored } = begin(WINDOW, replies, { storesLeast: true })
  await agentOn('chat')('Hi')
  expect(stored).toHaveLength(1)
  expect(Buffer.from(stored[0]).toString('latin1')).not.toMatch(/Reading|knots|Done/)
})

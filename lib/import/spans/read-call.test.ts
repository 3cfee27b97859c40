import { expect, test } from 'vitest'
import { decodeOtlp, encodeOtlp, PROTOBUF } from './otlp-wire'
import { textOf } from '../../base/content'
import { otlpOf, span } from '../samples.test-support'
import { read } from '../traces.test-support'
import { replyOf, sessionOf } from './read-call'
import { requestOf } from './request-of'
import { lossesOf } from './losses'
import { otlpSpans, readSpan } from './otlp'

const spanOf = (attributes, more = {}, service = '') => readSpan(span('a', '', 0, 1, attributes, more), { service })

test.each([
  'session.id',
  'gen_ai.conversation.id',
  'gcp.vertex.agent.session_id',
  'traceloop.association.properties.thread_id',
  'ai.telemetry.metadata.sessionId',
  'langfuse.session.id',
  'langsmith.metadata.thread_id',
])('%s names the session', (name) => {
  expect([sessionOf(spanOf({ [name]: 's1' })), sessionOf(spanOf({ [name]: 7 }))]).toEqual(['s1', '7'])
  expect(sessionOf(spanOf({ [name]: '' }))).toBeUndefined()
})

test('ADK’s stand-in for a session id names none', () => {
  expect(sessionOf(spanOf({ 'gen_ai.conversation.id': 'debug_session_id' }))).toBeUndefined()
})

test('a sub-agent with a conversation of its own stays in the session', () => {
  expect(sessionOf(spanOf({ 'gen_ai.conversation.id': 'helper', 'session.id': 's1' }))).toBe('s1')
})

test.each([
  [{ 'openai.response.service_tier': 'flex' }, { tier: 'flex' }],
  [
    { 'openai.request.service_tier': 'priority', 'gen_ai.openai.response.service_tier': 'default' },
    { tier: 'default' },
  ],
  [{ 'ai.response.providerMetadata': { openai: { serviceTier: 'priority' } } }, { tier: 'priority' }],
  [
    { 'ai.response.providerMetadata': { anthropic: { usage: { service_tier: 'standard', speed: 'fast' } } } },
    { tier: 'fast' },
  ],
  [{ 'ai.response.providerMetadata': { openrouter: { usage: { cost: 0.25 } } } }, { chargedUsd: 0.25 }],
  [{ 'ai.response.providerMetadata': { gateway: { cost: '0.5' } } }, { chargedUsd: 0.5 }],
  [{ 'gen_ai.usage.total_cost': '0.1' }, { costUsd: 0.1, chargedUsd: null }],
  [
    { speed: 'fast', cost_usd: 1 },
    { tier: undefined, costUsd: null },
  ],
])('%j is billed as %j', (attributes, billing) => {
  expect(replyOf(spanOf(attributes))).toMatchObject(billing)
})

test('a cost on OpenRouter’s own span is what it charged', () => {
  expect(replyOf(spanOf({ 'gen_ai.usage.total_cost': '0.1' }, {}, 'openrouter')).chargedUsd).toBe(0.1)
})

const claudeCall = (id, from, input, output, cacheRead, cacheWrite, more = {}) =>
  span(
    id,
    'turn',
    from,
    from + 1,
    {
      model: 'claude-sonnet-4-6',
      input_tokens: input,
      output_tokens: output,
      cache_read_tokens: cacheRead,
      cache_creation_tokens: cacheWrite,
      ...more,
    },
    { name: 'claude_code.llm_request' },
  )

test('Claude Code’s input leaves out the cache, however small that is', async () => {
  const { summary } = await read(
    otlpOf([
      span('turn', '', 0, 9, { user_prompt: 'Read the notes.' }, { name: 'claude_code.interaction' }),
      claudeCall('a', 0, 10, 100, 0, 20_000),
      span('b', 'turn', 1, 2, { tool_name: 'Read' }, { name: 'claude_code.tool' }),
      span('c', 'b', 1, 2, { tool_name: 'Read' }, { name: 'claude_code.tool.execution' }),
      claudeCall('d', 2, 30_000, 50, 20_000, 500),
    ]),
  )
  expect(summary).toMatchObject({
    modelCalls: 2,
    toolCalls: [{ name: 'Read' }],
    usage: { inputTokens: 70_510, outputTokens: 150, cacheReadTokens: 20_000, cacheWriteTokens: 20_500 },
  })
})

test('Claude Code’s speed, cache lifetime and failures are read', () => {
  const reply = (more) => replyOf(readSpan(claudeCall('a', 0, 1, 1, 0, 9, more)))
  expect(reply({ speed: 'fast', cache_ttl: '1h' })).toMatchObject({ tier: 'fast', usage: { cacheWrite1hTokens: 9 } })
  expect(reply({ success: 'false', error: 'Overloaded' }).error).toBe('Overloaded')
})

test('the Anthropic SDK’s count of tokens is no model call', async () => {
  const request = (name, more) =>
    span(name, '', 0, 1, {
      'gen_ai.provider.name': 'anthropic',
      'http.route': '/',
      'gen_ai.request.model': 'm',
      ...more,
    })
  const spans = [
    request('anthropic.messages.count_tokens'),
    request('anthropic.messages.create', { 'gen_ai.operation.name': 'chat' }),
  ]
  expect((await read(otlpOf(spans))).summary.modelCalls).toBe(1)
})

test('dropped counts come through protobuf and JSON', () => {
  const body = otlpOf([span('aaaa', '', 0, 1, {}, { droppedAttributesCount: 3, droppedEventsCount: 2 })])
  for (const sent of [body, decodeOtlp('Request', encodeOtlp('Request', body, PROTOBUF), PROTOBUF)])
    expect([...otlpSpans(sent)][0].dropped).toEqual({ attributes: 3, events: 2 })
  expect(spanOf({})).not.toHaveProperty('dropped')
})

const asked = [
  { role: 'user', content: 'One' },
  { role: 'assistant', content: 'Two' },
  { role: 'user', content: 'Three' },
]
const listed = { 'llm.input_messages.0.message.role': 'user', 'llm.input_messages.0.message.content': 'One' }
const short = { droppedAttributesCount: 4 }
const texts = ({ messages }) => messages?.map(({ content, parts }) => textOf(content ?? parts))

test('a request that lost attributes is read from its body, or else marked as partial', () => {
  const whole = requestOf(spanOf({ ...listed, 'input.value': { messages: asked } }, short))
  expect([texts(whole), whole.partial]).toEqual([['One', 'Two', 'Three'], undefined])
  const partial = requestOf(spanOf(listed, short))
  expect([texts(partial), partial.partial]).toEqual([['One'], true])
  expect(requestOf(spanOf({ 'gen_ai.input.messages': asked }, short)).partial).toBeUndefined()
})

test('a reply that lost attributes is read from its body', () => {
  const call = (id) => ({ id, type: 'function', function: { name: 'read', arguments: '{}' } })
  const attributes = {
    'output.value': {
      choices: [{ message: { role: 'assistant', tool_calls: [call('a'), call('b')] } }],
      usage: { prompt_tokens: 90, completion_tokens: 9 },
    },
    'llm.token_count.prompt': 90,
    'llm.output_messages.0.message.tool_calls.0.tool_call.function.name': 'read',
  }
  expect(replyOf(spanOf(attributes, short))).toMatchObject({
    parts: [{ id: 'a' }, { id: 'b' }],
    usage: { inputTokens: 90, outputTokens: 9 },
  })
})

test('JSON that was cut short is not taken for what was said', () => {
  const cut = JSON.stringify(asked).slice(0, 50)
  const given = spanOf({ 'gen_ai.input.messages': cut, 'gen_ai.output.messages': cut })
  expect(requestOf(given)).toMatchObject({ messages: undefined, partial: true })
  expect(replyOf(given)).toMatchObject({ parts: [], unrecorded: 'content' })
  expect(lossesOf(given)).toEqual([expect.stringContaining('OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT')])
})

test.each([
  [{}, short, 'OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT'],
  [{ 'otel.dropped_attributes_count': 4 }, {}, 'OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT'],
  [{}, { dropped_events_count: '4' }, 'OTEL_SPAN_EVENT_COUNT_LIMIT'],
])('a loss names its setting: %j %j', (attributes, more, setting) => {
  expect(lossesOf(spanOf(attributes, more))).toEqual([expect.stringContaining(setting)])
})

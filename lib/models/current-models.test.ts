import { expect, test } from 'vitest'
import { sse } from '../../e2e/support/mock-provider'
import { frameReply } from '../../e2e/support/mock-wires'
import { bodyOf, CHOICES, context, mocked, observed, user } from './provider.test-support'
import { whyCutOff } from './reply/why-cut-off'

const calls = [{ name: 'add', args: { a: 1 } }]

test.each([
  ['azure', 'gpt-6-astra', '/v1/responses'],
  ['azure', 'gpt-6.1-sol-eu', '/v1/responses'],
  ['azure', 'gpt-5.6-luna', '/v1/responses'],
  ['azure', 'gpt-5-codex', '/v1/responses'],
  ['azure-responses', 'production', '/v1/responses'],
  ['azure', 'gpt-5-prod', '/v1/chat/completions'],
  ['azure', 'gpt-35-turbo', '/v1/chat/completions'],
  ['azure', 'deepseek-v4-pro', '/v1/chat/completions'],
])('%s:%s calls tools at %s, and its usage is read', async (provider, id, path) => {
  const usage = { inputTokens: 100, outputTokens: 20, cacheReadTokens: 30 }
  const { ask, mock } = await mocked({ provider, id }, { calls, usage })
  expect(await ask()).toMatchObject({ parts: [{ type: 'call', name: 'add' }], usage })
  expect(mock.requests[0]).toMatchObject({ path, headers: { 'api-key': 'test-key' } })
})

test.each(['azure:gpt-6-astra', 'azure-responses:production'])('%s gets its reasoning back', async (name) => {
  const [provider, id] = name.split(':')
  const { ask, choice } = await mocked({ provider, id, reasoning: 'high' }, { reasoning: 'Hm.', calls })
  const body = await bodyOf(choice, context([user('Hello'), ...observed(1, (await ask()).parts)]))
  expect(body).toMatchObject({ store: false, reasoning: { effort: 'high' }, include: ['reasoning.encrypted_content'] })
  expect(body.input.slice(2)).toMatchObject([
    { type: 'reasoning', encrypted_content: expect.stringContaining('signature') },
    { type: 'function_call' },
    { type: 'function_call_output' },
  ])
})

test('a model that needs Responses is told which provider has it', async () => {
  const message = 'Function tools with reasoning_effort are not supported. To use function tools, use /v1/responses.'
  const deployed = await mocked({ provider: 'azure', id: 'production' }, { status: 400, body: { error: { message } } })
  expect((await deployed.ask()).error.message).toContain('azure-responses:production')
  const chat = await mocked({ provider: 'openai-chat', id: 'gpt-6-astra' }, {})
  expect((await chat.ask()).error.message).toContain('openai:gpt-6-astra')
})

test.each([
  ['anthropic', 'claude-haiku-4-5', 'disabled'],
  ['anthropic', 'claude-sonnet-5-5', 'between_tools'],
  ['anthropic', 'claude-sonnet-5-6', 'low'],
  ['anthropic', 'claude-opus-5-6', 'low'],
  ['anthropic', 'claude-fable-5-2', 'low'],
  ['anthropic', 'claude-mythos-5-2', 'low'],
  ['anthropic', 'claude-opus-9', 'low'],
  ['groq', 'openai/gpt-oss-120b', 'low'],
  ['groq', 'qwen/qwen3.6-27b', 'none'],
  ['groq', 'llama-3.3-70b-versatile', undefined],
  ['ollama', 'gpt-oss:20b', 'low'],
  ['ollama', 'qwen3', 'none'],
  ['openrouter', 'anthropic/claude-opus-5.5', 'low'],
  ['openrouter', 'anthropic/claude-haiku-4.5', 'none'],
  ['openrouter', 'google/gemini-3.8-flash', 'low'],
  ['openrouter', 'openai/gpt-6-astra', 'low'],
  ['openrouter', 'openai/gpt-6-luna', 'none'],
  ['openai', 'gpt-6-luna', 'none'],
  ['openai', 'gpt-6.3-astra', 'low'],
])('reasoning none reaches %s:%s as %s', async (provider, id, sent) => {
  const body = await bodyOf({ provider, id, reasoning: 'none' })
  expect(body.reasoning_effort ?? body.reasoning?.effort ?? body.output_config?.effort ?? body.thinking?.type).toBe(
    sent,
  )
  expect(body.reasoning?.summary).toBeUndefined()
})

test('OpenRouter is sent cache marks for Claude, when they are asked for', async () => {
  const claude = { provider: 'openrouter', id: 'anthropic/claude-sonnet-5.5' }
  const cache_control = { type: 'ephemeral', ttl: '1h' }
  expect(await bodyOf({ ...claude, cache: '1h' })).toMatchObject({
    cache_control,
    messages: [{ role: 'system', content: [{ type: 'text', text: 'Be brief.', cache_control }] }, { content: 'Hello' }],
  })
  for (const choice of [claude, { ...claude, id: 'openai/gpt-6-luna', cache: '1h' }])
    expect(JSON.stringify(await bodyOf(choice))).not.toContain('cache_control')
})

test('a reply that Anthropic cut for a full context is put down to the context', async () => {
  const { ask, choice } = await mocked(CHOICES.anthropic, (request) => ({
    body: sse(frameReply(request, { text: 'Once' }, 0).flat()).replace('end_turn', 'model_context_window_exceeded'),
  }))
  const reply = await ask()
  expect(reply.finish).toBe('length')
  expect(whyCutOff(choice, reply)).toMatch(/^The model's context is full\./)
})

test.each([
  [{ provider: 'llamacpp' }, /context is full at 4,096 tokens/],
  [{ provider: 'compatible', maxOutputTokens: 2000 }, /context is full at 4,096 tokens/],
  [{ provider: 'ollama', maxOutputTokens: 96 }, /reached its output limit/],
  [{ provider: 'groq' }, /reached its output limit/],
])('a cut reply from %o is explained', async (choice, why) => {
  const usage = { inputTokens: 4000, outputTokens: 96 }
  const { ask } = await mocked({ id: 'm', ...choice }, { text: 'Once', finish: 'length', usage })
  expect(whyCutOff(choice, await ask())).toMatch(why)
})

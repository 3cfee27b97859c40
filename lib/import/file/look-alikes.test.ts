import { describe, expect, test } from 'vitest'
import { chat, chatUsage, claudeLines } from '../samples.test-support'
import { jsonLines, read } from '../traces.test-support'

const asked = { role: 'user', content: 'Weather?' }
const answering = (content, more = {}) => [asked, { role: 'assistant', content, ...more }]

test.each([
  ['calls in an unknown part', answering([{ type: 'toolRequest', tool: 'weather' }]), /unknown kind “toolRequest”/],
  ['words in an unknown part', answering([{ kind: 'markdown', content: 'Cold' }]), /unknown kind “markdown”/],
  ['calls in an unknown field', answering('', { toolCalls: [{ tool: 'weather' }] }), /unknown field “toolCalls”/],
  ['results in an unknown part', [{ role: 'user', content: [{ type: 'toolResponse' }] }], /“toolResponse”/],
  ['an unknown role', { messages: [asked, { role: 'bot', content: 'Cold' }] }, /unknown role “bot”/],
  ['a reply in an unknown field', { history: [asked, { role: 'assistant', result: 'Cold' }] }, /marked “assistant”/],
  [
    'an event log with one known kind of line',
    jsonLines([
      { type: 'message', role: 'user', text: 'Weather?' },
      { type: 'tool_call', toolName: 'weather' },
    ]),
    /marked “user” whose content is in no known field/,
  ],
  ['only a system prompt', [{ role: 'system', content: 'Be brief' }], /holds no messages/],
  [
    'Claude Code’s lines around other messages',
    jsonLines(claudeLines(answering([])).map((line) => ({ ...line, message: { parts: [{ text: 'Hi' }] } }))),
    /Qwen Code/,
  ],
  ['nothing in its replies', answering([{ id: 'p1' }]), /nothing in any reply/],
  ['one piece of an OpenCode session', { id: 'msg_1', sessionID: 'ses_1', role: 'user' }, /opencode export/],
])('a file with %s is refused', (_, file, cause) => expect(read(file)).rejects.toThrow(cause))

test('replies of the type “model” in a Gemini CLI session are replies', async () => {
  const messages = [
    { type: 'user', content: 'Hi' },
    { type: 'model', parts: [{ text: 'Hello' }] },
  ]
  expect((await read({ sessionId: 's', projectHash: 'p', messages })).summary.answer).toBe('Hello')
})

test('of many transcripts, one in another format is left out and named', async () => {
  const { runs, notes } = await read(jsonLines([{ messages: chat }, { messages: [{ role: 'bot', content: 'Hi' }] }]))
  expect([runs.length, notes]).toEqual([1, [expect.stringMatching(/1 transcript in another format.*“bot”/)]])
})

test('token counts in an unknown form are named beside the estimate', async () => {
  const { summary, events } = await read(answering('Cold', { metadata: { usage: { in: 120, out: 3 } } }))
  expect([summary.usage, events[0].imported.notes]).toEqual([null, [expect.stringContaining('“usage”')]])
})

describe('messages of other libraries are read whole', () => {
  const [args, call] = [{ city: 'Oslo' }, { id: 'c1', name: 'weather' }]
  const usage_metadata = { input_tokens: 100, output_tokens: 10, input_token_details: { cache_read: 60 } }
  const langChain = [
    { type: 'human', content: 'Weather?' },
    { type: 'ai', content: '', tool_calls: [{ ...call, args }], usage_metadata },
    { type: 'tool', content: '3 degrees', tool_call_id: 'c1' },
    { type: 'ai', content: 'Cold', response_metadata: { token_usage: chatUsage } },
  ]
  const ui = (...parts) => [
    { role: 'user', parts: [{ type: 'text', text: 'Weather?' }] },
    { role: 'assistant', parts: [...parts, { type: 'text', text: 'Cold' }] },
  ]
  const FILES = {
    LangChain: langChain,
    'LangChain, stored': langChain.map((data) => ({ type: data.type, data })),
    'AI SDK UI': ui(
      { type: 'step-start' },
      { type: 'tool-weather', toolCallId: 'c1', state: 'output-available', input: args, output: '3 degrees' },
      { type: 'step-start' },
    ),
    'AI SDK UI 4': ui({
      type: 'tool-invocation',
      toolInvocation: { toolCallId: 'c1', toolName: 'weather', state: 'result', args, result: '3 degrees' },
    }),
    'Bedrock Converse': [
      { role: 'user', content: [{ text: 'Weather?' }] },
      {
        role: 'assistant',
        content: [
          { reasoningContent: { reasoningText: { text: 'Hm' } } },
          { toolUse: { toolUseId: 'c1', name: 'weather', input: args } },
        ],
      },
      { role: 'user', content: [{ toolResult: { toolUseId: 'c1', content: [{ text: '3 degrees' }] } }] },
      { role: 'assistant', content: [{ text: 'Cold' }] },
    ],
  }

  test.each(Object.entries(FILES))('%s', async (name, file) => {
    expect((await read(file)).summary).toMatchObject({
      answer: 'Cold',
      modelCalls: 2,
      toolCalls: [{ name: 'weather', requestedArgs: args, observation: '3 degrees' }],
      usage: name.startsWith('LangChain') ? { inputTokens: 200, cacheReadTokens: 120 } : null,
    })
  })
})

test('a log of Bedrock’s Converse API gives its model, catalog, reply and usage', async () => {
  const tools = [{ toolSpec: { name: 'weather', inputSchema: { json: { type: 'object' } } } }]
  const request = { modelId: 'us.anthropic.claude-sonnet-4-6', messages: [asked], toolConfig: { tools } }
  const message = { role: 'assistant', content: [{ text: 'Cold' }] }
  const response = { output: { message }, stopReason: 'end_turn', usage: { inputTokens: 100, outputTokens: 10 } }
  const { summary, events } = await read(jsonLines([{ request, response }]))
  expect(summary).toMatchObject({ answer: 'Cold', usage: { inputTokens: 100, outputTokens: 10 } })
  expect(summary.costUsd).toBeGreaterThan(0)
  expect(events[0].setup.catalog).toMatchObject([{ name: 'weather', parameters: { type: 'object' } }])
})

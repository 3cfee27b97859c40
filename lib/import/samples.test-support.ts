import { jsonLines } from './sessions/sessions.test-support'

/* One synthetic conversation in every format: a question, one call of `weather`, its result and the answer. */

export const [SYSTEM, QUESTION, RESULT, ANSWER] = [
  'Be brief.',
  'Is it raining in Oslo?',
  'Rain, 4 degrees',
  'Yes, it is.',
]
const CALL_ID = 'call_synthetic_000000001'
const ARGS = { city: 'Oslo' }
const RAW = JSON.stringify(ARGS)
const schema = { type: 'object', properties: { city: { type: 'string' } } }
const tool = { name: 'weather', description: 'The weather in a city.', parameters: schema }
const T0 = Date.UTC(2026, 5, 1)
export const time = (seconds) => new Date(T0 + seconds * 1000).toISOString()

export const chat = [
  { role: 'system', content: SYSTEM },
  { role: 'user', content: QUESTION },
  {
    role: 'assistant',
    content: null,
    tool_calls: [{ id: CALL_ID, type: 'function', function: { name: 'weather', arguments: RAW } }],
  },
  { role: 'tool', tool_call_id: CALL_ID, content: RESULT },
  { role: 'assistant', content: ANSWER },
]
export const items = [
  { type: 'message', role: 'user', content: [{ type: 'input_text', text: QUESTION }] },
  { type: 'function_call', id: 'fc_1', call_id: CALL_ID, name: 'weather', arguments: RAW },
  { type: 'function_call_output', call_id: CALL_ID, output: RESULT },
  { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: ANSWER }] },
]
export const blocks = [
  { role: 'user', content: QUESTION },
  { role: 'assistant', content: [{ type: 'tool_use', id: CALL_ID, name: 'weather', input: ARGS }] },
  { role: 'user', content: [{ type: 'tool_result', tool_use_id: CALL_ID, content: [{ type: 'text', text: RESULT }] }] },
  { role: 'assistant', content: [{ type: 'text', text: ANSWER }] },
]
const contents = [
  { role: 'user', parts: [{ text: QUESTION }] },
  { role: 'model', parts: [{ functionCall: { name: 'weather', args: ARGS }, thoughtSignature: 'c2ln' }] },
  { role: 'user', parts: [{ function_response: { name: 'weather', response: { output: RESULT } } }] },
  { role: 'model', parts: [{ text: ANSWER }] },
]
const genAi = [
  { role: 'user', parts: [{ type: 'text', content: QUESTION }] },
  { role: 'assistant', parts: [{ type: 'tool_call', id: CALL_ID, name: 'weather', arguments: ARGS }] },
  { role: 'tool', parts: [{ type: 'tool_call_response', id: CALL_ID, response: RESULT }] },
  { role: 'assistant', parts: [{ type: 'text', content: ANSWER }] },
]
const sdk = [
  { role: 'user', content: [{ type: 'text', text: QUESTION }] },
  { role: 'assistant', content: [{ type: 'tool-call', toolCallId: CALL_ID, toolName: 'weather', input: ARGS }] },
  {
    role: 'tool',
    content: [
      { type: 'tool-result', toolCallId: CALL_ID, toolName: 'weather', output: { type: 'text', value: RESULT } },
    ],
  },
]

/** Each of the two model calls reads 100 tokens, 60 of them cached, and writes 10, 4 of them reasoning. */
export const chatUsage = { prompt_tokens: 100, completion_tokens: 10, prompt_tokens_details: { cached_tokens: 60 } }
export const anthropicUsage = {
  input_tokens: 30,
  cache_read_input_tokens: 60,
  cache_creation_input_tokens: 10,
  output_tokens: 10,
}
const calls = (make) => [make(1), make(3)]

export const claudeLines = (messages, more = {}) =>
  messages.map((message, index) => ({
    type: message.role,
    sessionId: 'session',
    uuid: `${more.agentId ?? 'line'}${index}`,
    parentUuid: index ? `${more.agentId ?? 'line'}${index - 1}` : null,
    timestamp: time(index),
    message:
      message.role === 'user'
        ? message
        : { id: `msg_${more.agentId}${index}`, model: 'claude-sonnet-4-5', usage: anthropicUsage, ...message },
    ...more,
  }))

export const codexLine = (type, payload, seconds = 0) => ({ timestamp: time(seconds), type, payload })
const codexUsage = (n) => ({ input_tokens: 100 * n, cached_input_tokens: 60 * n, output_tokens: 10 * n })
export const codexCount = (n, seconds = 0) =>
  codexLine(
    'event_msg',
    { type: 'token_count', info: { total_token_usage: codexUsage(n), last_token_usage: codexUsage(1) } },
    seconds,
  )

export const geminiMessages = [
  { id: 'a', type: 'user', timestamp: time(0), content: QUESTION },
  ...[
    { toolCalls: [{ id: 'w', name: 'weather', args: ARGS, status: 'success', result: contents[2].parts }] },
    { content: ANSWER },
  ].map((said, index) => ({
    id: `b${index}`,
    type: 'gemini',
    model: 'gemini-2.5-pro',
    tokens: { input: 100, cached: 60, output: 6, thoughts: 4 },
    ...said,
  })),
]

export const span = (id, parent, from, to, attributes, more = {}) => ({
  traceId: '0af7651916cd43dd8448eb211c80319c',
  spanId: id,
  parentSpanId: parent,
  name: id,
  startTimeUnixNano: `${T0 + from * 1000}000000`,
  endTimeUnixNano: `${T0 + to * 1000}000000`,
  attributes: Object.entries(attributes).map(([key, value]) => ({
    key,
    value:
      typeof value === 'number'
        ? { intValue: String(value) }
        : { stringValue: typeof value === 'string' ? value : JSON.stringify(value) },
  })),
  ...more,
})
const resource = { attributes: [{ key: 'service.name', value: { stringValue: 'forecaster' } }] }
export const otlpOf = (spans) => ({ resourceSpans: [{ resource, scopeSpans: [{ spans }] }] })

const flat = (prefix, value) =>
  typeof value === 'object' && value
    ? Object.assign({}, ...Object.entries(value).map(([key, inner]) => flat(`${prefix}.${key}`, inner)))
    : value === null
      ? {}
      : { [prefix]: value }
const spansOf = (model, ran) => [
  span('root', '', 0, 9, {}),
  span('m1', 'root', 1, 2, model(1)),
  span('t', 'root', 2, 3, ran),
  span('m2', 'root', 3, 4, model(3)),
]

export const genAiModel = (n) => ({
  'gen_ai.operation.name': 'chat',
  'gen_ai.request.model': 'gpt-4o',
  'gen_ai.system_instructions': [{ type: 'text', content: SYSTEM }],
  'gen_ai.input.messages': genAi.slice(0, n),
  'gen_ai.output.messages': [genAi[n]],
  'gen_ai.usage.input_tokens': 100,
  'gen_ai.usage.output_tokens': 10,
})
export const genAiTool = {
  'gen_ai.operation.name': 'execute_tool',
  'gen_ai.tool.name': 'weather',
  'gen_ai.tool.call.result': RESULT,
}
export const genAiSpans = spansOf(genAiModel, genAiTool)
const valueOf = ({ value }) => value.stringValue ?? Number(value.intValue)
const inference = (message) => ({
  message: { ...message, tool_calls: message.tool_calls?.map((tool_call) => ({ tool_call })) ?? null },
})
const observation = (id, type, from, more) => ({
  id,
  traceId: 'trace',
  type,
  name: 'weather',
  startTime: time(from),
  endTime: time(from + 1),
  ...more,
})

/** `[what it is, its format, the file, what it lacks]` */
export const SAMPLES = [
  [
    'a Chat transcript',
    'openai-chat',
    { model: 'gpt-4o', messages: chat, tools: [{ type: 'function', function: tool }] },
    'usage',
  ],
  ['a bare list of messages', 'openai-chat', chat, 'usage'],
  ['a message a line', 'openai-chat', jsonLines(chat), 'usage'],
  [
    'a Chat log',
    'openai-chat',
    jsonLines(
      calls((n) => ({
        request: { messages: chat.slice(0, n + 1) },
        response: { model: 'gpt-4o', choices: [{ message: chat[n + 1] }], usage: chatUsage },
      })),
    ),
  ],
  ['Responses items', 'openai-responses', { instructions: SYSTEM, input: items }, 'usage'],
  [
    'a Responses log with previous_response_id',
    'openai-responses',
    jsonLines(
      calls((n) => ({
        request: { input: n === 1 ? QUESTION : [items[2]], previous_response_id: n === 1 ? null : 'resp_1' },
        response: {
          id: `resp_${n}`,
          object: 'response',
          output: [items[n]],
          usage: { input_tokens: 100, output_tokens: 10 },
        },
      })),
    ),
  ],
  ['an Anthropic transcript', 'anthropic', { system: SYSTEM, messages: blocks }, 'usage'],
  [
    'an Anthropic log',
    'anthropic',
    jsonLines(
      calls((n) => ({
        request: { body: JSON.stringify({ messages: blocks.slice(0, n) }) },
        response: { body: { type: 'message', ...blocks[n], usage: anthropicUsage } },
      })),
    ),
  ],
  ['a Gemini transcript', 'gemini', { contents, tools: [{ functionDeclarations: [tool] }] }, 'usage'],
  [
    'a Gemini log',
    'gemini',
    calls((n) => ({
      request: { contents: contents.slice(0, n) },
      response: {
        candidates: [{ content: contents[n] }],
        usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 6, thoughtsTokenCount: 4 },
      },
    })),
  ],
  ['a Claude Code session', 'claude-code', jsonLines([{ type: 'summary', summary: 'Rain' }, ...claudeLines(blocks)])],
  [
    'Claude Code’s stream-json',
    'claude-code',
    jsonLines(claudeLines(blocks).map(({ type, message }) => ({ type, message, session_id: 's' }))),
  ],
  [
    'a Codex rollout',
    'codex',
    jsonLines([
      codexLine('session_meta', { id: 'one' }),
      ...items.flatMap((item, n) => [codexLine('response_item', item), ...(n > 0 ? [codexCount(n < 3 ? 1 : 2)] : [])]),
    ]),
  ],
  [
    'an old Codex rollout',
    'codex',
    jsonLines([{ id: 'old', timestamp: time(0), instructions: null }, { record_type: 'state' }, ...items]),
    'usage',
  ],
  ['a Gemini CLI session', 'gemini-cli', { sessionId: 's', projectHash: 'p', messages: geminiMessages }],
  [
    'a Gemini CLI log',
    'gemini-cli',
    jsonLines([
      { sessionId: 's', projectHash: 'p' },
      geminiMessages[0],
      { id: 'b0', type: 'gemini' },
      ...geminiMessages.slice(1),
      { $set: {} },
    ]),
  ],
  ['GenAI spans', 'otlp', otlpOf(genAiSpans)],
  [
    'GenAI span events',
    'otlp',
    otlpOf(
      calls((n) => {
        const said = (name, attributes) => ({ name, attributes: span('', '', 0, 0, attributes).attributes })
        const body = ({ tool_call_id: id = '', content, tool_calls = [] }) => ({
          id,
          content: content ?? '',
          tool_calls,
        })
        const events = [
          ...chat.slice(0, n + 1).map((message) => said(`gen_ai.${message.role}.message`, body(message))),
          said('gen_ai.choice', { message: chat[n + 1] }),
        ]
        return span(
          `m${n}`,
          '',
          n,
          n + 1,
          { 'gen_ai.request.model': 'gpt-4o', 'gen_ai.usage.prompt_tokens': 100, 'gen_ai.usage.completion_tokens': 10 },
          { events },
        )
      }),
    ),
  ],
  [
    'OpenInference spans',
    'otlp',
    otlpOf(
      spansOf(
        (n) => ({
          'openinference.span.kind': 'LLM',
          ...flat('llm.input_messages', chat.slice(0, n + 1).map(inference)),
          ...flat('llm.output_messages', [inference(chat[n + 1])]),
          // Anthropic's figure, which leaves the cache out.
          ...flat('llm.token_count', { prompt: 40, completion: 10, prompt_details: { cache_read: 60 } }),
        }),
        { 'openinference.span.kind': 'TOOL', 'tool.name': 'weather', 'output.value': RESULT },
      ),
    ),
  ],
  [
    'OpenLLMetry spans',
    'otlp',
    otlpOf(
      spansOf(
        (n) => ({
          'llm.request.type': 'chat',
          ...flat('gen_ai', {
            prompt: chat.slice(0, n + 1),
            completion: [chat[n + 1]],
            usage: { prompt_tokens: 100, completion_tokens: 10 },
          }),
        }),
        { 'traceloop.span.kind': 'tool', 'traceloop.entity.name': 'weather' },
      ),
    ),
  ],
  [
    'AI SDK spans',
    'otlp',
    otlpOf(
      spansOf(
        (n) => ({
          'ai.operationId': 'ai.streamText.doStream',
          'ai.prompt.messages': sdk.slice(0, n),
          ...(n === 1
            ? { 'ai.response.toolCalls': [{ toolCallId: CALL_ID, toolName: 'weather', input: RAW }] }
            : { 'ai.response.text': ANSWER }),
          ...flat('ai.usage', { inputTokens: 100, outputTokens: 10 }),
        }),
        { 'ai.operationId': 'ai.toolCall', 'ai.toolCall.name': 'weather', 'ai.toolCall.id': CALL_ID },
      ),
    ),
  ],
  [
    'Google ADK spans',
    'otlp',
    otlpOf(
      calls((n) =>
        span(
          `m${n}`,
          '',
          n,
          n + 1,
          {
            ...flat('gen_ai.usage', { input_tokens: 100, output_tokens: 10 }),
            'gcp.vertex.agent.llm_request': { contents: contents.slice(0, n) },
            'gcp.vertex.agent.llm_response': { content: contents[n] },
          },
          { name: 'call_llm' },
        ),
      ),
    ),
  ],
  [
    'a Tempo export',
    'tempo',
    {
      batches: [
        {
          resource,
          instrumentationLibrarySpans: [
            { spans: genAiSpans.map((each) => ({ ...each, traceId: 'CvdlGRbNQ92ESOshHIAxnA==' })) },
          ],
        },
      ],
    },
  ],
  [
    'a Jaeger export',
    'jaeger',
    {
      data: [
        {
          processes: { p: { serviceName: 'forecaster' } },
          spans: genAiSpans.map((each) => ({
            traceID: each.traceId.slice(1),
            spanID: each.spanId,
            processID: 'p',
            references: [{ refType: 'CHILD_OF', spanID: each.parentSpanId }],
            startTime: each.startTimeUnixNano / 1000,
            duration: 1e6,
            tags: each.attributes.map((tag) => ({ key: tag.key, value: valueOf(tag) })),
          })),
        },
      ],
    },
  ],
  [
    'an SDK’s console export',
    'spans',
    genAiSpans
      .map((each, n) => ({
        name: each.name,
        context: { trace_id: `0x${each.traceId}`, span_id: `0x${each.spanId}` },
        start_time: time(n),
        end_time: time(n + 1),
        attributes: Object.fromEntries(each.attributes.map((tag) => [tag.key, valueOf(tag)])),
      }))
      .map((each) => JSON.stringify(each, null, 4))
      .join('\n'),
  ],
  [
    'a Langfuse export',
    'langfuse',
    {
      trace: { id: 'trace' },
      observations: [
        ...calls((n) =>
          observation(`m${n}`, 'GENERATION', n, {
            input: JSON.stringify(JSON.stringify(chat.slice(0, n + 1))),
            output: chat[n + 1],
            usageDetails: { input: 40, input_cache_read: 60, output: 6, output_reasoning: 4, total: 110 },
          }),
        ),
        observation('t', 'SPAN', 2, { input: ARGS, output: RESULT }),
      ],
    },
  ],
  [
    'an ATIF trajectory',
    'atif',
    {
      schema_version: 'ATIF-v1.7',
      agent: { name: 'forecaster', model_name: 'openai/gpt-4o' },
      steps: [
        { source: 'user', message: QUESTION },
        {
          source: 'agent',
          message: '',
          tool_calls: [{ tool_call_id: 'w', function_name: 'weather', arguments: ARGS }],
          observation: { results: [{ source_call_id: 'w', content: RESULT }] },
          metrics: chatUsage,
        },
        { source: 'agent', message: ANSWER, metrics: chatUsage },
      ],
      final_metrics: { total_prompt_tokens: 999 },
    },
  ],
  [
    'a SWE-agent trajectory',
    'swe-agent',
    { trajectory: [], history: chat, info: { model_stats: { tokens_sent: 200, tokens_received: 20 } } },
  ],
  [
    'a mini-swe-agent 2 trajectory',
    'mini-swe-agent',
    {
      trajectory_format: 'mini-swe-agent-1.1',
      messages: [
        ...chat.map((message) => ({
          ...message,
          extra: message.role === 'assistant' ? { response: { usage: chatUsage } } : { returncode: 0 },
        })),
        { role: 'exit', content: 'Done' },
      ],
    },
  ],
]

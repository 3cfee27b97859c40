import type { IncomingHttpHeaders } from 'node:http'
import type { MockReply, MockRequest } from './mock-provider'

interface Reply extends Pick<MockReply, 'text' | 'reasoning' | 'usage'> {
  id: string
  model: string
  calls: { id: string; name: string; args: string; custom?: boolean; namespace?: string }[]
  finish: 'stop' | 'calls' | 'length' | 'refusal' | 'none'
}

/** The events up to the end of the text, those of the calls, those that finish the reply, and the reply unstreamed. */
type Frames = [object[], object[], object[], any]

const words = (text = '') => text.match(/\s*\S{1,200}|\s+/g) ?? []
const halves = (text: string) => [text.slice(0, text.length / 2), text.slice(text.length / 2)]
const when = <T>(condition: unknown, ...values: T[]) => (condition ? values : [])

function parsed(args: string) {
  try {
    return JSON.parse(args)
  } catch {
    return args
  }
}

function chat({ id, model, text, reasoning, calls, finish, usage }: Reply): Frames {
  const base = { id, model, created: 1, object: 'chat.completion.chunk' }
  const chunk = (delta: object, finish_reason?: string) => ({ ...base, choices: [{ index: 0, delta, finish_reason }] })
  const word = { stop: 'stop', calls: 'tool_calls', length: 'length', refusal: 'content_filter', none: '' }[finish]
  const reported = usage && {
    prompt_tokens: usage.inputTokens,
    completion_tokens: usage.outputTokens,
    total_tokens: usage.inputTokens + usage.outputTokens,
    prompt_tokens_details: { cached_tokens: usage.cacheReadTokens ?? 0 },
  }
  const tool_calls = calls.map(({ id, name, args }) => ({ id, type: 'function', function: { name, arguments: args } }))
  const message = {
    role: 'assistant',
    content: text ?? null,
    reasoning_content: reasoning,
    ...(calls.length > 0 && { tool_calls }),
  }
  return [
    [
      chunk({ role: 'assistant' }),
      ...words(reasoning).map((piece) => chunk({ reasoning_content: piece })),
      ...words(text).map((content) => chunk({ content })),
    ],
    calls.flatMap(({ id, name, args }, index) => [
      chunk({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] }),
      ...halves(args).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
    [chunk({}, word), ...when(usage, { ...base, choices: [], usage: reported })],
    { ...base, object: 'chat.completion', choices: [{ index: 0, message, finish_reason: word }], usage: reported },
  ]
}

function responses({ id, model, text, reasoning, calls, finish, usage }: Reply): Frames {
  const output: object[] = []
  const item = (item: { id: string }, events: object[], done: object) => {
    const whole = { ...item, status: 'completed', ...done }
    const output_index = output.push(whole) - 1
    return [
      { type: 'response.output_item.added', output_index, item },
      ...events.map((event) => ({ item_id: item.id, output_index, ...event })),
      { type: 'response.output_item.done', output_index, item: whole },
    ]
  }
  const deltas = (kind: string, pieces: string[], place = {}) =>
    pieces.map((delta) => ({ type: `response.${kind}.delta`, ...place, delta }))
  const thought = () => {
    const part = { type: 'summary_text', text: '' }
    const opened = { type: 'reasoning', id: `rs_${id}`, summary: [], encrypted_content: `signature-${id}` }
    const events = [
      { type: 'response.reasoning_summary_part.added', summary_index: 0, part },
      ...deltas('reasoning_summary_text', words(reasoning), { summary_index: 0 }),
    ]
    return item(opened, events, { summary: [{ ...part, text: reasoning }] })
  }
  const message = () => {
    const part = { type: 'output_text', text: '', annotations: [] }
    const opened = { type: 'message', id: `msg_${id}`, role: 'assistant', status: 'in_progress', content: [] }
    const events = [
      { type: 'response.content_part.added', content_index: 0, part },
      ...deltas('output_text', words(text), { content_index: 0, logprobs: [] }),
    ]
    return item(opened, events, { content: [{ ...part, text }] })
  }
  const reason = finish === 'length' ? 'max_output_tokens' : finish === 'refusal' ? 'content_filter' : undefined
  const status = reason ? 'incomplete' : 'completed'
  const base = { id, model, object: 'response', created_at: 1 }
  const response = {
    ...base,
    status,
    incomplete_details: reason && { reason },
    output,
    usage: usage && {
      input_tokens: usage.inputTokens,
      output_tokens: usage.outputTokens,
      total_tokens: usage.inputTokens + usage.outputTokens,
      input_tokens_details: { cached_tokens: usage.cacheReadTokens ?? 0, cache_write_tokens: 0 },
      output_tokens_details: { reasoning_tokens: 0 },
    },
  }
  return [
    [
      { type: 'response.created', response: { ...base, status: 'in_progress', output: [] } },
      ...(reasoning ? thought() : []),
      ...(text ? message() : []),
    ],
    calls.flatMap(({ id, name, args, custom, namespace }) => {
      const [type, field] = custom ? ['custom_tool_call', 'input'] : ['function_call', 'arguments']
      const call = { type, id: `fc_${id}`, call_id: id, name, namespace, [field]: '' }
      return item(call, deltas(`${type}_${field}`, halves(args)), { [field]: args })
    }),
    [{ type: `response.${status}`, response }],
    response,
  ]
}

function anthropic({ id, model, text, reasoning, calls, finish, usage }: Reply): Frames {
  const content: object[] = []
  const block = (content_block: object, deltas: object[], done: object) => {
    const index = content.push({ ...content_block, ...done }) - 1
    return [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]
  }
  const signature = `signature-${id}`
  const thoughts = [
    ...words(reasoning).map((thinking) => ({ type: 'thinking_delta', thinking })),
    { type: 'signature_delta', signature },
  ]
  const texts = words(text).map((text) => ({ type: 'text_delta', text }))
  const { inputTokens = 0, outputTokens = 0, cacheReadTokens = 0 } = usage ?? {}
  const input = {
    input_tokens: inputTokens - cacheReadTokens,
    cache_read_input_tokens: cacheReadTokens,
    cache_creation_input_tokens: 0,
  }
  const reasons = { stop: 'end_turn', calls: 'tool_use', length: 'max_tokens', refusal: 'refusal', none: '' }
  const stop_reason = reasons[finish]
  const base = { id, model, type: 'message', role: 'assistant' }
  return [
    [
      { type: 'message_start', message: { ...base, content: [], usage: { ...input, output_tokens: 1 } } },
      ...(reasoning ? block({ type: 'thinking', thinking: '' }, thoughts, { thinking: reasoning, signature }) : []),
      ...(text ? block({ type: 'text', text: '' }, texts, { text }) : []),
    ],
    calls.flatMap(({ id, name, args }) => {
      const pieces = halves(args).map((partial_json) => ({ type: 'input_json_delta', partial_json }))
      return block({ type: 'tool_use', id, name, input: {} }, pieces, { input: parsed(args) })
    }),
    [
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: outputTokens } },
      { type: 'message_stop' },
    ],
    { ...base, content, stop_reason, usage: { ...input, output_tokens: outputTokens } },
  ]
}

function gemini({ id, model, text, reasoning, calls, finish, usage }: Reply): Frames {
  const base = { responseId: id, modelVersion: model }
  const chunk = (part: object) => ({ ...base, candidates: [{ content: { role: 'model', parts: [part] } }] })
  const finishReason = finish === 'length' ? 'MAX_TOKENS' : finish === 'refusal' ? 'SAFETY' : 'STOP'
  const usageMetadata = usage && {
    promptTokenCount: usage.inputTokens,
    candidatesTokenCount: usage.outputTokens,
    totalTokenCount: usage.inputTokens + usage.outputTokens,
    cachedContentTokenCount: usage.cacheReadTokens,
  }
  const asked = calls.map(({ name, args }, index) => ({
    functionCall: { name, args: parsed(args) },
    thoughtSignature: index ? undefined : `signature-${id}`.padEnd(24, '_'),
  }))
  const parts = [...when(reasoning, { text: reasoning, thought: true }), ...when(text, { text }), ...asked]
  return [
    [...words(reasoning).map((text) => chunk({ text, thought: true })), ...words(text).map((text) => chunk({ text }))],
    asked.map(chunk),
    [{ ...base, candidates: [{ content: { role: 'model', parts: [{ text: '' }] }, finishReason }], usageMetadata }],
    { ...base, candidates: [{ content: { role: 'model', parts }, finishReason }], usageMetadata },
  ]
}

/** A reply in the request's wire: the events before a hold, those after it, and the same reply unstreamed. */
export function writeReply({ path, body, wire }: MockRequest, reply: MockReply, index: number) {
  const { calls = [], finish = 'stop', usage = { inputTokens: 100, outputTokens: 20 } } = reply
  const id = `mock${index}`
  const [start, middle, end, whole] = { chat, responses, anthropic, gemini }[wire]({
    ...reply,
    id,
    model: body.model ?? /models\/(.*):/.exec(path)?.[1],
    calls: calls.map(({ id, args, ...call }, place) => ({
      ...call,
      id: id ?? `call_${index}_${place}`,
      args: typeof args === 'string' ? args : JSON.stringify(args),
    })),
    finish: finish === 'stop' && calls.length ? 'calls' : finish,
    usage,
  })
  return { id, usage, start, rest: finish === 'none' ? middle : [...middle, ...end], whole }
}

export function frameReply(request: MockRequest, reply: MockReply, index: number): [object[], object[]] {
  const { start, rest } = writeReply(request, reply, index)
  return [start, rest]
}

export const modelList = (headers: IncomingHttpHeaders, ids: string[]) =>
  'x-goog-api-key' in headers
    ? { models: ids.map((id) => ({ name: `models/${id}`, supportedGenerationMethods: ['generateContent'] })) }
    : { data: ids.map((id) => ({ id })) }

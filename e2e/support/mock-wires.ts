import type { IncomingHttpHeaders } from 'node:http'
import type { MockReply, MockRequest } from './mock-provider'

interface Reply extends Pick<MockReply, 'text' | 'reasoning' | 'usage'> {
  id: string
  model: string
  calls: { id: string; name: string; args: string }[]
  finish: 'stop' | 'calls' | 'length' | 'refusal' | 'none'
}

/** The events up to the end of the text, the events of the calls, and the events that finish the reply. */
type Frames = [object[], object[], object[]]

const words = (text = '') => text.match(/\s*\S{1,200}|\s+/g) ?? []
const halves = (text: string) => [text.slice(0, text.length / 2), text.slice(text.length / 2)]
const when = (condition: unknown, ...events: object[]) => (condition ? events : [])

function chat({ id, model, text, reasoning, calls, finish, usage }: Reply): Frames {
  const base = { id, model, object: 'chat.completion.chunk' }
  const chunk = (delta: object, finish_reason?: string) => ({ ...base, choices: [{ index: 0, delta, finish_reason }] })
  const word = { stop: 'stop', calls: 'tool_calls', length: 'length', refusal: 'content_filter', none: '' }[finish]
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
    [
      chunk({}, word),
      ...when(usage, {
        ...base,
        choices: [],
        usage: {
          prompt_tokens: usage?.inputTokens,
          completion_tokens: usage?.outputTokens,
          prompt_tokens_details: { cached_tokens: usage?.cacheReadTokens ?? 0 },
        },
      }),
    ],
  ]
}

function responses({ id, model, text, reasoning, calls, finish, usage }: Reply): Frames {
  const item = (output_index: number, item: { id: string }, deltas: object[], done = {}) => [
    { type: 'response.output_item.added', output_index, item },
    ...deltas.map((delta) => ({ item_id: item.id, output_index, ...delta })),
    { type: 'response.output_item.done', output_index, item: { ...item, status: 'completed', ...done } },
  ]
  const deltas = (kind: string, pieces: string[]) =>
    pieces.map((delta) => ({ type: `response.${kind}.delta`, summary_index: 0, delta }))
  const thought = { type: 'reasoning', id: `rs_${id}`, encrypted_content: `signature-${id}` }
  const message = { type: 'message', id: `msg_${id}` }
  const reason = finish === 'length' ? 'max_output_tokens' : finish === 'refusal' ? 'content_filter' : undefined
  const status = reason ? 'incomplete' : 'completed'
  const reported = usage && {
    input_tokens: usage.inputTokens,
    output_tokens: usage.outputTokens,
    input_tokens_details: { cached_tokens: usage.cacheReadTokens ?? 0 },
  }
  return [
    [
      { type: 'response.created', response: { id, model, created_at: 1 } },
      ...(reasoning ? item(0, thought, deltas('reasoning_summary_text', words(reasoning))) : []),
      ...(text ? item(1, message, deltas('output_text', words(text))) : []),
    ],
    calls.flatMap(({ id, name, args }, index) => {
      const call = { type: 'function_call', id: `fc_${id}`, call_id: id, name, arguments: '' }
      return item(2 + index, call, deltas('function_call_arguments', halves(args)), { arguments: args })
    }),
    [
      {
        type: `response.${status}`,
        response: { id, model, status, incomplete_details: reason && { reason }, usage: reported },
      },
    ],
  ]
}

function anthropic({ id, model, text, reasoning, calls, finish, usage }: Reply): Frames {
  const block = (index: number, content_block: object, deltas: object[]) => [
    { type: 'content_block_start', index, content_block },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ]
  const thoughts = [
    ...words(reasoning).map((thinking) => ({ type: 'thinking_delta', thinking })),
    { type: 'signature_delta', signature: `signature-${id}` },
  ]
  const texts = words(text).map((text) => ({ type: 'text_delta', text }))
  const { inputTokens = 0, outputTokens = 0, cacheReadTokens = 0 } = usage ?? {}
  const input = {
    input_tokens: inputTokens - cacheReadTokens,
    cache_read_input_tokens: cacheReadTokens,
    cache_creation_input_tokens: 0,
  }
  const stop_reason = { stop: 'end_turn', calls: 'tool_use', length: 'max_tokens', refusal: 'refusal', none: '' }[
    finish
  ]
  return [
    [
      { type: 'message_start', message: { id, model, role: 'assistant', usage: { ...input, output_tokens: 1 } } },
      ...(reasoning ? block(0, { type: 'thinking', thinking: '' }, thoughts) : []),
      ...(text ? block(1, { type: 'text', text: '' }, texts) : []),
    ],
    calls.flatMap(({ id, name, args }, index) => {
      const pieces = halves(args).map((partial_json) => ({ type: 'input_json_delta', partial_json }))
      return block(2 + index, { type: 'tool_use', id, name, input: {} }, pieces)
    }),
    [
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: outputTokens } },
      { type: 'message_stop' },
    ],
  ]
}

function gemini({ id, model, text, reasoning, calls, finish, usage }: Reply): Frames {
  const base = { responseId: id, modelVersion: model }
  const chunk = (part: object) => ({ ...base, candidates: [{ content: { role: 'model', parts: [part] } }] })
  const parsed = (args: string) => {
    try {
      return JSON.parse(args)
    } catch {
      return args
    }
  }
  const finishReason = finish === 'length' ? 'MAX_TOKENS' : finish === 'refusal' ? 'SAFETY' : 'STOP'
  const usageMetadata = usage && {
    promptTokenCount: usage.inputTokens,
    candidatesTokenCount: usage.outputTokens,
    cachedContentTokenCount: usage.cacheReadTokens,
  }
  return [
    [...words(reasoning).map((text) => chunk({ text, thought: true })), ...words(text).map((text) => chunk({ text }))],
    calls.map(({ name, args }, index) =>
      chunk({ functionCall: { name, args: parsed(args) }, thoughtSignature: index ? undefined : `signature-${id}` }),
    ),
    [{ ...base, candidates: [{ finishReason }], usageMetadata }],
  ]
}

/** A reply's events in the wire that the path asks for: those before a hold, and those after. */
export function frameReply({ path, body }: MockRequest, reply: MockReply, index: number): [object[], object[]] {
  const wires = { '/responses': responses, '/messages': anthropic, ':streamGenerateContent': gemini }
  const wire = Object.entries(wires).find(([mark]) => path.includes(mark))?.[1] ?? chat
  const { calls = [], finish = 'stop', usage = { inputTokens: 100, outputTokens: 20 } } = reply
  const [start, middle, end] = wire({
    ...reply,
    id: `mock${index}`,
    model: body.model ?? /models\/(.*):/.exec(path)?.[1],
    calls: calls.map(({ id, name, args }, place) => ({
      id: id ?? `call_${index}_${place}`,
      name,
      args: typeof args === 'string' ? args : JSON.stringify(args),
    })),
    finish: finish === 'stop' && calls.length ? 'calls' : finish,
    usage,
  })
  return [start, finish === 'none' ? middle : [...middle, ...end]]
}

export const modelList = (headers: IncomingHttpHeaders, ids: string[]) =>
  'x-goog-api-key' in headers
    ? { models: ids.map((id) => ({ name: `models/${id}`, supportedGenerationMethods: ['generateContent'] })) }
    : { data: ids.map((id) => ({ id })) }

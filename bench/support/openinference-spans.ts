import { sampleText } from './text'

export interface Shape {
  /** Tool calls in a trace. A model call asks for each, and one more answers. */
  results: number
  resultLength: number
}

export interface MadeSpan {
  id: string
  parent?: string
  name: string
  start: number
  end: number
  attributes: Record<string, string | number>
}

interface ChatMessage {
  role: string
  content: string | null
  tool_call_id?: string
  tool_calls?: { id: string; type: 'function'; function: { name: string; arguments: string } }[]
}

const MODEL = 'gpt-4o-2024-08-06'
const SYSTEM =
  'You are a careful researcher. Read each page that you need with read_page, then answer in one paragraph.'
const TOOL = {
  type: 'function',
  function: {
    name: 'read_page',
    description: 'Reads one page of the handbook, by its number.',
    parameters: { type: 'object', properties: { page: { type: 'integer' } }, required: ['page'] },
  },
}

function flattened(prefix: string, messages: ChatMessage[]): MadeSpan['attributes'] {
  const attributes: MadeSpan['attributes'] = {}
  for (const [index, { role, content, tool_call_id: answers, tool_calls: calls = [] }] of messages.entries()) {
    const set = (name: string, value?: string | null) =>
      value && (attributes[`${prefix}.${index}.message.${name}`] = value)
    set('role', role)
    set('tool_call_id', answers)
    set('content', content)
    for (const [place, call] of calls.entries()) {
      set(`tool_calls.${place}.tool_call.id`, call.id)
      set(`tool_calls.${place}.tool_call.function.name`, call.function.name)
      set(`tool_calls.${place}.tool_call.function.arguments`, call.function.arguments)
    }
  }
  return attributes
}

/** The attributes of openinference-instrumentation-openai 0.1.81, in its order. The context is in them twice. */
function modelCall(id: string, messages: ChatMessage[], message: ChatMessage): MadeSpan['attributes'] {
  const request = JSON.stringify({ model: MODEL, messages, tools: [TOOL] })
  const [input, output] = [request, JSON.stringify(message)].map(({ length }) => Math.ceil(length / 4))
  const finish = message.tool_calls ? 'tool_calls' : 'stop'
  const usage = { completion_tokens: output, prompt_tokens: input, total_tokens: input + output }
  const choices = [{ finish_reason: finish, index: 0, message }]
  return {
    'input.value': request,
    'input.mime_type': 'application/json',
    'output.value': JSON.stringify({ id: `chatcmpl-${id}`, choices, model: MODEL, object: 'chat.completion', usage }),
    'output.mime_type': 'application/json',
    'llm.tools.0.tool.json_schema': JSON.stringify(TOOL),
    'llm.invocation_parameters': JSON.stringify({ model: MODEL }),
    ...flattened('llm.input_messages', messages),
    'llm.token_count.total': input + output,
    'llm.token_count.prompt': input,
    'llm.token_count.completion': output,
    ...flattened('llm.output_messages', [message]),
    'llm.finish_reason': finish,
    'llm.system': 'openai',
    'llm.model_name': MODEL,
    'openinference.span.kind': 'LLM',
  }
}

/** One agent's trace, in the order that its spans end. Each `trace` has its own question and results. */
export function* spansOfAgent(trace: number, { results, resultLength }: Shape): Generator<MadeSpan> {
  const began = 1.79e12 + trace * 10_000
  const child = (id: string, name: string, step: number, attributes: MadeSpan['attributes']): MadeSpan => {
    const start = began + 10 + step * 500
    return { id, parent: 'agent', name, start, end: start + 450, attributes }
  }
  const question = `Question ${trace}: ${sampleText(trace * 3, 200)}`
  const answer = sampleText(trace * 3, 400)
  const messages: ChatMessage[] = [
    { role: 'system', content: SYSTEM },
    { role: 'user', content: question },
  ]
  for (let step = 0; step <= results; step++) {
    const page = trace * results + step
    const id = `call_${trace}x${step}`.padEnd(29, 'q')
    const args = JSON.stringify({ page })
    const call = { id, type: 'function' as const, function: { name: TOOL.function.name, arguments: args } }
    const reply = {
      role: 'assistant',
      ...(step < results ? { content: null, tool_calls: [call] } : { content: answer }),
    }
    yield child(`model ${step}`, 'ChatCompletion', 2 * step, modelCall(`${trace}x${step}`, messages, reply))
    if (step === results) break
    const content = sampleText(page, resultLength)
    messages.push(reply, { role: 'tool', tool_call_id: id, content })
    yield child(`tool ${step}`, TOOL.function.name, 2 * step + 1, {
      'tool.name': TOOL.function.name,
      'input.value': args,
      'output.value': content,
      'openinference.span.kind': 'TOOL',
    })
  }
  const attributes = { 'input.value': question, 'output.value': answer, 'openinference.span.kind': 'AGENT' }
  yield { id: 'agent', name: 'researcher', start: began, end: began + (results + 1) * 1000, attributes }
}

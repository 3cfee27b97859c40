import { type JsonObject, listOf, objectsOf } from '../../base/content'
import { objectOf } from '../../import/json'
import { argsOf } from '../../trace/reply'
import { contentWith, newId, type WireFormat, without } from './wire-format'

/** A block as it begins, and the deltas that fill it. */
function streamed(block: JsonObject): [JsonObject, ...JsonObject[]] {
  const { type, text = '', thinking = '', signature = '', input } = block
  if (type === 'text')
    return [
      { ...block, text: '' },
      { type: 'text_delta', text },
    ]
  if (type === 'thinking')
    return [
      { ...block, thinking: '', signature: '' },
      { type: 'thinking_delta', thinking },
      { type: 'signature_delta', signature },
    ]
  return input
    ? [
        { ...block, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      ]
    : [block]
}

function blockChunks(block: JsonObject, index: number): JsonObject[] {
  const [begun, ...deltas] = streamed(block)
  return [
    { type: 'content_block_start', index, content_block: begun },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ]
}

export const anthropic: WireFormat = {
  itemsKey: 'messages',
  partsKey: 'content',
  withText: (result, text) => ({ ...result, content: contentWith(result.content, text) }),
  resultOf: ({ id }) => ({ type: 'tool_result', tool_use_id: id, content: '' }),
  withSystem(body, system) {
    const mark = objectsOf(body.system).findLast((block) => block.cache_control)?.cache_control
    if (!system) return without(body, 'system')
    return { ...body, system: mark ? [{ type: 'text', text: system, cache_control: mark }] : system }
  },
  withTool: (body, { parameters, ...tool }) => ({
    ...body,
    tools: [...listOf(body.tools), { ...tool, input_schema: parameters }],
  }),

  replyOf(
    { reasoning, text, calls = [], id = newId('msg_'), usage: { input, output } = { input: 0, output: 0 } },
    model,
  ) {
    const asked = calls.map((call): JsonObject => ({
      type: 'tool_use',
      id: call.id ?? newId('toolu_'),
      name: call.name,
      input: argsOf(call) ?? {},
    }))
    const thought = reasoning ? [{ type: 'thinking', thinking: reasoning, signature: 'unsigned' }] : []
    const said = text ? [{ type: 'text', text }] : []
    return {
      id,
      type: 'message',
      role: 'assistant',
      model,
      content: [...thought, ...said, ...asked],
      stop_reason: asked.length > 0 ? 'tool_use' : 'end_turn',
      stop_sequence: null,
      usage: { input_tokens: input, output_tokens: output },
    }
  },
  // The API refuses an empty text, although it may write one.
  itemsOf: ({ content }) => [{ role: 'assistant', content: objectsOf(content).filter(({ text }) => text !== '') }],
  chunksOf({ content, stop_reason = 'end_turn', stop_sequence = null, ...fields }) {
    const usage = objectOf(fields.usage)
    const begun = { content: [], stop_reason: null, stop_sequence: null, usage: { ...usage, output_tokens: 0 } }
    const chunks: JsonObject[] = [
      { type: 'message_start', message: { ...fields, ...begun } },
      ...objectsOf(content).flatMap(blockChunks),
      { type: 'message_delta', delta: { stop_reason, stop_sequence }, usage },
      { type: 'message_stop' },
    ]
    return chunks
  },
  errorOf: (message) => ({ type: 'error', error: { type: 'invalid_request_error', message } }),
}

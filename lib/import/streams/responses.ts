import type { JsonObject } from '../../base/content'
import { asList, type MaybeJson, objectOf, objectsOf, stringOf } from '../json'
import { merged, type StreamFormat } from './stream-format'

/** For each kind of delta: the field that it adds to, and the item's list and type of part if the field is a part's. */
const TARGETS = new Map<MaybeJson, { field: string; list?: string; type?: string }>([
  ['response.output_text.delta', { field: 'text', list: 'content', type: 'output_text' }],
  ['response.refusal.delta', { field: 'refusal', list: 'content', type: 'refusal' }],
  ['response.reasoning_text.delta', { field: 'text', list: 'content', type: 'reasoning_text' }],
  ['response.reasoning_summary_text.delta', { field: 'text', list: 'summary', type: 'summary_text' }],
  ['response.function_call_arguments.delta', { field: 'arguments' }],
  ['response.mcp_call_arguments.delta', { field: 'arguments' }],
  ['response.custom_tool_call_input.delta', { field: 'input' }],
])

function withDelta(item: JsonObject, chunk: JsonObject): JsonObject {
  const { field, list, type = null } = TARGETS.get(chunk.type) ?? {}
  if (!field) return item
  const grown = (owner: JsonObject) => ({ ...owner, [field]: stringOf(owner[field]) + stringOf(chunk.delta) })
  if (!list) return grown(item)
  const parts = objectsOf(item[list])
  const index = Number(chunk[`${list}_index`] ?? 0)
  const part = parts[index]
  return { ...item, [list]: part ? parts.with(index, grown(part)) : [...parts, grown({ type })] }
}

export const responsesStream: StreamFormat = {
  wire: 'responses',
  isChunk: ({ type }) => stringOf(type).startsWith('response.'),
  fold(chunks) {
    let response: JsonObject = { object: 'response' }
    const items = new Map<MaybeJson, JsonObject>()
    for (const chunk of chunks) {
      const place = chunk.output_index ?? chunk.item_id ?? objectOf(chunk.item).id
      if (chunk.response) response = merged(response, objectOf(chunk.response))
      else if (chunk.item) items.set(place, objectOf(chunk.item))
      else if (TARGETS.has(chunk.type))
        items.set(place, withDelta(items.get(place) ?? { type: 'message', role: 'assistant' }, chunk))
    }
    // The closing event repeats the whole output, except on ChatGPT's servers.
    const output = asList(response.output).length > 0 ? asList(response.output) : [...items.values()]
    const isWhole = chunks.some(({ type }) => /^response\.(completed|incomplete|failed|done)$/.test(stringOf(type)))
    return { body: { ...response, output }, isWhole }
  },
}

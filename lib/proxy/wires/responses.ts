import { type JsonObject, listOf, objectsOf } from '../../base/content'
import { objectOf, stringOf } from '../../import/json'
import { isCatalogItem } from '../../import/live/request-of'
import { readSettings } from '../../import/messages/exchange'
import { isPrompt, openaiError } from './chat'
import { contentWith, newId, type WireFormat } from './wire-format'

/** `input` may be one text. */
export const inputOf = ({ input }: JsonObject): JsonObject[] =>
  typeof input === 'string' ? [{ role: 'user', content: input }] : objectsOf(input)

/** For a kind of item or part: the field that streams, and the name of its events. */
const STREAMED = new Map([
  ['function_call', { field: 'arguments', name: 'response.function_call_arguments' }],
  ['custom_tool_call', { field: 'input', name: 'response.custom_tool_call_input' }],
  ['output_text', { field: 'text', name: 'response.output_text' }],
  ['refusal', { field: 'refusal', name: 'response.refusal' }],
])

/** An item or a part as it begins, and the events that fill it. */
function streamed(whole: JsonObject, place: JsonObject): [JsonObject, JsonObject[]] {
  const { field, name } = STREAMED.get(stringOf(whole.type)) ?? {}
  if (!field) return [whole, []]
  const text = stringOf(whole[field])
  const events = [
    { type: `${name}.delta`, ...place, delta: text },
    { type: `${name}.done`, ...place, [field]: text },
  ]
  return [{ ...whole, [field]: '' }, events]
}

function itemChunks(item: JsonObject, output_index: number): JsonObject[] {
  const place = { item_id: item.id ?? null, output_index }
  const isMessage = item.type === 'message'
  const [begun, deltas] = streamed(item, place)
  const parts = objectsOf(isMessage ? item.content : []).flatMap((part, content_index) => {
    const within = { ...place, content_index }
    const [empty, events] = streamed(part, within)
    const added = { type: 'response.content_part.added', ...within, part: empty }
    return [added, ...events, { type: 'response.content_part.done', ...within, part }]
  })
  return [
    { type: 'response.output_item.added', output_index, item: isMessage ? { ...item, content: [] } : begun },
    ...deltas,
    ...parts,
    { type: 'response.output_item.done', output_index, item },
  ]
}

export const responses: WireFormat = {
  itemsKey: 'input',
  withText: (result, text) => ({ ...result, output: contentWith(result.output, text, 'input_text') }),
  resultOf: ({ id }) => ({ type: 'function_call_output', call_id: id, output: '' }),
  withSystem(body, system) {
    if (body.instructions) return { ...body, instructions: system }
    const input = inputOf(body)
    const place = input.findIndex((item) => !isCatalogItem(item))
    const first = objectOf(input[place])
    if (isPrompt(first))
      return { ...body, input: input.with(place, { ...first, content: contentWith(first.content, system) }) }
    // A message stays in the history that the provider keeps, so it is given once.
    if (readSettings(body).continues || !system) return body
    return { ...body, input: input.toSpliced(Math.max(place, 0), 0, { role: 'system', content: system }) }
  },
  withTool(body, tool) {
    // Left out, `strict` is on, and makes every argument required.
    const entry = { type: 'function', ...tool, strict: false }
    const input = inputOf(body)
    const place = body.tools ? -1 : input.findIndex(isCatalogItem)
    const add = (owner: JsonObject) => ({ ...owner, tools: [...listOf(owner.tools), entry] })
    return place < 0 ? add(body) : { ...body, input: input.with(place, add(objectOf(input[place]))) }
  },

  replyOf(
    { reasoning, text, calls = [], id = newId('resp_'), usage: { input, output } = { input: 0, output: 0 } },
    model,
  ) {
    const status = 'completed'
    const content = [{ type: 'output_text', text: text ?? '', annotations: [] }]
    const thought = reasoning
      ? [{ id: newId('rs_'), type: 'reasoning', summary: [{ type: 'summary_text', text: reasoning }] }]
      : []
    const said =
      text || calls.length === 0 ? [{ id: newId('msg_'), type: 'message', role: 'assistant', status, content }] : []
    const asked = calls.map(({ id: call_id = newId('call_'), name, rawArgs, custom }): JsonObject =>
      custom
        ? { id: newId('ctc_'), type: 'custom_tool_call', status, call_id, name, input: rawArgs }
        : { id: newId('fc_'), type: 'function_call', status, call_id, name, arguments: rawArgs },
    )
    return {
      id,
      object: 'response',
      created_at: Math.floor(Date.now() / 1000),
      status,
      error: null,
      incomplete_details: null,
      model,
      output: [...thought, ...said, ...asked],
      parallel_tool_calls: true,
      tool_choice: 'auto',
      tools: [],
      usage: {
        input_tokens: input,
        input_tokens_details: { cached_tokens: 0 },
        output_tokens: output,
        output_tokens_details: { reasoning_tokens: 0 },
        total_tokens: input + output,
      },
    }
  },
  itemsOf: ({ output }) => objectsOf(output),
  chunksOf(reply) {
    const chunks: JsonObject[] = [
      { type: 'response.created', response: { ...reply, status: 'in_progress', output: [], usage: null } },
      ...objectsOf(reply.output).flatMap(itemChunks),
      { type: `response.${stringOf(reply.status) || 'completed'}`, response: reply },
    ]
    return chunks.map((chunk, sequence_number) => ({ ...chunk, sequence_number }))
  },
  errorOf: openaiError,
}

import type { JsonObject } from '../../base/content'
import { type MaybeJson, objectOf, objectsOf, parsed, stringOf } from '../json'
import { merged, type StreamFormat } from './stream-format'

const APPENDED = new Set(['text', 'thinking', 'content', 'partial_json', 'citations'])

/** Arguments that were cut off stay as their text: mending them would make a call that the model never asked for. */
const closed = ({ partial_json: json, ...block }: JsonObject): JsonObject =>
  json ? { ...block, input: parsed(stringOf(json)) ?? json } : block

export const anthropicStream: StreamFormat = {
  wire: 'anthropic',
  isChunk: ({ type }) => /^(message|content_block)_(start|delta|stop)$/.test(stringOf(type)),
  fold(chunks) {
    let message: JsonObject = { type: 'message', role: 'assistant' }
    const blocks = new Map<MaybeJson, JsonObject>()
    let isWhole = false
    for (const { type, index, ...chunk } of chunks) {
      if (type === 'message_start') message = merged(message, objectOf(chunk.message))
      else if (type === 'content_block_start') blocks.set(index, objectOf(chunk.content_block))
      else if (type === 'content_block_delta') {
        const { type: _, citation, ...delta } = objectOf(chunk.delta)
        blocks.set(index, merged(blocks.get(index), citation ? { citations: [citation] } : delta, APPENDED))
      } else if (type === 'message_delta') {
        const { delta, ...rest } = chunk
        message = merged(message, { ...rest, ...objectOf(delta) })
        isWhole = true
      }
    }
    // The first event counts only the first token or two of the output.
    if (!isWhole && message.usage) message.usage = { ...objectOf(message.usage), output_tokens: null }
    return { body: { ...message, content: [...objectsOf(message.content), ...blocks.values()].map(closed) }, isWhole }
  },
}

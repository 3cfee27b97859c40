import { groupBy } from '../../base/sum'
import type { JsonObject } from '../../base/content'
import { fieldOf, objectOf, objectsOf } from '../json'
import { merged, type StreamFormat } from './stream-format'

const APPENDED = new Set(['text'])

/** A text goes on until thinking turns into answering, or a signature closes it. */
const continues = (last: JsonObject, part: JsonObject) =>
  typeof last.text === 'string' &&
  typeof part.text === 'string' &&
  Boolean(last.thought) === Boolean(part.thought) &&
  !fieldOf(last, 'thoughtSignature')

function foldCandidate(pieces: JsonObject[]): JsonObject {
  const parts: JsonObject[] = []
  for (const part of pieces.flatMap(({ content }) => objectsOf(objectOf(content).parts))) {
    const last = parts.at(-1)
    if (last && continues(last, part)) parts[parts.length - 1] = merged(last, part, APPENDED)
    else if (part.text !== '' || fieldOf(part, 'thoughtSignature')) parts.push(part)
  }
  return { ...pieces.reduce((whole, piece) => merged(whole, piece), {}), content: { role: 'model', parts } }
}

/** Each chunk has the form of a whole response, with the usage so far. */
export const geminiStream: StreamFormat = {
  wire: 'gemini',
  isChunk: (chunk) => Array.isArray(chunk.candidates) || fieldOf(chunk, 'promptFeedback') !== undefined,
  fold(chunks) {
    const pieces = groupBy(
      chunks.flatMap(({ candidates }) => objectsOf(candidates)),
      ({ index }) => index ?? 0,
    )
    const candidates = [...pieces.values()].map(foldCandidate)
    const { usageMetadata, usage_metadata, ...fields } = chunks.reduce((whole, chunk) => merged(whole, chunk), {})
    const usage = usageMetadata ?? usage_metadata
    const isWhole =
      candidates.some((candidate) => fieldOf(candidate, 'finishReason')) ||
      Boolean(fieldOf(fieldOf(fields, 'promptFeedback'), 'blockReason'))
    // Early chunks may count only the input, and a missing count reads as zero.
    const isCounted = usage && (isWhole || fieldOf(usage, 'candidatesTokenCount'))
    return { body: { ...fields, candidates, ...(isCounted && { usageMetadata: usage }) }, isWhole }
  },
}

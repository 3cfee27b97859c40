import type { Json, JsonObject } from '../../base/content'
import { fieldOf, objectOf } from '../json'
import { plainBodyOf, wireOfChunk } from './fold-stream'

const idOf = (chunk: JsonObject) => chunk.id || fieldOf(chunk, 'responseId')

function continues(last: JsonObject, chunk: JsonObject): boolean {
  const wire = wireOfChunk(chunk)
  if (!wire) return chunk.type === 'ping' || chunk.type === 'error'
  if (wire === 'gemini') return idOf(chunk) !== undefined && idOf(chunk) === idOf(last)
  if (wire === 'chat') return !idOf(last) || idOf(chunk) === idOf(last)
  return chunk.type !== 'message_start' && chunk.type !== 'response.created'
}

/** A lone record of Gemini's is a whole response. */
const loggedCall = (chunks: JsonObject[]): Json =>
  chunks.length === 1 && chunks[0]?.candidates ? chunks[0] : { response: plainBodyOf(chunks) ?? null }

/** A file's records, with each stream whose chunks are records of their own made into one logged call. */
export async function* foldedRecords(records: AsyncIterable<Json>): AsyncGenerator<Json> {
  const chunks: JsonObject[] = []
  for await (const record of records) {
    const [chunk, last] = [objectOf(record), chunks.at(-1)]
    if (last && !continues(last, chunk)) yield loggedCall(chunks.splice(0))
    if (chunks.length > 0 || wireOfChunk(chunk)) chunks.push(chunk)
    else yield record
  }
  if (chunks.length > 0) yield loggedCall(chunks)
}

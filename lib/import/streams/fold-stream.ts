import type { Json, JsonObject } from '../../base/content'
import { fieldOf, type MaybeJson, objectOf } from '../json'
import { anthropicStream } from './anthropic'
import { chatStream } from './chat'
import { streamChunksOf, DONE } from './chunks'
import { geminiStream } from './gemini'
import { responsesStream } from './responses'
import type { StreamFormat } from './stream-format'

const FORMATS = [anthropicStream, responsesStream, chatStream, geminiStream]

export const CUT_OFF = 'The stream ended before the reply was complete.'

export interface FoldedStream {
  wire: StreamFormat['wire']
  /** What the API answers without streaming. It has an `error` if the stream reported one or was cut off. */
  body: JsonObject
}

/** The API that a chunk is from. */
const wireOfChunk = (chunk: JsonObject) => FORMATS.find(({ isChunk }) => isChunk(chunk))?.wire

/** The Responses API may give an error's fields on the event itself. */
const errorIn = (chunk: JsonObject): MaybeJson => chunk.error ?? (chunk.type === 'error' ? chunk : undefined)

/** Folds a streamed response, given as its chunks or its text, into one body. Undefined unless it is a stream. */
export function foldStream(given: MaybeJson): FoldedStream | undefined {
  const all = streamChunksOf(given)
  const chunks = all.filter((chunk) => chunk !== DONE)
  const format = FORMATS.find(({ isChunk }) => chunks.some(isChunk))
  if (!format) return undefined
  const { body, isWhole } = format.fold(chunks)
  const isCut = !isWhole && !all.includes(DONE)
  const error = body.error ?? chunks.map(errorIn).find(Boolean) ?? (isCut ? { message: CUT_OFF } : undefined)
  return { wire: format.wire, body: error ? { ...body, error } : body }
}

/** A response's body, whether it was streamed or not. Of a stream that failed before its first chunk, that is the error. */
export function plainBodyOf(given: MaybeJson): MaybeJson {
  return foldStream(given)?.body ?? streamChunksOf(given).find((chunk) => chunk !== DONE && errorIn(chunk)) ?? given
}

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
    const chunk = objectOf(record)
    const last = chunks.at(-1)
    if (last && !continues(last, chunk)) yield loggedCall(chunks.splice(0))
    if (chunks.length > 0 || wireOfChunk(chunk)) chunks.push(chunk)
    else yield record
  }
  if (chunks.length > 0) yield loggedCall(chunks)
}

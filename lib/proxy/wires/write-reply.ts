import { type JsonObject, listOf } from '../../base/content'
import { objectOf, stringOf } from '../../import/json'
import { DONE } from '../../import/streams/chunks'
import type { HeaderList } from '../headers'
import type { ModelRequest, Reply, Wire } from '../send'
import { FORMATS } from './formats'
import { modelOf } from './setup'
import type { Answer } from './wire-format'

const JSON_TYPE: HeaderList = [['content-type', 'application/json']]

/** Without `alt=sse`, Gemini streams one JSON list. */
export const isListStream = ({ wire, url }: Pick<ModelRequest, 'wire' | 'url'>): boolean =>
  wire === 'gemini' && url.searchParams.get('alt') !== 'sse'

/** One server-sent event. */
export function eventText(wire: Wire, chunk: JsonObject | typeof DONE, json = JSON.stringify(chunk)): string {
  if (chunk === DONE) return `data: ${DONE}\n\n`
  const name = wire === 'anthropic' || wire === 'responses' ? `event: ${stringOf(chunk.type)}\n` : ''
  return `${name}data: ${json.replaceAll('\n', '\ndata: ')}\n\n`
}

/** A reply's body in the form that the request asked for, streamed or not. */
export function writeReply(request: ModelRequest, reply: JsonObject): Reply {
  const { wire } = request
  const whole = (body: unknown) => ({ status: 200, headers: JSON_TYPE, body: [Buffer.from(JSON.stringify(body))] })
  if (!request.isStreamed()) return whole(reply)
  const chunks = FORMATS[wire].chunksOf(reply)
  if (isListStream(request)) return whole(chunks)
  // The chunk with the usage has no choices, which only a client that asked for it expects.
  const hasUsage = objectOf(request.json()?.stream_options).include_usage
  const events: (JsonObject | typeof DONE)[] =
    wire === 'chat' ? [...chunks.filter(({ choices }) => hasUsage || listOf(choices).length > 0), DONE] : chunks
  return {
    status: 200,
    headers: [['content-type', 'text/event-stream']],
    body: events.map((event) => Buffer.from(eventText(wire, event))),
  }
}

/** Answers in the model's place. */
export const writeAnswer = (request: ModelRequest, answer: Answer): Reply =>
  writeReply(request, FORMATS[request.wire].replyOf(answer, modelOf(request)))

/** An error that no official SDK retries. */
export const finalError = (wire: Wire, message: string): Reply => ({
  status: 400,
  headers: [...JSON_TYPE, ['x-should-retry', 'false']],
  body: [Buffer.from(JSON.stringify(FORMATS[wire].errorOf(message)))],
})

import { text as textOfBody } from 'node:stream/consumers'
import { StringDecoder } from 'node:string_decoder'
import { createParser } from 'eventsource-parser'
import { isJsonObject, type JsonObject } from '../../base/content'
import { preview } from '../../base/format'
import { parseJson } from '../../base/json-path'
import { objectOf } from '../../import/json'
import { errorTextOf } from '../../import/messages/exchange'
import { DONE } from '../../import/streams/chunks'
import { CUT_OFF, foldStream } from '../../import/streams/fold-stream'
import { decodeReply } from '../encoding'
import type { Reply, Wire } from '../send'
import { FORMATS } from '../wires/formats'
import { noteSource, writeJson } from '../wires/json-source'
import { eventText } from '../wires/write-reply'
import type { CallFilter } from './calls'
import { anthropicRelay } from './relays/anthropic'
import { chatRelay } from './relays/chat'
import { geminiRelay } from './relays/gemini'
import type { NewRelay } from './relays/relay'
import { responsesRelay } from './relays/responses'
import type { Rounds } from './rounds'

const RELAYS: Record<Wire, NewRelay> = {
  chat: chatRelay,
  responses: responsesRelay,
  anthropic: anthropicRelay,
  gemini: geminiRelay,
}

/** A round that failed after the stream had begun, in the form that the provider gives to an error in a stream. */
async function errorText(wire: Wire, reply: Reply): Promise<string> {
  const text = await textOfBody(bytesOf(reply))
  const given = objectOf(parseJson(text)).error
  const made = FORMATS[wire].errorOf(`The provider answered ${reply.status}: ${preview(text, 500)}`)
  const error = isJsonObject(given) ? given : objectOf(made.error)
  if (wire === 'gemini') return JSON.stringify({ error: { code: reply.status, ...error } })
  return eventText(wire, { type: 'error', message: errorTextOf(error), error })
}

async function* bytesOf(reply: Reply): AsyncGenerator<Buffer> {
  yield* (decodeReply(reply) ?? reply).body
}

/**
 * Streams the replies of all rounds as one. Each chunk goes on as it comes, except those that end a reply: they wait until
 * it is known to be the last, and what the next request will need is kept.
 */
export async function* relayStream(
  wire: Wire,
  first: Reply,
  rounds: Rounds,
  filter: CallFilter,
): AsyncGenerator<Buffer> {
  const relay = RELAYS[wire](filter)
  const sources = new WeakMap<JsonObject, string>()
  const written = (chunks: JsonObject[]) =>
    chunks.map((chunk) => eventText(wire, chunk, sources.get(chunk) ?? writeJson(chunk).toString())).join('')

  for (let reply: Reply | undefined = first; reply; relay.nextRound()) {
    if (reply.status !== 200) return yield Buffer.from(await errorText(wire, reply))
    const chunks: (JsonObject | typeof DONE)[] = []
    const held: JsonObject[] = []
    let ready = ''
    let isClosing = false
    const parser = createParser({
      onComment: (comment) => (ready += `: ${comment}\n\n`),
      onEvent({ data }) {
        const chunk = parseJson(data)
        if (data === DONE) chunks.push(DONE)
        if (!isJsonObject(chunk)) return
        chunks.push(chunk)
        sources.set(chunk, data)
        // Only Gemini streams a call's arguments as JSON that may be written again.
        if (wire === 'gemini' && data.includes('"functionCall"')) noteSource(Buffer.from(data), chunk)
        isClosing ||= relay.isClosing(chunk)
        if (isClosing) held.push(...relay.pass(chunk))
        else ready += written(relay.pass(chunk))
      },
      // Gemini's errors in a stream are bare JSON.
      onError: ({ line = '' }) => (ready += `${line}\n`),
    })
    const decoder = new StringDecoder()
    for await (const bytes of bytesOf(reply)) {
      parser.feed(decoder.write(bytes))
      if (ready) yield Buffer.from(ready)
      ready = ''
    }
    parser.feed('\n\n')

    reply = await rounds.next(foldStream(chunks)?.body ?? { error: { message: CUT_OFF } })
    const usage = rounds.usage()
    const ending = reply
      ? held.flatMap((chunk) => relay.unclosed(chunk))
      : held.map((chunk) => (usage ? relay.withUsage(chunk, usage) : chunk))
    ready += written(ending) + (!reply && chunks.includes(DONE) ? eventText(wire, DONE) : '')
    if (ready) yield Buffer.from(ready)
  }
}

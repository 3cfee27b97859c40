import { Readable } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { isJsonObject } from '../../base/content'
import { parseJson } from '../../base/json-path'
import { foldStream } from '../../import/streams/fold-stream'
import { decodeReply } from '../encoding'
import type { Reply } from '../send'
import { noteSource, writeJson } from '../wires/json-source'
import { type CallFilter, callShower, mapCalls } from './calls'
import type { Rounds } from './rounds'

/** Gives the reply of the last round, with the usage of all. Gemini's stream of one JSON list is read whole too. */
export async function relayWhole(given: Reply, rounds: Rounds, filter: CallFilter): Promise<Reply> {
  const reply = given.status === 200 && decodeReply(given)
  if (!reply) return given
  const bytes = await buffer(Readable.from(reply.body))
  const json = parseJson(bytes.toString())
  const body = Array.isArray(json) ? foldStream(json)?.body : json
  if (!isJsonObject(body)) return { ...reply, body: [bytes] }
  const next = await rounds.next(body)
  if (next) return relayWhole(next, rounds, filter)

  const usage = rounds.usage()
  const [shown = body] = mapCalls([body], callShower(filter))
  if (shown === body && !usage) return { ...reply, body: [bytes] }
  if (body === json) noteSource(bytes, body)
  const whole = usage ? { ...shown, ['candidates' in body ? 'usageMetadata' : 'usage']: usage } : shown
  return { ...reply, body: [writeJson(body === json ? whole : [whole])] }
}

import { type JsonObject, objectsOf } from '../../base/content'
import { objectOf, stringOf } from '../../import/json'
import type { ModelRequest } from '../send'
import type { EditLog } from './edit-log'
import { keyOf } from './history'
import { inputOf } from './responses'
import { without } from './wire-format'
import { withBody } from './with-body'

/* A client may continue a reply by `previous_response_id`. If the proxy wrote that reply, the provider has never seen it. */

const keyAfter = (id: string) => keyOf('unsent', id)

/** Keeps a reply that was written in the model's place, with the request that it kept from the provider. */
export async function keepUnsentReply(log: EditLog, request: ModelRequest, reply: JsonObject): Promise<void> {
  const body = request.json()
  if (request.wire !== 'responses' || !body || body.store === false) return
  const input = [...inputOf(body), ...objectsOf(reply.output).map((item) => without(item, 'id'))]
  await log.write(keyAfter(stringOf(reply.id)), { previous: body.previous_response_id ?? null, input })
}

/** A request that continues such a reply, made to continue the provider's last one and to hold what came since. */
export async function withUnsentReplies(request: ModelRequest, log: EditLog): Promise<ModelRequest> {
  const body = request.wire === 'responses' ? request.json() : undefined
  if (!body?.previous_response_id) return request
  const key = keyAfter(stringOf(body.previous_response_id))
  const { previous = null, input } = objectOf((await log.read([key])).get(key))
  if (!input) return request
  return withBody(request, { ...body, previous_response_id: previous, input: [...objectsOf(input), ...inputOf(body)] })
}

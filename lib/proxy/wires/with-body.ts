import type { JsonObject } from '../../base/content'
import { decodeBody } from '../encoding'
import { withJson } from '../model-request'
import type { ModelRequest } from '../send'
import { noteSource, type Numbers, writeJson } from './json-source'

const numbersOf = new WeakMap<JsonObject, Numbers | undefined>()

/** The request with a body that was made from its own. What that shares with its own keeps its bytes. */
export function withBody(request: ModelRequest, body: JsonObject): ModelRequest {
  const given = request.json()
  if (body === given) return request
  const bytes = given && !numbersOf.has(given) && decodeBody(request.headers, request.body)
  if (bytes) numbersOf.set(given, noteSource(bytes, given))
  const numbers = given && numbersOf.get(given)
  numbersOf.set(body, numbers)
  return withJson(request, body, writeJson(body, numbers))
}

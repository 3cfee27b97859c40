import type { Json, JsonObject } from '../../base/content'
import { newBodyReader, type Piece } from '../../import/live/pieces'
import { UnreadableError } from '../../import/unreadable-error'
import { decodeBody } from '../encoding'
import { modelRequest, withJson } from '../model-request'
import type { ModelRequest } from '../send'
import { hasSource, noteSource, type Numbers, writeJson } from './json-source'

const numbersOf = new WeakMap<JsonObject, Numbers | undefined>()

/** Notes which bytes each part of a request's body came from. */
export function noteBody(request: ModelRequest): Numbers | undefined {
  const given = request.json()
  const bytes = given && !numbersOf.has(given) && decodeBody(request.headers, request.body)
  if (bytes) numbersOf.set(given, noteSource(bytes, given))
  return given && numbersOf.get(given)
}

/** The request with a body that was made from its own. What that shares with its own keeps its bytes. */
export function withBody(request: ModelRequest, body: JsonObject): ModelRequest {
  if (body === request.json()) return request
  const numbers = noteBody(request)
  numbersOf.set(body, numbers)
  return withJson(request, body, writeJson(body, numbers))
}

/**
 * Gives each request with a body in which the messages that came before are the same objects as then. So only what is
 * new is parsed, and whatever is worked out from a message is worked out once.
 */
export function newRequestSharer(): (request: ModelRequest) => ModelRequest {
  const readPieces = newBodyReader()

  function bodyOf(bytes: Buffer): JsonObject {
    const numbers: Numbers = new Map()
    const seen = new Set<Piece>()
    function valueOf(piece: Piece): Json {
      // A result is known by its object, so two equal messages must not share one.
      const value = seen.has(piece) ? structuredClone(piece.value) : piece.value
      seen.add(piece)
      if (typeof value === 'object' && value && !hasSource(value)) noteSource(piece.bytes, value)
      return value
    }
    const body = Object.fromEntries(
      Array.from(readPieces(bytes), ([key, piece]) => {
        if (Array.isArray(piece)) return [key, piece.map(valueOf)]
        if (typeof piece.value === 'number') numbers.set(key, piece.bytes)
        return [key, valueOf(piece)]
      }),
    )
    numbersOf.set(body, numbers)
    return body
  }

  return (request) => {
    const bytes = decodeBody(request.headers, request.body)
    try {
      return bytes ? modelRequest(request, bodyOf(bytes)) : request
    } catch (error) {
      if (error instanceof UnreadableError) return { ...request, json: () => undefined }
      throw error
    }
  }
}

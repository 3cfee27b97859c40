import { isJsonObject, type JsonObject } from '../base/content'
import { parsed } from '../import/json'
import { decodeBody } from './encoding'
import { withoutHeaders } from './headers'
import type { ModelRequest, Wire } from './send'
import type { Vendor } from './vendors'

/** The format of the model call that is posted to this path, if one is. */
export function wireOf(vendor: Vendor, path: string): Wire | undefined {
  if (/\/chat\/completions\/?$/.test(path)) return 'chat'
  if (/\/responses(?:\/compact)?\/?$/.test(path)) return 'responses'
  if (/(?::|%3A)(?:streamG|g)enerateContent$/.test(path)) return 'gemini'
  return (vendor === 'anthropic' ? /\/messages\/?$/ : /\/v1\/messages\/?$/).test(path) ? 'anthropic' : undefined
}

/** OpenAI's call that shortens a history. It is billed as any other, but its reply is a new history and not the model's words. */
export const isCompaction = ({ url }: { url: URL }): boolean => /\/responses\/compact\/?$/.test(url.pathname)

type Fields = Omit<ModelRequest, 'json' | 'isStreamed'>

function parseBody({ headers, body }: Fields): JsonObject | undefined {
  const value = parsed(decodeBody(headers, body)?.toString() ?? '')
  return isJsonObject(value) ? value : undefined
}

export function modelRequest(fields: Fields, known?: JsonObject): ModelRequest {
  let read: { value?: JsonObject } | undefined = known && { value: known }
  const json = () => (read ??= { value: parseBody(fields) }).value
  const isStreamed = () =>
    fields.wire === 'gemini' ? fields.url.pathname.endsWith('streamGenerateContent') : json()?.stream === true
  return { ...fields, json, isStreamed }
}

/** The request with another body. Give `body` too if its bytes must be other than `JSON.stringify` writes. */
export const withJson = (
  request: ModelRequest,
  json: JsonObject,
  body: Buffer = Buffer.from(JSON.stringify(json)),
): ModelRequest =>
  modelRequest({ ...request, headers: withoutHeaders(request.headers, /^content-encoding$/i), body }, json)

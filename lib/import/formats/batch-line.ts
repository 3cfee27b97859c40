import type { JsonObject } from '../../base/content'
import { isResponse } from '../messages/exchange'
import { decoded, type MaybeJson, objectOf, stringOf, timeOf } from '../json'

/** One model call, as a request log or the output of a batch holds it. */
export interface LoggedCall {
  request: JsonObject
  response?: MaybeJson
  error?: MaybeJson
  startedAt?: number | null
  at?: number | null
  session?: string
  /** Where the record, and not the response, shows how the call was served. */
  tier?: string
}

type Parts = Pick<LoggedCall, 'response' | 'error'> & { request?: JsonObject[string] }

function partsOf(line: JsonObject): Parts | undefined {
  const response = objectOf(line.response)
  const result = objectOf(line.result)
  // OpenAI, and those that follow it.
  if ('custom_id' in line && ('status_code' in response || (line.response === null && line.error)))
    return {
      request: line.body ?? line.request,
      response: response.body,
      error: line.error ?? objectOf(response.body).error,
    }
  // Anthropic.
  if ('custom_id' in line && /^(succeeded|errored|canceled|expired)$/.test(stringOf(result.type))) {
    const error = objectOf(result.error).error ?? result.error ?? 'The batch ended before this request was sent.'
    return result.type === 'succeeded' ? { response: result.message } : { error }
  }
  // Bedrock.
  if ('modelInput' in line && ('modelOutput' in line || line.error))
    return { request: line.modelInput, response: line.modelOutput, error: line.error }
  // Vertex AI, and the Gemini API.
  if ('processed_time' in line && 'request' in line)
    return { request: line.request, response: line.response, error: line.status }
  return 'key' in line && 'candidates' in response && isResponse(response)
    ? { request: line.request, response }
    : undefined
}

/** A line of the output file of a batch, whose response seldom says that it was served at the batch price. */
export function batchCallIn(line: JsonObject): LoggedCall | undefined {
  const parts = partsOf(line)
  if (!parts) return undefined
  const request = objectOf(decoded(parts.request))
  return { request, response: parts.response, error: parts.error, at: timeOf(line.processed_time), tier: 'batch' }
}

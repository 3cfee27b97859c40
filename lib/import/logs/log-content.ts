import { isJsonObject, type JsonObject } from '../../base/content'
import { decoded, type MaybeJson, objectOf, objectsOf, stringOf, written } from '../json'
import { HIDDEN } from '../spans/values'
import type { Log } from './log'

/** What one log says of a model call or a tool call. */
export interface LogContent {
  /** In the terms of a span's attributes. */
  attributes: JsonObject
  /** One message of a request that is logged a message at a time. */
  message?: JsonObject
  /** The ids, besides its span's, by which its call is known. */
  keys?: string[]
  /** It has the outline of a message, and none of its words. */
  isBare?: boolean
}

export const logKeysOf = (kind: 'span' | 'response' | 'request' | 'body' | 'call', id: MaybeJson): string[] =>
  stringOf(id) ? [`${kind} ${stringOf(id)}`] : []

const isRecorded = (value: MaybeJson) => value != null && !HIDDEN.has(value)

const saysNothing = ({ content, parts, tool_calls: calls }: JsonObject) =>
  !isRecorded(content ?? parts) && !objectsOf(calls).some((call) => isRecorded(objectOf(call.function).arguments))

/** Google's instrumentations put a whole message, with its own role, in `content`. */
function messageIn(body: JsonObject, role: string): JsonObject {
  const inner = body.message ?? (objectOf(body.content).parts ? body.content : body)
  const message = objectOf(decoded(inner))
  return {
    ...message,
    role: (role !== 'system' && stringOf(message.role)) || role,
    tool_call_id: message.tool_call_id ?? message.id ?? null,
  }
}

function genAiContent({ name, body: given, attributes }: Log): LogContent | undefined {
  const value = decoded(given ?? attributes['gen_ai.event.content'])
  const body = isJsonObject(value) ? value : { content: given }
  if (name === 'gen_ai.client.inference.operation.details') {
    const all = { ...objectOf(value), ...attributes }
    const isBare = !all['gen_ai.input.messages'] && !all['gen_ai.output.messages']
    return { attributes: all, keys: logKeysOf('response', all['gen_ai.response.id']), isBare }
  }
  if (name === 'gen_ai.choice') {
    // An agent goes on with the first of several choices.
    if (Number(body.index ?? 0) > 0) return undefined
    const reply = { finish_reason: body.finish_reason ?? null, ...messageIn(body, 'assistant') }
    return { attributes: { 'gen_ai.output.messages': [reply] }, isBare: saysNothing(reply) }
  }
  const role = /^gen_ai\.(system|developer|user|assistant|tool)\.message$/.exec(name)?.[1]
  const message = role && messageIn(body, role)
  return message ? { attributes: {}, message, isBare: saysNothing(message) } : undefined
}

function claudeCodeContent({ name, attributes }: Log): LogContent | undefined {
  const { body, response, tool_input: args, tool_use_id: call, request_id: request } = attributes
  const keys = [
    ...logKeysOf('request', request),
    ...logKeysOf('response', attributes['message.id']),
    ...logKeysOf('body', attributes.request_body_id),
  ]
  const holding = (field: string, value: MaybeJson, known = keys) => ({
    attributes: {
      [field]: value ?? null,
      'session.id': attributes['session.id'] ?? null,
      body_truncated: written(attributes.body_truncated) === 'true',
    },
    keys: known,
    isBare: !isRecorded(value),
  })
  if (name === 'claude_code.api_request_body') return holding('input.value', body)
  if (name === 'claude_code.api_response_body') return holding('output.value', body)
  if (name === 'claude_code.assistant_response') return holding('gen_ai.output', response)
  if (name === 'claude_code.tool_result') return holding('tool_input', args, logKeysOf('call', call))
}

/** Undefined for a log of any other kind. */
export const contentOfLog = (log: Log): LogContent | undefined =>
  log.name.startsWith('gen_ai.') ? genAiContent(log) : claudeCodeContent(log)

import { chargeOf, tierIn } from '../../trace/charge-of'
import { isJsonObject, type Json, type JsonObject } from '../../base/content'
import type { Usage } from '../../trace/reply'
import { usageOf } from '../../trace/usage-of'
import { callOf, readMessages, systemTextOf } from './messages'
import type { Message, Reply } from '../conversation'
import { fieldOf, asList, type MaybeJson, numberOf, objectOf, objectsOf, stringOf, timeOf, written } from '../json'
import { plainBodyOf } from '../streams/fold-stream'

/** What one model call was sent. A field is absent where the source does not record it. */
export interface Request {
  system?: string
  tools?: Json
  messages?: Message[]
  /** The provider holds the history, and `messages` only adds to it. */
  continues?: string
  /** The record lost some of `messages`, so one that is missing has not left the context. */
  partial?: boolean
}

export const MESSAGE_KEYS = ['messages', 'contents', 'input']

/** A request's messages, in any provider's body. */
export const messagesIn = (body: JsonObject): MaybeJson =>
  MESSAGE_KEYS.map((key) => body[key]).find((value) => value != null)

/** The id of a conversation that OpenAI keeps. */
export const conversationIn = ({ conversation }: JsonObject): string =>
  /^conv_\w+$/.exec(stringOf(objectOf(conversation).id ?? conversation))?.[0] ?? ''

/** Everything in a request body but its messages. */
export function readSettings(body: JsonObject): Request {
  const config = objectOf(body.config)
  const system =
    body.system ?? body.instructions ?? fieldOf(body, 'systemInstruction') ?? fieldOf(config, 'systemInstruction')
  const specs = objectsOf(objectOf(body.toolConfig).tools).flatMap(({ toolSpec }) => objectsOf(toolSpec))
  const converseTools = specs.map(({ inputSchema, ...tool }) => ({
    ...tool,
    parameters: objectOf(inputSchema).json ?? null,
  }))
  return {
    system: system == null ? undefined : systemTextOf(system),
    tools: body.tools ?? body.functions ?? config.tools ?? (specs.length > 0 ? converseTools : undefined),
    continues:
      stringOf(body.previous_response_id ?? objectOf(body.thread).previous_message_id) ||
      conversationIn(body) ||
      undefined,
  }
}

/** A logger may have written each count as text. */
const countsIn = (value: MaybeJson): JsonObject =>
  Object.fromEntries(
    Object.entries(objectOf(value)).map(([name, count]) => [
      name,
      isJsonObject(count) ? countsIn(count) : numberOf(count),
    ]),
  )

/** Bedrock's Converse API counts as Anthropic does, with the cache beside the input. */
function converseUsage(value: MaybeJson): Usage | null {
  const usage = countsIn(value)
  const hourly = objectsOf(objectOf(value).cacheDetails).find(({ ttl }) => ttl === '1h')
  return usageOf('anthropic', {
    input_tokens: usage.inputTokens,
    output_tokens: usage.outputTokens,
    cache_read_input_tokens: usage.cacheReadInputTokens,
    cache_creation_input_tokens: usage.cacheWriteInputTokens,
    cache_creation: { ephemeral_1h_input_tokens: hourly?.inputTokens },
  })
}

/** Any provider's usage object, known by its field names. */
export function readUsage(value: MaybeJson): Usage | null {
  const usage = countsIn(value)
  if (fieldOf(usage, 'promptTokenCount') !== undefined) {
    const names = [
      'promptTokenCount',
      'toolUsePromptTokenCount',
      'candidatesTokenCount',
      'thoughtsTokenCount',
      'cachedContentTokenCount',
    ]
    const details = ['promptTokensDetails', 'cacheTokensDetails', 'candidatesTokensDetails']
    return usageOf('gemini', {
      ...Object.fromEntries(names.map((name) => [name, fieldOf(usage, name)])),
      ...Object.fromEntries(details.map((name) => [name, fieldOf(value, name)])),
    })
  }
  if (['cacheReadInputTokens', 'cacheWriteInputTokens', 'serverToolUsage'].some((name) => name in usage))
    return converseUsage(value)
  if ('prompt_tokens' in usage) return usageOf('chat', usage)
  return usageOf(
    'cache_read_input_tokens' in usage || 'cache_creation_input_tokens' in usage ? 'anthropic' : 'responses',
    usage,
  )
}

/** The reply in a response of Bedrock's Converse API. */
const converseMessageIn = ({ output }: JsonObject) => objectOf(output).message

const isBody = (body: JsonObject): boolean =>
  (isJsonObject(converseMessageIn(body)) && 'stopReason' in body) ||
  Array.isArray(body.choices) ||
  Array.isArray(body.candidates) ||
  (Array.isArray(body.output) && (body.object === 'response' || body.usage != null)) ||
  (body.role === 'assistant' && body.usage != null) ||
  objectOf(body.content).role === 'model'

/** Whether it is any provider's response: a body, or a stream as its chunks or its text. */
export const isResponse = (given: MaybeJson): boolean => isBody(objectOf(plainBodyOf(given)))

export const errorTextOf = (error: MaybeJson): string => stringOf(objectOf(error).message) || written(error)

function outputOf(body: JsonObject): MaybeJson {
  const choice = objectsOf(body.choices ?? body.candidates)[0]
  if (choice) return choice.message ?? choice.content ?? choice.text
  if (Array.isArray(body.output)) return body.output
  if (converseMessageIn(body)) return converseMessageIn(body)
  return isJsonObject(body.content) ? body.content : body.content == null ? [] : { role: 'assistant', ...body }
}

/** Joins the model's messages that no other stands between. */
export function joinReplies(messages: Message[]): Message[] {
  const joined: Message[] = []
  for (const message of messages) {
    const last = joined.at(-1)
    if (last?.role === 'model' && message.role === 'model') for (const part of message.parts) last.parts.push(part)
    else joined.push(message)
  }
  return joined
}

/**
 * Any provider's response, streamed or not. `reply` is the last model message of `output`, which holds
 * others only where a harness merged several calls into one response.
 */
export function readResponse(given: MaybeJson): { output: Message[]; reply: Reply } {
  const bodies = objectsOf(plainBodyOf(given))
  const body = objectOf(bodies.at(-1))
  const output = joinReplies(bodies.flatMap((each) => readMessages(outputOf(each), 'assistant')))
  const found = output.findLast((message) => message.role === 'model')
  const reply: Reply = found ?? { role: 'model', parts: [] }
  if (!found) output.push(reply)

  const choice = objectOf(objectsOf(body.choices ?? body.candidates)[0] ?? body)
  const queries = asList(fieldOf(fieldOf(choice, 'groundingMetadata'), 'webSearchQueries'))
  if (queries.length > 0)
    reply.parts.unshift({ ...callOf('', 'google_search', { queries }), type: 'hosted', result: null, isError: false })
  const usage = body.usage ?? fieldOf(body, 'usageMetadata')
  const finish =
    objectOf(body.incomplete_details).reason ?? fieldOf(choice, 'finishReason') ?? fieldOf(body, 'stopReason')
  reply.usage = converseMessageIn(body) ? converseUsage(usage) : readUsage(usage)
  reply.chargedUsd = chargeOf(usage)
  reply.tier = tierIn(body)
  reply.model = stringOf(body.model ?? fieldOf(body, 'modelVersion')) || undefined
  reply.id = stringOf(body.id ?? fieldOf(body, 'responseId')) || undefined
  reply.finish = reply.finish === 'refusal' ? reply.finish : stringOf(finish) || undefined
  reply.startedAt = timeOf(body.created ?? body.created_at)
  reply.at = timeOf(body.completed_at)
  if (body.error) reply.error = errorTextOf(body.error)
  else if (!found && !isBody(body)) reply.unrecorded = 'content'
  return { output, reply }
}

import { preview } from '../../base/format'
import { type Content, isJsonObject, type JsonObject, textContent, textOf } from '../../base/content'
import { readContent, readPart } from './content'
import { callsOf, type Message, type Reply, type Result, type TraceCall, type TracePart } from '../conversation'
import { decoded, fieldOf, asList, type MaybeJson, objectOf, objectsOf, stringOf, written } from '../json'
import { stepsIn } from './ui-messages'

/*
 * OpenAI Chat and Responses, Anthropic, Gemini, Bedrock, the GenAI conventions, the AI SDK and LangChain name their
 * parts differently but never alike, so one reader serves them all, wherever a format embeds them.
 */

const CALL_TYPES = new Set([
  'tool_use',
  'tool_call',
  'tool-call',
  'toolCall',
  'function_call',
  'custom_tool_call',
  'local_shell_call',
  'shell_call',
  'apply_patch_call',
  'computer_call',
])
const RESULT_TYPES = new Set(['tool_result', 'tool_call_response', 'tool-result'])
const REASONING_TYPES = new Set(['reasoning', 'thinking', 'redacted_thinking'])
const MODEL_ROLES = new Set(['assistant', 'model', 'ai', 'aimessage', 'aimessagechunk', 'tool-call'])
const TOOL_ROLES = new Set([
  'tool',
  'function',
  'toolmessage',
  'functionmessage',
  'tool-response',
  'toolresult',
  'ipython',
])
const USER_ROLE = /^(user|human)/
const SYSTEM_ROLES = new Set(['system', 'developer', 'systemmessage'])

/** An item of the Responses API that is not a message. */
export const isBareItem = ({ type }: JsonObject): boolean =>
  typeof type === 'string' && /^reasoning$|_call(_output)?$/.test(type)

const BODY_KEYS = ['content', 'contents', 'parts', 'tool_calls', 'function_call']

export const isMessage = (value: MaybeJson): boolean => {
  const message = objectOf(value)
  if (typeof message.role === 'string') return BODY_KEYS.some((key) => key in message)
  // LangChain, and some agents' logs, give the role as the type.
  if (/^(human|user|ai|assistant|system|tool|tool_result)$/.test(stringOf(message.type)))
    return 'content' in objectOf(message.data ?? message)
  // Only Gemini's may have no role, and its parts have no type.
  const isGemini = Array.isArray(message.parts) && objectsOf(message.parts).every(({ type }) => !type)
  return isBareItem(message) || isGemini || Boolean(message.lc && message.kwargs)
}

const idOf = (part: JsonObject) =>
  written(part.call_id ?? part.tool_call_id ?? part.tool_use_id ?? part.toolCallId ?? part.toolUseId ?? part.id)

export const callOf = (id: string, name: string, args: MaybeJson): TraceCall => ({
  type: 'call',
  id,
  name,
  rawArgs: written(args),
})

function readCall(given: JsonObject): TraceCall {
  const part = objectOf(given.tool_call ?? given)
  const own = objectOf(part.function ?? part.custom ?? part)
  const name =
    own.name ?? own.toolName ?? own.function_name ?? own['tool.name'] ?? stringOf(part.type).replace(/_call$/, '')
  const args =
    own.arguments ?? own.input ?? own.args ?? own['tool.args'] ?? own.action ?? own.operation ?? own.parameters
  // A custom tool takes free text.
  const isText = part.type === 'custom_tool_call' || part.type === 'custom'
  return callOf(idOf(part), written(name), isText ? { input: args ?? '' } : args)
}

function readResult(part: JsonObject, value: MaybeJson): Result {
  // The AI SDK wraps an output in its kind.
  const kind = part.type === 'tool-result' && objectOf(value).value !== undefined ? stringOf(objectOf(value).type) : ''
  const flag = part.is_error ?? part.isError
  const isFailure = flag === true || part.status === 'error' || kind.startsWith('error')
  return {
    role: 'tool',
    id: idOf(part) || stringOf(asList(part.tool_call_ids)[0]),
    name: stringOf(part.name ?? part.toolName),
    content: readContent(kind ? objectOf(value).value : value),
    failed: isFailure || (flag === false ? false : undefined),
  }
}

function resultIn(part: JsonObject): Result | undefined {
  const type = stringOf(part.type)
  if (RESULT_TYPES.has(type) || type.endsWith('_call_output'))
    return readResult(part, part.content ?? part.output ?? part.response ?? part.result)
  if (isJsonObject(part.toolResult)) return readResult(part.toolResult, part.toolResult.content)
  const gemini = fieldOf(part, 'functionResponse')
  if (!isJsonObject(gemini)) return undefined
  return { ...readResult(gemini, gemini.response), ...(objectOf(gemini.response).error != null && { failed: true }) }
}

const hostedOf = (call: TraceCall, result: MaybeJson = null, isError = false): TracePart => ({
  ...call,
  type: 'hosted',
  result,
  isError,
})

/** Gives a tool that the provider ran its result, which is a later part of the same reply. */
function finishHosted(parts: TracePart[], id: string, result: MaybeJson, isError: boolean): void {
  const call = parts.slice(-100).findLast((part) => part.type === 'hosted' && part.id === id)
  if (call) Object.assign(call, { result: result ?? null, isError })
}

/** False for a part in no known notation. */
function addModelPart(parts: TracePart[], given: MaybeJson): boolean {
  const part = objectOf(given)
  const type = stringOf(part.type)
  const wrapped = fieldOf(part, 'functionCall') ?? part.toolUse
  const code = fieldOf(part, 'executableCode')
  const ran = fieldOf(part, 'codeExecutionResult')
  if (/^(server|mcp)_tool_use$/.test(type) || (type === 'tool-call' && part.providerExecuted))
    parts.push(hostedOf(readCall(part)))
  else if (CALL_TYPES.has(type) || wrapped || part['tool.name']) parts.push(readCall(objectOf(wrapped ?? part)))
  else if (type === 'server_tool_call')
    parts.push(hostedOf(readCall({ ...part, arguments: objectOf(part[type]).arguments ?? part[type] ?? null })))
  else if (type === 'server_tool_call_response') {
    const response = objectOf(part[type])
    const said = ['error', 'result'].find((key) => key in response)
    finishHosted(parts, idOf(part), said ? response[said] : response, said === 'error')
  } else if (type.endsWith('_call'))
    parts.push(
      hostedOf(
        readCall(part),
        part.output ?? part.results ?? part.outputs,
        part.status === 'failed' || Boolean(part.error),
      ),
    )
  else if (/tool[_-]result$/.test(type)) {
    const result = part.content ?? part.output
    finishHosted(
      parts,
      idOf(part),
      result,
      part.is_error === true || stringOf(objectOf(result).type).endsWith('_error'),
    )
  } else if (code) parts.push(hostedOf(callOf('', 'code_execution', code)))
  else if (ran) finishHosted(parts, '', ran, objectOf(ran).outcome !== 'OUTCOME_OK')
  else if (REASONING_TYPES.has(type) || part.thought === true) {
    const said = [part.thinking, part.text, part.content, part.summary].flatMap(asList)
    parts.push({ type: 'reasoning', text: textOf(said.flatMap((each) => readPart(each) ?? [])) })
  } else if (part.reasoningContent)
    parts.push({ type: 'reasoning', text: stringOf(objectOf(objectOf(part.reasoningContent).reasoningText).text) })
  else {
    const text = readPart(given)
    if (text?.type === 'text' && text.text) parts.push(text)
    return text !== undefined
  }
  return true
}

const CALL_WORD = /tool|function|command|action/i

/** Says what a part in no known notation is, if to pass over it would lose a call, a result or words. */
function lossIn(part: JsonObject): string | undefined {
  const kind = stringOf(part.type ?? part.kind ?? part.part_kind) || Object.keys(part).join(', ')
  const isLoss = CALL_WORD.test(kind) || /text/i.test(kind) || stringOf(part.text ?? part.content) !== ''
  return isLoss ? `a message part of the unknown kind “${preview(kind, 40)}”` : undefined
}

function membersOf(message: JsonObject): MaybeJson[] {
  const body = message.content ?? message.parts ?? message.contents
  // OpenInference wraps each part, and puts a call beside the part that gives its type.
  return asList(body).map((member) => {
    const { message_content: part, tool_call: call } = objectOf(member)
    return part && call ? { type: 'tool_call', tool_call: call } : (part ?? member)
  })
}

/** Where other programs keep a message's calls, each in a form of its own. */
const CALL_KEYS = ['toolCalls', 'toolInvocations', 'toolUses', 'tool_uses', 'tool_call', 'toolCall', 'toolCallStates']

function readReply(message: JsonObject, parts: TracePart[]): string | undefined {
  if (isBareItem(message)) return void addModelPart(parts, message)
  const reasoning = stringOf(message.reasoning_content ?? message.reasoning)
  if (reasoning) parts.push({ type: 'reasoning', text: reasoning })
  const start = parts.length
  const members = membersOf(message)
  // Anthropic cuts one text into blocks around each citation.
  const isCited = members.some((member) => asList(objectOf(member).citations).length > 0)
  let loss: string | undefined
  for (const member of [...members, message.refusal]) {
    if (!addModelPart(parts, member)) loss ??= lossIn(objectOf(member))
    const before = parts.at(-2)
    const last = parts.at(-1)
    if (isCited && before?.type === 'text' && last?.type === 'text') before.text += textOf(parts.splice(-1))
  }
  // Some libraries list the calls both among the parts and beside them.
  if (parts.slice(start).some(({ type }) => type === 'call')) return loss
  const calls = [message, objectOf(message.additional_kwargs)]
    .map((owner) => objectsOf(decoded(owner.tool_calls ?? owner.function_call)))
    .find(({ length }) => length > 0)
  for (const call of calls ?? []) parts.push(readCall(call))
  const other = calls ? undefined : CALL_KEYS.find((key) => objectsOf(message[key]).length > 0)
  return loss ?? (other && `tool calls in the unknown field “${other}”`)
}

/** OpenInference and LangChain wrap a message, and LangChain names its role in the wrapper. */
export function unwrapped(given: MaybeJson): JsonObject {
  if (!isJsonObject(given)) return { role: 'user', content: given ?? null }
  if (given.lc && isJsonObject(given.kwargs)) return { ...given.kwargs, role: asList(given.id).at(-1) ?? null }
  if (isJsonObject(given.data) && given.role === undefined) return { role: given.type ?? null, ...given.data }
  return isJsonObject(given.message) && given.role === undefined ? { ...given, ...given.message } : given
}

/** One reply is several items in the Responses API, and several messages in a streamed Gemini history. */
const joinable = new WeakMap<Reply, boolean>()

function addStep(messages: Message[], message: JsonObject, role: string): string | undefined {
  const named = (stringOf(message.role ?? (message.type === 'message' ? null : message.type)) || role).toLowerCase()
  const last = messages.at(-1)
  const result = resultIn(message)
  if (result) return void messages.push(result)

  if (MODEL_ROLES.has(named) || isBareItem(message)) {
    const joins = isBareItem(message) || named === 'model' || named === 'tool-call'
    const reply: Reply = last?.role === 'model' && (joins || joinable.get(last)) ? last : { role: 'model', parts: [] }
    const loss = readReply(message, reply.parts)
    const refuses = message.refusal || objectsOf(message.content).some(({ type }) => type === 'refusal')
    reply.finish = stringOf(message.stop_reason ?? message.finish_reason) || (refuses ? 'refusal' : reply.finish)
    if (joins) joinable.set(reply, true)
    if (reply !== last) messages.push(reply)
    return loss
  }

  const content: Content = []
  const count = messages.length
  let loss: string | undefined
  for (const member of membersOf(message)) {
    const inner = resultIn(objectOf(member))
    const part = readPart(member)
    if (inner) messages.push(inner)
    else content.push(part ?? { type: 'text', text: written(member) })
    if (!inner && !part && CALL_WORD.test(stringOf(objectOf(member).type))) loss ??= lossIn(objectOf(member))
  }
  // Langfuse writes a tool's name in place of the role.
  const asked = USER_ROLE.test(named) ? undefined : messages.slice(-50).findLast((each) => each.role === 'model')
  const name = asked && callsOf(asked).find((call) => call.name.toLowerCase() === named)?.name
  if (TOOL_ROLES.has(named) || name) {
    const value =
      message.content ?? message.parts ?? (message.contents && membersOf(message).map((member) => member ?? null))
    if (messages.length === count) messages.push(readResult({ name: name ?? null, ...message, id: null }, value))
    return undefined
  }
  if (content.length === 0) return undefined
  messages.push({ role: SYSTEM_ROLES.has(named) ? 'system' : 'user', content })
  return SYSTEM_ROLES.has(named) || USER_ROLE.test(named)
    ? loss
    : `messages in the unknown role “${preview(named, 40)}”`
}

/**
 * Adds what one message holds to `messages`. `role` is that of a message which names none. If some of it is in no
 * known notation, the rest is added and that is described.
 */
export function addMessage(messages: Message[], given: MaybeJson, role = 'user'): string | undefined {
  return stepsIn(unwrapped(given))
    .map((step) => addStep(messages, step, role))
    .find(Boolean)
}

/** A list of messages, one message or a text. */
export function readMessages(value: MaybeJson, role = 'user'): Message[] {
  const messages: Message[] = []
  for (const message of asList(value).flat())
    addMessage(messages, isJsonObject(message) ? message : { role, content: message }, role)
  return messages
}

/** A system prompt as text, as parts, or as a message of Gemini's. */
export const systemTextOf = (value: MaybeJson): string =>
  textOf(asList(objectOf(value).parts ?? value).flatMap((part) => readPart(part) ?? textContent(written(part))))

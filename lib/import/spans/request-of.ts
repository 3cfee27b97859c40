import type { Message } from '../conversation'
import { joinReplies, messagesIn, readSettings, type Request } from '../messages/exchange'
import { asList, decoded, type MaybeJson, objectOf } from '../json'
import { addMessage, readMessages, systemTextOf } from '../messages/messages'
import { droppedOf, isCutByAnthropic, isCutJson, mayLackAttributes } from './losses'
import { keysOf, pathOf, type Span, unflatten } from './span'
import { factOf, firstMessages, messagesOf, valuesOf } from './values'
import type { Json } from '../../base/content'

const PREFIX = 'llm.input_messages.'

const placeOf = (key: string) => Number(pathOf(key)[2])

/** The request that was read last. Messages are never changed once read, so the next may share them. */
let last: { keys: string[]; values: (Json | undefined)[]; messages: Message[]; lastPlace: number } | undefined

/**
 * The messages that OpenInference flattens into a span's attributes. A request that begins with all of the one before
 * it is read only from there on, since reading each one whole would take most of the time of a long trace.
 */
export function flatMessagesOf({ attributes }: Span): Message[] {
  const keys = keysOf(attributes).filter((key) => key.startsWith(PREFIX))
  if (keys.length === 0) return []
  const values = keys.map((key) => attributes[key])
  const before = last
  const added = keys.slice(before?.keys.length)
  const goesOn =
    before?.keys.every((key, index) => key === keys[index] && before.values[index] === values[index]) &&
    added.every((key) => placeOf(key) > before.lastPlace)

  const read = before && goesOn ? [...before.messages] : messagesOf(unflatten(attributes, PREFIX, keys), 'user')
  if (goesOn) for (const message of asList(unflatten(attributes, PREFIX, added))) addMessage(read, message)
  const messages = joinReplies(read)
  const lastPlace = keys.reduce((highest, key) => Math.max(highest, placeOf(key)), 0)
  // A reply at the end may yet be merged with the next message.
  const isSettled = messages.length > 0 && messages.at(-1)?.role !== 'model'
  last = isSettled ? { keys, values, messages, lastPlace } : undefined
  return [...messages]
}

const isSystem = ({ role }: Message) => role === 'system'
const countOf = (messages: Message[] = []) => messages.filter((message) => !isSystem(message)).length

/** Whether the span's own list of messages is short of some. A list in one attribute is kept or dropped whole. */
const lostMessages = (span: Span) =>
  isCutByAnthropic(span) ||
  droppedOf(span, 'events') > 0 ||
  (droppedOf(span, 'attributes') > 0 &&
    !span.attributes['gen_ai.input.messages'] &&
    !span.attributes['ai.prompt.messages'])

/** OpenInference wraps each tool. Unwrapped, they equal those of the body, so reading one or the other is no change. */
function toolsOf(span: Span): MaybeJson {
  const tools = factOf(span, 'tools')
  if (!Array.isArray(tools)) return tools
  return tools.map((tool) => decoded(objectOf(objectOf(tool).tool).json_schema) ?? tool)
}

/** What one call was sent. */
export function requestOf(span: Span): Request {
  let known: MaybeJson[] | undefined
  const bodies = () => (known ??= [...valuesOf(span, 'request')].map(decoded))

  const listed =
    firstMessages(valuesOf(span, 'input'), (value) => messagesOf(decoded(value), 'user')) ??
    firstMessages([span], flatMessagesOf)
  // A list with an attribute for each field of each message soon passes a sender's limit. The body is one attribute.
  const isDoubtful = mayLackAttributes(span)
  const inBody =
    listed && !isDoubtful
      ? undefined
      : firstMessages(bodies(), (body) => messagesOf(messagesIn(objectOf(body)) ?? body, 'user'))
  const whole = countOf(inBody) >= countOf(listed) ? inBody : undefined
  const texts = (listed ?? whole) ? [] : [factOf(span, 'input'), ...bodies()]
  const messages =
    whole ??
    listed ??
    firstMessages(texts, (text) => (typeof text === 'string' && !isCutJson(text) ? readMessages(text) : []))

  const given = factOf(span, 'system')
  const tools = toolsOf(span)
  const hasSystem = given !== undefined || messages?.[0]?.role === 'system'
  const inSettings =
    hasSystem && tools !== undefined && !isDoubtful ? [] : bodies().map((body) => readSettings(objectOf(body)))
  const system = given === undefined ? undefined : systemTextOf(decoded(given))
  const bodySystem = inSettings.find((each) => each.system)?.system
  const bodyTools = inSettings.find((each) => each.tools)?.tools
  // Some instrumentations list a system prompt that the body they record does not hold.
  const lead = whole && !hasSystem && !bodySystem ? (listed?.slice(0, 1).filter(isSystem) ?? []) : []
  return {
    messages: lead.length > 0 ? [...lead, ...(messages ?? [])] : messages,
    system: hasSystem ? system : bodySystem,
    tools: isDoubtful ? (bodyTools ?? tools) : ((isCutJson(tools) ? undefined : tools) ?? bodyTools),
    continues: inSettings.find(({ continues }) => continues)?.continues,
    ...(!whole && (lostMessages(span) || texts.some(isCutJson)) && { partial: true }),
  }
}

import type { Message } from '../conversation'
import { messagesIn, readSettings, type Request } from '../messages/exchange'
import { decoded, type MaybeJson, objectOf } from '../json'
import { readMessages, systemTextOf } from '../messages/messages'
import { flatMessagesOf } from './flat-messages'
import { droppedOf, isCutByAnthropic, isCutJson, mayLackAttributes } from './losses'
import type { Span } from './span'
import { firstMessages, messagesOf } from './span-messages'
import { factOf, valuesOf } from './values'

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
function toolsOf(spans: Span[]): MaybeJson {
  const tools = factOf(spans, 'tools')
  if (!Array.isArray(tools)) return tools
  return tools.map((tool) => decoded(objectOf(objectOf(tool).tool).json_schema) ?? tool)
}

/** What one call was sent, from all the spans that record it, the innermost first. */
export function requestOf(spans: Span[]): Request {
  let known: MaybeJson[] | undefined
  const bodies = () => (known ??= [...valuesOf(spans, 'request')].map(decoded))
  const settings = () => bodies().map((body) => readSettings(objectOf(body)))

  const listed =
    firstMessages(valuesOf(spans, 'input'), (value) => messagesOf(decoded(value), 'user')) ??
    firstMessages(spans, flatMessagesOf)
  // A list with an attribute for each field of each message soon passes a sender's limit. The body is one attribute.
  const isDoubtful = spans.some(mayLackAttributes)
  const inBody =
    listed && !isDoubtful
      ? undefined
      : firstMessages(bodies(), (body) => messagesOf(messagesIn(objectOf(body)) ?? body, 'user'))
  const whole = countOf(inBody) >= countOf(listed) ? inBody : undefined
  const texts = (listed ?? whole) ? [] : [factOf(spans, 'input'), ...bodies()]
  const messages =
    whole ??
    listed ??
    firstMessages(texts, (text) => (typeof text === 'string' && !isCutJson(text) ? readMessages(text) : []))

  const [given, tools] = [factOf(spans, 'system'), toolsOf(spans)]
  const hasSystem = given !== undefined || messages?.[0]?.role === 'system'
  const inSettings = hasSystem && tools !== undefined && !isDoubtful ? [] : settings()
  const system = given === undefined ? undefined : systemTextOf(decoded(given))
  const [bodySystem, bodyTools] = [
    inSettings.find((each) => each.system)?.system,
    inSettings.find((each) => each.tools)?.tools,
  ]
  // Some instrumentations list a system prompt that the body they record does not hold.
  const lead = whole && !hasSystem && !bodySystem ? (listed?.slice(0, 1).filter(isSystem) ?? []) : []
  return {
    messages: lead.length > 0 ? [...lead, ...(messages ?? [])] : messages,
    system: hasSystem ? system : bodySystem,
    tools: isDoubtful ? (bodyTools ?? tools) : ((isCutJson(tools) ? undefined : tools) ?? bodyTools),
    continues: inSettings.find(({ continues }) => continues)?.continues,
    ...(!whole && (spans.some(lostMessages) || texts.some(isCutJson)) && { partial: true }),
  }
}

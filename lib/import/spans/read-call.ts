import { chargeOf, tierIn } from '../../trace/charge-of'
import { type Content, isJsonObject } from '../../base/content'
import { readContent } from '../messages/content'
import { callsOf, type Message, type Reply, type Result } from '../conversation'
import { isResponse, joinReplies, readResponse } from '../messages/exchange'
import { decoded, asList, type MaybeJson, numberOf, objectOf, stringOf, written } from '../json'
import { readMessages } from '../messages/messages'
import { isClaudeCode } from './conventions'
import { isCutJson, mayLackAttributes } from './losses'
import type { Span } from './span'
import { firstMessages, messagesOf, saysSomething } from './span-messages'
import { mergedUsage, spanUsageOf } from './usage'
import { factOf, valuesOf } from './values'

export { requestOf } from './request-of'

/* One call is often recorded by several nested spans. Each function here takes them all, the innermost first. */

/** The id of the session or conversation that the sender puts a span in. */
export function sessionOf(span: Span): string | undefined {
  const id = written(factOf([span], 'session'))
  // ADK's `run_debug` gives every run this one.
  return id && id !== 'debug_session_id' ? id : undefined
}

/** Some versions of Claude Code mark a failure in attributes alone. */
const errorOf = ({ name, error, attributes }: Span): string | undefined =>
  error ?? (isClaudeCode(name) && written(attributes.success) === 'false' ? stringOf(attributes.error) : undefined)

/** A reply that is recorded as its text, its reasoning and its calls. any-agent writes its calls in place of the text. */
function piecesOf(spans: Span[]): Message[] {
  const text = factOf(spans, 'text') ?? null
  const listed = stringOf(text).includes('"tool.name"') ? decoded(text) : undefined
  const [reasoning = null, calls = null] = [factOf(spans, 'reasoning'), factOf(spans, 'calls') ?? listed]
  return readMessages({ role: 'assistant', content: listed ? null : written(text), reasoning, tool_calls: calls })
}

function outputOf(value: MaybeJson): Message[] {
  if (isResponse(objectOf(value))) return readResponse(value).output
  return isJsonObject(value) && ('tool_calls' in value || 'content' in value)
    ? readMessages(value, 'assistant')
    : messagesOf(value, 'assistant')
}

const modelReplyIn = (messages: Message[] = []) => joinReplies(messages).find((message) => message.role === 'model')

/** The provider's own response, where a span holds it. */
function embeddedIn(spans: Span[]): Reply | undefined {
  for (const value of valuesOf(spans, 'response')) {
    const body = decoded(value)
    if (!isResponse(body)) continue
    const { reply } = readResponse(body)
    return {
      ...reply,
      tier: reply.tier ?? tierIn(body),
      chargedUsd: reply.chargedUsd ?? chargeOf(objectOf(body).usage),
    }
  }
}

/** What the provider said of the price: on the span, in its response, or in the AI SDK's `providerMetadata`. */
function billingOf(spans: Span[], embedded?: Reply): Pick<Reply, 'tier' | 'costUsd' | 'chargedUsd'> {
  const metadata = objectOf(decoded(factOf(spans, 'providerMetadata')))
  const tiers = [embedded?.tier, ...Object.values(metadata).map(tierIn), stringOf(factOf(spans, 'tier'))].filter(
    Boolean,
  )
  const costUsd = numberOf(factOf(spans, 'costUsd'))
  const gateway = chargeOf(objectOf(metadata.openrouter).usage) ?? chargeOf(metadata.gateway)
  // OpenRouter sends spans itself. Any other sender works a span's cost out by a list of its own.
  const isCharge = spans.some(({ service }) => service === 'openrouter')
  return {
    tier: tiers.includes('fast') ? 'fast' : tiers[0],
    costUsd: costUsd ?? embedded?.costUsd ?? null,
    chargedUsd: embedded?.chargedUsd ?? gateway ?? (isCharge ? costUsd : null),
  }
}

export function replyOf(spans: Span[]): Reply {
  const embedded = embeddedIn(spans)
  // A sender that is out of room for attributes may have kept only some of the reply's calls and counts.
  const isDoubtful = spans.some(mayLackAttributes)
  const whole = isDoubtful ? embedded : undefined
  const found = modelReplyIn(
    (whole && saysSomething(whole) ? [whole] : undefined) ??
      firstMessages(valuesOf(spans, 'output'), (value) => outputOf(decoded(value))) ??
      firstMessages([null], () => piecesOf(spans)) ??
      firstMessages(valuesOf(spans, 'response'), (value) => outputOf(decoded(value))) ??
      firstMessages([factOf(spans, 'output'), factOf(spans, 'response')], (value) =>
        typeof value === 'string' && value !== '{}' && !isCutJson(value) ? readMessages(value, 'assistant') : [],
      ),
  )
  // A reply that stops in the middle of a call is left for the next request to show.
  const said = found && isDoubtful && !whole && callsOf(found).at(-1)?.rawArgs === '' ? undefined : found
  const [inner] = spans
  const error = inner && errorOf(inner)
  return {
    role: 'model',
    parts: said?.parts ?? [],
    unrecorded: said || error !== undefined ? undefined : 'content',
    startedAt: inner?.start,
    at: inner?.end,
    model: stringOf(factOf(spans, 'model')) || embedded?.model,
    usage: mergedUsage([whole?.usage, spanUsageOf(spans), embedded?.usage]),
    ...billingOf(spans, embedded),
    finish: stringOf(asList(decoded(factOf(spans, 'finish')))[0]) || (said?.finish ?? embedded?.finish),
    id: stringOf(factOf(spans, 'responseId')) || embedded?.id,
    error: error === '' ? 'The trace marks this call as failed, and does not say why.' : error,
  }
}

/** LangChain records a tool's whole message. */
function resultContent(value: MaybeJson): Content {
  const message = /"tool_call_id"/.test(written(value).slice(-2000)) ? objectOf(decoded(value)) : {}
  const [result] = readMessages(message.output ?? message)
  return result?.role === 'tool' && result.content ? result.content : readContent(value)
}

export function ranOf(spans: Span[]): Result & { args: MaybeJson } {
  const [span] = spans
  const [result, error] = [factOf(spans, 'result'), spans.map(errorOf).find((each) => each !== undefined)]
  return {
    role: 'tool',
    id: stringOf(factOf(spans, 'callId')),
    name:
      stringOf(factOf(spans, 'toolName')) || (span?.name ?? '').replace(/^(execute_tool|running tool:) |\.tool$/, ''),
    args: factOf(spans, 'args'),
    content: result === undefined ? undefined : resultContent(result),
    error: result === undefined ? error : undefined,
    failed: error === undefined ? undefined : true,
    startedAt: span?.start,
    at: span?.end,
  }
}

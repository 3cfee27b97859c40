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
import { factOf, firstMessages, messagesOf, saysSomething, valuesOf } from './values'
import { mergedUsage, spanUsageOf } from './usage'

/** The id of the session or conversation that the sender puts a span in. */
export function sessionOf(span: Span): string | undefined {
  const id = written(factOf(span, 'session'))
  // ADK's `run_debug` gives every run this one.
  return id && id !== 'debug_session_id' ? id : undefined
}

/** Some versions of Claude Code mark a failure in attributes alone. */
const errorOf = ({ name, error, attributes }: Span): string | undefined =>
  error ?? (isClaudeCode(name) && written(attributes.success) === 'false' ? stringOf(attributes.error) : undefined)

/** A reply that is recorded as its text, its reasoning and its calls. any-agent writes its calls in place of the text. */
function piecesOf(span: Span): Message[] {
  const text = factOf(span, 'text') ?? null
  const listed = stringOf(text).includes('"tool.name"') ? decoded(text) : undefined
  const [reasoning = null, calls = null] = [factOf(span, 'reasoning'), factOf(span, 'calls') ?? listed]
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
function embeddedIn(span: Span): Reply | undefined {
  for (const value of valuesOf(span, 'response')) {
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
function billingOf(span: Span, embedded?: Reply): Pick<Reply, 'tier' | 'costUsd' | 'chargedUsd'> {
  const metadata = objectOf(decoded(factOf(span, 'providerMetadata')))
  const tiers = [embedded?.tier, ...Object.values(metadata).map(tierIn), stringOf(factOf(span, 'tier'))].filter(Boolean)
  const costUsd = numberOf(factOf(span, 'costUsd'))
  const gateway = chargeOf(objectOf(metadata.openrouter).usage) ?? chargeOf(metadata.gateway)
  // OpenRouter sends spans itself. Any other sender works a span's cost out by a list of its own.
  const isCharge = span.service === 'openrouter'
  return {
    tier: tiers.includes('fast') ? 'fast' : tiers[0],
    costUsd: costUsd ?? embedded?.costUsd ?? null,
    chargedUsd: embedded?.chargedUsd ?? gateway ?? (isCharge ? costUsd : null),
  }
}

export function replyOf(span: Span): Reply {
  const embedded = embeddedIn(span)
  // A sender that is out of room for attributes may have kept only some of the reply's calls and counts.
  const isDoubtful = mayLackAttributes(span)
  const whole = isDoubtful ? embedded : undefined
  const found = modelReplyIn(
    (whole && saysSomething(whole) ? [whole] : undefined) ??
      firstMessages(valuesOf(span, 'output'), (value) => outputOf(decoded(value))) ??
      firstMessages([span], piecesOf) ??
      firstMessages(valuesOf(span, 'response'), (value) => outputOf(decoded(value))) ??
      firstMessages([factOf(span, 'output'), factOf(span, 'response')], (value) =>
        typeof value === 'string' && value !== '{}' && !isCutJson(value) ? readMessages(value, 'assistant') : [],
      ),
  )
  // A reply that stops in the middle of a call is left for the next request to show.
  const said = found && isDoubtful && !whole && callsOf(found).at(-1)?.rawArgs === '' ? undefined : found
  const error = errorOf(span)
  return {
    role: 'model',
    parts: said?.parts ?? [],
    unrecorded: said || error !== undefined ? undefined : 'content',
    startedAt: span.start,
    at: span.end,
    model: stringOf(factOf(span, 'model')) || embedded?.model,
    usage: mergedUsage([whole?.usage, spanUsageOf(span), embedded?.usage]),
    ...billingOf(span, embedded),
    finish: stringOf(asList(decoded(factOf(span, 'finish')))[0]) || (said?.finish ?? embedded?.finish),
    id: stringOf(factOf(span, 'responseId')) || embedded?.id,
    error: error === '' ? 'The trace marks this call as failed, and does not say why.' : error,
  }
}

/** LangChain records a tool's whole message. */
function resultContent(value: MaybeJson): Content {
  const message = /"tool_call_id"/.test(written(value).slice(-2000)) ? objectOf(decoded(value)) : {}
  const [result] = readMessages(message.output ?? message)
  return result?.role === 'tool' && result.content ? result.content : readContent(value)
}

export function ranOf(span: Span): Result & { args: MaybeJson } {
  const result = factOf(span, 'result')
  const error = errorOf(span)
  return {
    role: 'tool',
    id: stringOf(factOf(span, 'callId')),
    name: stringOf(factOf(span, 'toolName')) || span.name.replace(/^(execute_tool|running tool:) |\.tool$/, ''),
    args: factOf(span, 'args'),
    content: result === undefined ? undefined : resultContent(result),
    error: result === undefined ? error : undefined,
    failed: error === undefined ? undefined : true,
    startedAt: span.start,
    at: span.end,
  }
}

import { type Content, isJsonObject } from '../../trace/content'
import { NO_USAGE, type Usage } from '../../trace/reply'
import { contentOf } from '../content'
import type { Message, Reply, Result } from '../conversation'
import { isResponse, joinReplies, messagesIn, readResponse, readSettings, type Request } from '../exchange'
import { isMessage } from '../formats/transcript'
import { decoded, listOf, type Loose, numberOf, objectOf, stringOf, written } from '../json'
import { readMessages, systemTextOf } from '../messages'
import { type Field, namesOf } from './conventions'
import { attributeOf, type Span } from './span'

/* One call is often recorded by several nested spans. Each function here takes them all, the innermost first. */

const HIDDEN = '__REDACTED__'

/** With content turned off, an older ADK writes an empty object for a tool's arguments and for its result. */
const isHidden = ({ attributes }: Span, value: Loose) =>
  value === HIDDEN || (value === '{}' && attributes['gcp.vertex.agent.tool_response'] === '{}')

const NAMES = new Map<Field, string[]>()

function* valuesOf(spans: Span[], field: Field): Generator<Loose> {
  const names = NAMES.get(field) ?? namesOf(field)
  NAMES.set(field, names)
  for (const name of names)
    for (const span of spans) {
      const value = attributeOf(span, name)
      if (value !== undefined && !isHidden(span, value)) yield value
    }
}

function factOf(spans: Span[], field: Field): Loose {
  for (const value of valuesOf(spans, field)) return value
}

/** Langfuse's buckets are meant not to overlap, but some integrations count the cache twice. The total tells which. */
function bucketsOf({ attributes }: Span): Usage | null {
  const buckets = Object.entries(objectOf(decoded(attributes['langfuse.observation.usage_details'])))
  const count = (pattern: RegExp) =>
    numberOf(buckets.find(([name, value]) => pattern.test(name) && numberOf(value) !== null)?.[1])
  const [input, output] = [count(/^(input|prompt)(_tokens)?$/), count(/^(output|completion)(_tokens)?$/)]
  if (!input && !output) return null
  const [cacheReadTokens, cacheWriteTokens, reasoningTokens] = [
    count(/cache_?read|cached/),
    count(/cache_?(creation|write)/),
    count(/reasoning/),
  ]
  const cache = (cacheReadTokens ?? 0) + (cacheWriteTokens ?? 0)
  const outside = (count(/^total(_tokens)?$/) ?? Infinity) - (input ?? 0) - (output ?? 0)
  const addsCache = outside >= cache && (outside !== reasoningTokens || cache > (input ?? 0))
  const addsReasoning = outside - (addsCache ? cache : 0) >= (reasoningTokens ?? 0)
  return {
    ...NO_USAGE,
    inputTokens: input === null ? null : input + (addsCache ? cache : 0),
    outputTokens: output === null ? null : output + (addsReasoning ? (reasoningTokens ?? 0) : 0),
    cacheReadTokens,
    cacheWriteTokens,
    reasoningTokens,
  }
}

function ownUsage(span: Span): Usage | null {
  const count = (field: Field) => numberOf(factOf([span], field))
  const [input, output] = [count('inputTokens'), count('outputTokens')]
  if (!input && !output) return bucketsOf(span)
  const [cacheReadTokens, cacheWriteTokens, reasoningTokens] = [
    count('cacheReadTokens'),
    count('cacheWriteTokens'),
    count('reasoningTokens'),
  ]
  // Some instrumentations pass on Anthropic's input, which leaves the cache out, or Gemini's output, which leaves thinking out.
  const outside = (count('totalTokens') ?? 0) - (input ?? 0) - (output ?? 0)
  const whole = (given: number | null, part: number) =>
    given !== null && (part > given || part === outside) ? given + part : given
  const [inputTokens, outputTokens] = [
    whole(input, (cacheReadTokens ?? 0) + (cacheWriteTokens ?? 0)),
    whole(output, reasoningTokens ?? 0),
  ]
  return { ...NO_USAGE, inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, reasoningTokens }
}

/** The innermost span's. A wrapper that agrees with it may add details. */
export function usageOf(spans: Span[]): Usage | null {
  const [usage, ...others] = spans.flatMap((span) => ownUsage(span) ?? [])
  if (!usage) return null
  for (const other of others.filter(({ inputTokens }) => inputTokens === usage.inputTokens))
    for (const key of ['cacheReadTokens', 'cacheWriteTokens', 'reasoningTokens'] as const) usage[key] ??= other[key]
  return usage
}

const saysSomething = (message: Message) =>
  (message.role === 'model' ? message.parts : (message.content ?? [])).some(
    (part) => !('text' in part) || (part.text && part.text !== HIDDEN),
  )

/** The first of the values that gives messages with anything in them. */
function firstMessages(values: Iterable<Loose>, read: (value: Loose) => Message[]): Message[] | undefined {
  for (const value of values) {
    const messages = read(value)
    if (messages.some(saysSomething)) return messages
  }
}

const messagesOf = (value: Loose, role: string): Message[] =>
  listOf(value)
    .flat()
    .some(
      (member) => isMessage(member) || isMessage(objectOf(member).message ?? { content: null, ...objectOf(member) }),
    )
    ? readMessages(value, role)
    : []

export function requestOf(spans: Span[]): Request {
  const bodies: Loose[] = []
  function* decodedBodies() {
    for (const value of valuesOf(spans, 'request')) yield bodies[bodies.push(decoded(value)) - 1]
  }
  const [given, listed] = [factOf(spans, 'system'), factOf(spans, 'tools')]
  const messages =
    firstMessages(valuesOf(spans, 'input'), (value) => messagesOf(decoded(value), 'user')) ??
    firstMessages(decodedBodies(), (body) => messagesOf(messagesIn(objectOf(body)) ?? body, 'user')) ??
    firstMessages([factOf(spans, 'input'), ...bodies], (value) =>
      typeof value === 'string' ? readMessages(value) : [],
    )
  const hasSystem = given !== undefined || messages?.[0]?.role === 'system'
  const settings = (hasSystem && listed !== undefined ? [] : [...valuesOf(spans, 'request')]).map((body) =>
    readSettings(objectOf(decoded(body))),
  )
  return {
    messages,
    system: hasSystem
      ? given === undefined
        ? undefined
        : systemTextOf(decoded(given))
      : settings.find(({ system }) => system)?.system,
    tools: listed ?? settings.find(({ tools }) => tools)?.tools,
    continues: settings.find(({ continues }) => continues)?.continues,
  }
}

/** A reply that is recorded as its text, its reasoning and its calls. any-agent writes its calls in place of the text. */
function piecesOf(spans: Span[]): Message[] {
  const text = factOf(spans, 'text') ?? null
  const listed = stringOf(text).includes('"tool.name"') ? decoded(text) : undefined
  const [reasoning = null, calls = null] = [factOf(spans, 'reasoning'), factOf(spans, 'calls') ?? listed]
  return readMessages({ role: 'assistant', content: listed ? null : written(text), reasoning, tool_calls: calls })
}

function outputOf(value: Loose): Message[] {
  if (isResponse(objectOf(value))) return readResponse(value).output
  return isJsonObject(value) && ('tool_calls' in value || 'content' in value)
    ? readMessages(value, 'assistant')
    : messagesOf(value, 'assistant')
}

export function replyOf(spans: Span[]): Reply {
  const output =
    firstMessages(valuesOf(spans, 'output'), (value) => outputOf(decoded(value))) ??
    firstMessages([null], () => piecesOf(spans)) ??
    firstMessages(valuesOf(spans, 'response'), (value) => outputOf(decoded(value))) ??
    firstMessages([factOf(spans, 'output'), factOf(spans, 'response')], (value) =>
      typeof value === 'string' && value !== '{}' ? readMessages(value, 'assistant') : [],
    )
  const said = joinReplies(output ?? []).find((message) => message.role === 'model')
  const [inner] = spans
  return {
    role: 'model',
    parts: said?.parts ?? [],
    lacks: said || inner?.error !== undefined ? undefined : 'content',
    startedAt: inner?.start,
    at: inner?.end,
    model: stringOf(factOf(spans, 'model')) || said?.model,
    usage: usageOf(spans) ?? said?.usage,
    costUsd: numberOf(factOf(spans, 'costUsd')),
    finish: stringOf(listOf(decoded(factOf(spans, 'finish')))[0]) || said?.finish,
    id: stringOf(factOf(spans, 'responseId')) || said?.id,
    error:
      inner?.error === undefined
        ? undefined
        : inner.error || 'The trace marks this call as failed, and does not say why.',
  }
}

/** LangChain records a tool's whole message. */
function resultContent(value: Loose): Content {
  const message = /"tool_call_id"/.test(written(value).slice(-2000)) ? objectOf(decoded(value)) : {}
  const [result] = readMessages(message.output ?? message)
  return result?.role === 'tool' && result.content ? result.content : contentOf(value)
}

export function ranOf(spans: Span[]): Result & { args: Loose } {
  const [span] = spans
  const [result, error] = [factOf(spans, 'result'), spans.find((each) => each.error !== undefined)?.error]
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

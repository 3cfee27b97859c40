import { isJsonObject, type Json, type JsonObject } from '../../base/content'
import {
  decoded,
  fieldOf,
  asList,
  type MaybeJson,
  numberOf,
  objectOf,
  objectsOf,
  stringOf,
  timeOf,
  written,
} from '../json'
import type { Span } from './span'

export function valueOf(given: MaybeJson): Json {
  if (!isJsonObject(given)) return given ?? null
  if (typeof given.stringValue === 'string') return given.stringValue
  const [kind, value = null] = Object.entries(given).find(([, each]) => each !== null) ?? []
  if (kind?.startsWith('array')) return asList(objectOf(value).values).map(valueOf)
  if (kind?.startsWith('kvlist')) return attributesOf(objectOf(value).values)
  return kind?.startsWith('int') ? (numberOf(value) ?? value) : value
}

/** A list of keys and values, as OTLP and Jaeger write them, or a plain object. */
export function attributesOf(given: MaybeJson): JsonObject {
  if (!Array.isArray(given)) return objectOf(given)
  // Filled with no prototype, it takes thousands of keys quickly, and `__proto__` like any other.
  const attributes: JsonObject = Object.create(null)
  for (const each of given) if (isJsonObject(each)) attributes[stringOf(each.key)] = valueOf(each.value)
  return Object.setPrototypeOf(attributes, Object.prototype)
}

/** Hex in lower case. Protobuf's own JSON, and so Tempo's, writes an id in base64. */
export function idOf(given: MaybeJson): string {
  const id = written(given)
  const hex = /^([\w+/]{11}|[\w+/]{22}=)=$/.test(id)
    ? Buffer.from(id, 'base64').toString('hex')
    : id.replace(/^0x/, '').toLowerCase()
  return /^0*$/.test(hex) ? '' : hex
}

export interface SpanEvent {
  name: string
  attributes: JsonObject
}

/** Earlier versions of the GenAI conventions, and Strands, write messages as events of the span. */
export function withEvents(span: Span, events: SpanEvent[]): Span {
  const input: Json[] = []
  const output: Json[] = []
  for (const { name, attributes } of events) {
    const role = /^gen_ai\.(system|user|assistant|tool)\.message$/.exec(name)?.[1]
    const body = (key: string) =>
      (/^\[\s*\{/.test(stringOf(attributes[key])) ? decoded(attributes[key]) : attributes[key]) ?? null
    if (role) input.push({ role, ...attributes, tool_call_id: attributes.id ?? null, content: body('content') })
    else if (name === 'gen_ai.choice') {
      const message = decoded(attributes.message)
      output.push({
        role: 'assistant',
        ...attributes,
        ...(isJsonObject(message) ? message : { content: body('message') ?? body('content') }),
      })
    } else if (name.startsWith('gen_ai.')) span.attributes = { ...attributes, ...span.attributes }
    else if (name === 'tool.output') span.attributes['tool.output'] = attributes.output ?? attributes.content ?? null
    else if (name === 'exception' && span.error === '') span.error = stringOf(attributes['exception.message'])
  }
  if (input.length + output.length === 0) return span
  const isTool = span.attributes['gen_ai.operation.name'] === 'execute_tool'
  const said: JsonObject = isTool
    ? {
        'gen_ai.tool.call.arguments': objectOf(input[0]).content ?? null,
        'gen_ai.tool.call.result': objectOf(output[0]).content ?? null,
      }
    : { 'gen_ai.input.messages': input, 'gen_ai.output.messages': output }
  return { ...span, attributes: { ...said, ...span.attributes } }
}

export type Sender = Pick<Span, 'service' | 'resource'>

export function senderOf(given: MaybeJson): Sender {
  const resource = attributesOf(objectOf(given).attributes ?? given)
  return { service: stringOf(resource['service.name']), resource }
}

/** A span of OTLP, or one as an SDK's console or file exporter writes it. */
export function readSpan(given: JsonObject, sender = senderOf(given.resource)): Span {
  const ids = objectOf(given.context ?? given.spanContext ?? given)
  const { code, status_code: named, message, description } = objectOf(given.status)
  const failed = /^2$|error/i.test(written(code ?? named ?? given.status_code ?? stringOf(given.status)))
  const count = (key: string) => numberOf(fieldOf(given, key)) ?? 0
  const dropped = { attributes: count('droppedAttributesCount'), events: count('droppedEventsCount') }
  const span = {
    traceId: idOf(fieldOf(ids, 'traceId')),
    id: idOf(fieldOf(ids, 'spanId') ?? given.id),
    parentId: idOf(fieldOf(given, 'parentSpanId') ?? fieldOf(given, 'parentId')),
    name: stringOf(given.name),
    start: timeOf(fieldOf(given, 'startTimeUnixNano') ?? fieldOf(given, 'startTime')),
    end: timeOf(fieldOf(given, 'endTimeUnixNano') ?? fieldOf(given, 'endTime')),
    ...sender,
    ...(failed && { error: stringOf(message ?? description ?? given.status_message) }),
    ...(dropped.attributes + dropped.events > 0 && { dropped }),
    attributes: attributesOf(given.attributes),
  }
  const events = objectsOf(given.events ?? given.span_events)
  return withEvents(
    span,
    events.map(({ name, attributes }) => ({ name: stringOf(name), attributes: attributesOf(attributes) })),
  )
}

export const resourcesIn = (body: JsonObject): MaybeJson =>
  fieldOf(body, 'resourceSpans') ?? body.batches ?? objectOf(body.trace).resourceSpans

/** The spans of an OTLP export request, or of a trace from Tempo. */
export function* otlpSpans(body: JsonObject): Generator<Span> {
  for (const group of objectsOf(resourcesIn(body))) {
    const sender = senderOf(group.resource)
    for (const scope of objectsOf(fieldOf(group, 'scopeSpans') ?? fieldOf(group, 'instrumentationLibrarySpans')))
      for (const span of objectsOf(scope.spans)) yield readSpan(span, sender)
  }
}

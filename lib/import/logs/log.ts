import type { Json, JsonObject } from '../../base/content'
import { fieldOf, objectsOf, stringOf, timeOf } from '../json'
import { attributesOf, idOf, type Sender, senderOf, valueOf } from '../spans/otlp'

/** A log record from any exporter. */
export interface Log extends Sender {
  /** Of the span that was current when it was written. Empty if there was none. */
  traceId: string
  spanId: string
  /** The name of its event, or empty. */
  name: string
  /** Milliseconds since 1970. */
  time: number | null
  body: Json
  attributes: JsonObject
}

const TIMES = ['timeUnixNano', 'timestamp', 'observedTimeUnixNano', 'observedTimestamp']

function logOf(given: JsonObject, body: Json, sender: Sender): Log {
  const attributes = attributesOf(given.attributes)
  // Claude Code has the whole name in the body, and only its end in the attribute.
  const inBody = /^claude_code\.\w+$/.test(stringOf(body)) ? stringOf(body) : ''
  return {
    traceId: idOf(fieldOf(given, 'traceId')),
    spanId: idOf(fieldOf(given, 'spanId')),
    name: inBody || stringOf(fieldOf(given, 'eventName')) || stringOf(attributes['event.name']),
    time: TIMES.map((key) => timeOf(fieldOf(given, key))).find(Boolean) ?? null,
    ...sender,
    body,
    attributes,
  }
}

/** The logs of an OTLP export request. */
export function* otlpLogs(request: JsonObject): Generator<Log> {
  for (const group of objectsOf(fieldOf(request, 'resourceLogs'))) {
    const sender = senderOf(group.resource)
    for (const scope of objectsOf(fieldOf(group, 'scopeLogs')))
      for (const log of objectsOf(fieldOf(scope, 'logRecords'))) yield logOf(log, valueOf(log.body), sender)
  }
}

/** A log as an SDK's console exporter writes it. */
export const isFlatLog = (record: JsonObject): boolean =>
  'body' in record && 'attributes' in record && fieldOf(record, 'observedTimestamp') !== undefined

export const readFlatLog = (record: JsonObject): Log => logOf(record, record.body ?? null, senderOf(record.resource))

import { plural } from '../../base/format'
import { isJsonObject, type JsonObject } from '../../base/content'
import { newExchangeMaker } from '../assembler/span-record'
import type { Format } from './format'
import { fieldOf, asList, numberOf, objectOf, objectsOf, stringOf, written } from '../json'
import { isFlatLog, readFlatLog } from '../logs/log'
import { otlpSpansAndLogs, spansOfLogs } from '../logs/log-spans'
import { attributesOf, idOf, readSpan, resourcesIn, withEvents } from '../spans/otlp'
import { recordOf } from '../spans/record-of'
import type { Span } from '../spans/span'

export const spanFormat = (format: Omit<Format, 'read'>, spansIn: (record: JsonObject) => Iterable<Span>): Format => ({
  ...format,
  async *read(records, notes) {
    const exchangeOf = newExchangeMaker()
    let withoutIds = 0
    for await (const record of records)
      for (const span of isJsonObject(record) ? spansIn(record) : []) {
        if (span.traceId && span.id) yield recordOf(span, exchangeOf)
        else withoutIds++
      }
    if (withoutIds > 0) notes.push(`Left unread: ${plural(withoutIds, 'span')} with no trace id or span id.`)
  },
})

export const otlp = spanFormat(
  {
    id: 'otlp',
    label: 'OTLP',
    detect: (record) => Array.isArray(resourcesIn(record) ?? fieldOf(record, 'resourceLogs')),
  },
  otlpSpansAndLogs,
)

export const tempo: Format = {
  ...otlp,
  id: 'tempo',
  label: 'Tempo',
  detect: ({ batches }) => 'resource' in objectOf(asList(batches)[0]),
}

const isFlatSpan = (record: JsonObject) => {
  const ids = record.context ?? record
  return Boolean(fieldOf(ids, 'traceId') && fieldOf(ids, 'spanId')) && 'name' in record
}

export const flatSpans = spanFormat(
  {
    id: 'spans',
    label: 'OpenTelemetry spans',
    detect: (record) => isFlatLog(record) || isFlatSpan(objectOf(asList(record.spans)[0] ?? record)),
  },
  function* (record) {
    if (isFlatLog(record)) yield* spansOfLogs([readFlatLog(record)])
    else for (const span of objectsOf(record.spans ?? record)) yield readSpan(span)
  },
)

function jaegerSpan(given: JsonObject, processes: JsonObject): Span {
  const attributes = attributesOf(given.tags)
  const references = objectsOf(given.references)
  const start = numberOf(given.startTime)
  const inMs = (microseconds: number | null) => (microseconds && microseconds < 1e17 ? microseconds / 1000 : null)
  const failed = written(attributes.error) === 'true' || attributes['otel.status_code'] === 'ERROR'
  const sender = objectOf(given.process ?? processes[stringOf(given.processID)])
  const span = {
    // Jaeger drops an id's leading zeros.
    traceId: idOf(given.traceID) && idOf(given.traceID).padStart(32, '0'),
    id: idOf(given.spanID),
    parentId: idOf(
      (references.find(({ refType }) => refType === 'CHILD_OF') ?? references[0])?.spanID ?? given.parentSpanID,
    ),
    name: stringOf(given.operationName),
    start: inMs(start),
    end: inMs(start && start + (numberOf(given.duration) ?? 0)),
    service: stringOf(sender.serviceName),
    resource: attributesOf(sender.tags),
    ...(failed && { error: stringOf(attributes['otel.status_description']) }),
    attributes,
  }
  const logs = objectsOf(given.logs).map(({ fields }) => attributesOf(fields))
  return withEvents(
    span,
    logs.map((fields) => ({ name: stringOf(fields.event), attributes: fields })),
  )
}

export const jaeger = spanFormat(
  {
    id: 'jaeger',
    label: 'Jaeger',
    detect: (record) => 'spanID' in objectOf(asList(objectOf(asList(record.data ?? record)[0]).spans)[0]),
  },
  function* (record) {
    for (const trace of objectsOf(record.data ?? record))
      for (const span of objectsOf(trace.spans)) yield jaegerSpan(span, objectOf(trace.processes))
  },
)

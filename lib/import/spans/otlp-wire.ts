import protobuf, { type Reader, type Type } from 'protobufjs'
import { formatCount } from '../../base/format'
import { InputError } from '../../base/input-error'
import { isJsonObject, type Json, type JsonObject } from '../../base/content'

export const PROTOBUF = 'application/x-protobuf'
export const JSON_TYPE = 'application/json'
export type Encoding = typeof PROTOBUF | typeof JSON_TYPE

/** Two bytes make an empty object, so a body within the size limit could otherwise take gigabytes. */
export const MAX_OBJECTS = 3_000_000

export class TooLargeError extends InputError {}

// The fields of OTLP that are read or written here; others are skipped. Declared as proto2, which has the same wire
// format, so that a string that a sender cut in mid-character does not cost the whole batch.
const { root } = protobuf.parse(`
  syntax = "proto2";
  message Request { repeated ResourceSpans resourceSpans = 1; }
  message ResourceSpans { optional Resource resource = 1; repeated ScopeSpans scopeSpans = 2; }
  message Resource { repeated KeyValue attributes = 1; }
  message ScopeSpans { optional Scope scope = 1; repeated Span spans = 2; }
  message Scope { optional string name = 1; optional string version = 2; }
  message Span {
    optional bytes traceId = 1; optional bytes spanId = 2; optional bytes parentSpanId = 4;
    optional string name = 5; optional int32 kind = 6;
    optional fixed64 startTimeUnixNano = 7; optional fixed64 endTimeUnixNano = 8;
    repeated KeyValue attributes = 9; optional uint32 droppedAttributesCount = 10;
    repeated Event events = 11; optional uint32 droppedEventsCount = 12; optional SpanStatus status = 15;
  }
  message Event { optional string name = 2; repeated KeyValue attributes = 3; }
  message SpanStatus { optional string message = 2; optional int32 code = 3; }

  message LogsRequest { repeated ResourceLogs resourceLogs = 1; }
  message ResourceLogs { optional Resource resource = 1; repeated ScopeLogs scopeLogs = 2; }
  message ScopeLogs { repeated LogRecord logRecords = 2; }
  message LogRecord {
    optional fixed64 timeUnixNano = 1; optional fixed64 observedTimeUnixNano = 11; optional string eventName = 12;
    optional AnyValue body = 5; repeated KeyValue attributes = 6; optional bytes traceId = 9; optional bytes spanId = 10;
  }

  message KeyValue { optional string key = 1; optional AnyValue value = 2; }
  message AnyValue {
    oneof value {
      string stringValue = 1; bool boolValue = 2; int64 intValue = 3; double doubleValue = 4;
      ArrayValue arrayValue = 5; KeyValueList kvlistValue = 6; bytes bytesValue = 7;
    }
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }

  message Response { optional PartialSuccess partialSuccess = 1; }
  message PartialSuccess { optional int64 rejectedSpans = 1; optional string errorMessage = 2; }
  message LogsResponse { optional LogsPartialSuccess partialSuccess = 1; }
  message LogsPartialSuccess { optional int64 rejectedLogRecords = 1; optional string errorMessage = 2; }
  message Status { optional int32 code = 1; optional string message = 2; }
`)
root.resolveAll()

type MessageName = 'Request' | 'Response' | 'LogsRequest' | 'LogsResponse' | 'Status'

/** Counts up to just past the limit, without building anything. */
function countMessages(type: Type, reader: Reader, end: number, depth = 0): number {
  if (depth > protobuf.util.recursionLimit) throw new RangeError('Nested too deep.')
  let count = 1
  while (reader.pos < end && count <= MAX_OBJECTS) {
    const tag = reader.uint32()
    const inner = type.fieldsById[tag >>> 3]?.resolvedType
    if (inner instanceof protobuf.Type && (tag & 7) === 2)
      count += countMessages(inner, reader, reader.uint32() + reader.pos, depth + 1)
    else reader.skipType(tag & 7)
  }
  return count
}

function countBrackets(bytes: Uint8Array): number {
  let count = 0
  for (let index = 0; index < bytes.length; index++) if (bytes[index] === 0x7b || bytes[index] === 0x5b) count++
  return count
}

function read(type: Type, bytes: Uint8Array, encoding: Encoding): Json {
  const isJson = encoding === JSON_TYPE
  if ((isJson ? countBrackets(bytes) : countMessages(type, protobuf.Reader.create(bytes), bytes.length)) > MAX_OBJECTS)
    throw new TooLargeError(`The request holds over ${formatCount(MAX_OBJECTS)} objects. Send smaller batches.`)
  return isJson
    ? JSON.parse(new TextDecoder().decode(bytes))
    : type.toObject(type.decode(bytes), { longs: String, bytes: String, json: true })
}

/** A message in the shape of OTLP's JSON, though ids from protobuf are in base64. */
export function decodeOtlp(name: MessageName, bytes: Uint8Array, encoding: Encoding): JsonObject {
  try {
    const value = read(root.lookupType(name), bytes, encoding)
    if (isJsonObject(value)) return value
  } catch (error) {
    if (error instanceof InputError) throw error
  }
  // A parser's own message would quote the body, which may hold a key.
  throw new InputError(
    `The body is not OTLP: it does not parse as ${encoding === JSON_TYPE ? 'one strict JSON object' : 'protobuf'}. Check that Content-Type and Content-Encoding say what was sent.`,
  )
}

/** For protobuf, give ids as bytes or base64. */
export function encodeOtlp(name: MessageName, value: object, encoding: Encoding): Uint8Array<ArrayBuffer> {
  if (encoding === JSON_TYPE) return new TextEncoder().encode(JSON.stringify(value))
  const type = root.lookupType(name)
  return new Uint8Array(type.encode(type.fromObject(value)).finish())
}

import { createHash } from 'node:crypto'
import { encodeOtlp, PROTOBUF } from '../../lib/import/spans/otlp-wire'
import { type MadeSpan, type Shape, spansOfAgent } from './openinference-spans'

export interface Load extends Shape {
  name: string
  traces: number
  /** Spans in one request. */
  batch: number
  /** Exporters that send at once. Each has its share of the traces, and waits for each answer. */
  senders: number
}

export const LOADS = {
  many: { name: '2,000 traces of 10 spans', traces: 2000, results: 4, resultLength: 1000, batch: 500, senders: 1 },
  long: { name: '500 × 500 B', traces: 1, results: 500, resultLength: 500, batch: 20, senders: 1 },
  large: { name: '500 × 2 kB', traces: 1, results: 500, resultLength: 2000, batch: 20, senders: 1 },
  burst: { name: '50 agents of 40 × 2 kB', traces: 50, results: 40, resultLength: 2000, batch: 20, senders: 50 },
} satisfies Record<string, Load>

/** What a receiver holds once it has read all of a load. */
export const totalsOf = ({ traces, results }: Load) => ({
  runs: traces,
  modelCalls: traces * (results + 1),
  toolCalls: traces * results,
  spans: traces * (2 * results + 2),
})

const idOf = (text: string, bytes: number) => createHash('sha256').update(text).digest().subarray(0, bytes)

const keyValues = (attributes: MadeSpan['attributes']) =>
  Object.entries(attributes).map(([key, value]) => ({
    key,
    value: typeof value === 'string' ? { stringValue: value } : { intValue: value },
  }))

const wireSpan = (trace: string, { id, parent, name, start, end, attributes }: MadeSpan) => ({
  traceId: idOf(trace, 16),
  spanId: idOf(`${trace} ${id}`, 8),
  parentSpanId: parent && idOf(`${trace} ${parent}`, 8),
  name,
  kind: 1,
  startTimeUnixNano: `${start}000000`,
  endTimeUnixNano: `${end}000000`,
  attributes: keyValues(attributes),
  status: { code: 1 },
})

function encoded(spans: object[]): Uint8Array<ArrayBuffer> {
  const resource = { attributes: keyValues({ 'service.name': 'bench', 'telemetry.sdk.language': 'python' }) }
  const scope = { name: 'openinference.instrumentation.openai' }
  return encodeOtlp('Request', { resourceSpans: [{ resource, scopeSpans: [{ scope, spans }] }] }, PROTOBUF)
}

/** The protobuf bodies that one of a load's senders posts to `/v1/traces`, in order. They are the same every time. */
export function* requestsOf(load: Load, sender = 0): Generator<Uint8Array<ArrayBuffer>> {
  let spans: object[] = []
  for (let trace = sender; trace < load.traces; trace += load.senders)
    for (const span of spansOfAgent(trace, load)) {
      if (spans.push(wireSpan(`${load.name} ${trace}`, span)) < load.batch) continue
      yield encoded(spans)
      spans = []
    }
  if (spans.length > 0) yield encoded(spans)
}

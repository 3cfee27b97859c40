import type { Json } from '../../base/content'
import { newExchangeMaker, newRedactor, type SpanRecord } from '../assembler/span-record'
import { objectOf, checkedSizeOf } from '../json'
import { otlpSpansAndLogs } from '../logs/log-spans'
import { pause } from '../../base/pause'
import { recordOf } from './record-of'
import { reading } from '../unreadable-error'

export interface ReceivedSpans {
  records: SpanRecord[]
  /** Spans or logs with no trace id or no span id. */
  withoutIds: number
}

/** What the spans or logs of a decoded OTLP export request say, with their secrets removed so that they can be stored. */
export function recordsOfOtlp(body: Json, keys: readonly string[] = []): Promise<ReceivedSpans> {
  return reading('the OTLP request', async () => {
    checkedSizeOf(body)
    const [exchangeOf, redacted] = [newExchangeMaker(), newRedactor({ keys, shapes: true })]
    const received: ReceivedSpans = { records: [], withoutIds: 0 }
    for (const span of otlpSpansAndLogs(objectOf(body))) {
      await pause()
      if (span.traceId && span.id) received.records.push(redacted(recordOf(span, exchangeOf)))
      else received.withoutIds++
    }
    return received
  })
}

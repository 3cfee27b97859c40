import { removeSecrets } from '../text/secrets'
import type { Json } from '../trace/content'
import { buildRun, type ImportedRun } from './build/build-run'
import { newShared } from './build/thread'
import { idsOf } from './identity'
import { objectOf, weigh } from './json'
import { pause } from './pause'
import { conversationOf } from './spans/conversation-of'
import { otlpSpans } from './spans/otlp'
import type { Span } from './spans/span'
import { slimmed } from './spans/tree'
import { reading } from './unreadable-error'

export type { Span }

export const runIdOfTrace = (traceId: string): string => idsOf({ key: `trace ${traceId}`, entries: [] })[0] ?? ''

/** The spans of a decoded OTLP export request, with their secrets removed so that they can be stored. */
export function spansOfOtlp(body: Json, keys: readonly string[] = []): Promise<{ spans: Span[]; rejected: number }> {
  return reading('the OTLP request', async () => {
    weigh(body)
    const found: { spans: Span[]; rejected: number } = { spans: [], rejected: 0 }
    for (const span of otlpSpans(objectOf(body))) {
      await pause()
      if (span.traceId && span.id) found.spans.push(removeSecrets(slimmed(span), { keys, shapes: true }).value)
      else found.rejected++
    }
    return found
  })
}

/**
 * The run of all the spans that one trace has so far, in any order and perhaps repeated. Undefined until one of them is
 * a model call or a tool call. A file that holds the same trace gives the same id.
 */
export function runOfSpans(spans: readonly Span[], keys: readonly string[] = []): Promise<ImportedRun | undefined> {
  return reading('the trace', async () => {
    const conversation = await conversationOf(spans)
    return conversation && buildRun(conversation, newShared('otlp', keys))
  })
}

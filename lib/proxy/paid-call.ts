import type { JsonObject } from '../base/content'
import { type MaybeJson, numberOf, objectOf, parsed, stringOf } from '../import/json'
import { readUsage } from '../import/messages/exchange'
import { DONE, streamChunksOf } from '../import/streams/chunks'
import { chargeOf } from '../trace/charge-of'
import type { Usage } from '../trace/reply'
import { bodyText } from './encoding'
import { overhear } from './recording/overhear'
import type { Heard } from './recording/read-reply'
import type { OtherRequest, Reply } from './send'

/** A request that providers charge for, in none of the four formats of a model call. With no `usage` its cost is unknown. */
export interface PaidCall {
  route: string
  url: URL
  labels: Record<string, string>
  startedAt: number
  endedAt?: number
  model?: string
  usage?: Usage | null
  chargedUsd?: number | null
}

/** Is told of each paid call that the provider served. */
export interface Meter {
  add: (call: PaidCall) => void
  /** Why no further one may be sent. */
  refusal?: () => string | undefined
}

const PAID_POST =
  /(?:\/|:|%3A)(completions|embeddings|interactions|batches|videos|rerank|runs|images\/\w+|audio\/\w+|predict\w*|embedContent|\w+EmbedContents?|batchGenerateContent)\/?$/

/** The rest are priced by the image, the second or the job, for which the price list has no rates. */
const PRICED_BY_TOKENS = /^(?:completions|interactions)$|embed/i

/** What to call a request that is no model call, if providers charge for it. */
export const paidRouteOf = ({ method, url }: Pick<OtherRequest, 'method' | 'url'>): string | undefined =>
  method === 'POST' ? PAID_POST.exec(url.pathname)?.[1] : undefined

function usageIn(given: MaybeJson): Usage | null {
  const counts = objectOf(given)
  const usage = readUsage(
    'total_input_tokens' in counts
      ? {
          promptTokenCount: numberOf(counts.total_input_tokens),
          toolUsePromptTokenCount: numberOf(counts.total_tool_use_tokens),
          cachedContentTokenCount: numberOf(counts.total_cached_tokens),
          candidatesTokenCount: numberOf(counts.total_output_tokens),
          thoughtsTokenCount: numberOf(counts.total_thought_tokens),
        }
      : counts,
  )
  // An embedding has no output.
  return usage && { ...usage, outputTokens: usage.outputTokens ?? 0 }
}

/** A stream of the Interactions API has these under `interaction`, in its first and last events. */
function billingIn({ head, chunks }: Heard): Partial<PaidCall> {
  const text = bodyText(head?.headers ?? [], chunks)
  const bodies = (/^\s*\{/.test(text) ? [objectOf(parsed(text))] : streamChunksOf(text))
    .filter((chunk) => chunk !== DONE)
    .map((chunk): JsonObject => objectOf(chunk.interaction ?? chunk))
  const last = (key: string) => bodies.findLast((body) => body[key])?.[key]
  const usage = last('usage') ?? last('usageMetadata')
  return { model: stringOf(last('model')) || undefined, usage: usageIn(usage), chargedUsd: chargeOf(usage) }
}

/** Sends a paid request, and gives its reply untouched. The meters are told once that has passed. */
export async function sendMetered(
  request: OtherRequest,
  send: (request: OtherRequest) => Promise<Reply>,
  call: PaidCall,
  meters: Meter[],
): Promise<Reply> {
  const heard: Heard = { chunks: [] }
  function tell(): void {
    if (!heard.head || heard.head.status >= 300) return
    let billing: Partial<PaidCall> = {}
    try {
      billing = billingIn(heard)
    } catch {
      // A reply that cannot be read leaves the cost unknown.
    }
    const model = billing.model ?? /\/models\/([^/]+?)(?::|%3A)/.exec(call.url.pathname)?.[1]
    for (const meter of meters) meter.add({ ...call, ...billing, model, endedAt: Date.now() })
  }
  if (PRICED_BY_TOKENS.test(call.route)) return overhear(request, send, heard, tell)
  const reply = await send(request)
  heard.head = reply
  tell()
  return reply
}

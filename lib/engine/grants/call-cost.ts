import { estimateInput } from '../../cost/estimate-input'
import { costOfReply, INPUT_MARGIN } from '../../experiments/budget'
import { LEAST_OUTPUT, mostUsdFor, outputFor } from '../../loop/caps'
import { SAFE_OUTPUT_LIMIT } from '../../models/adapters/adapter'
import type { ModelRequest, ModelResult } from '../../models/model'
import type { PricedModel } from '../../scenario/model'
import type { Context } from '../../trace/context'

/** For a model with no limit of its own. A higher one would hold much of a day's budget for each call. */
const LENT_OUTPUT_LIMIT = 8192
const BYTES_IN_USUAL_TOKEN = 4
/** About the most tokens that a provider makes of one image. */
const IMAGE_BYTES = 5000

/** Of the text itself, since the token counts in a context may have come from a run file. */
function bytesOf({ system, tools, items }: Context): number {
  let images = 0
  const wording = tools.map(({ name, description, parameters }) => [name, description, parameters])
  const messages = items.map((item) => {
    if ('parts' in item) return item.parts
    const content = item.content.filter(({ type }) => type !== 'image')
    images += item.content.length - content.length
    return { ...item, content }
  })
  return Buffer.byteLength(JSON.stringify([system.text, wording, messages])) + images * IMAGE_BYTES
}

/** What may be reserved for a call, and the output limit that each amount pays for. */
export function quoteFor(model: PricedModel, { context, maxOutputTokens = Infinity }: ModelRequest) {
  const estimate = estimateInput(context, model.choice)
  const bytes = bytesOf(context)
  // No token is shorter than a byte, and the estimate covers the provider's own framing.
  const mostInput = estimate + bytes
  const likelyInput = Math.min(mostInput, Math.ceil(Math.max(estimate, bytes / BYTES_IN_USUAL_TOKEN) * INPUT_MARGIN))
  const longest = Math.min(maxOutputTokens, model.choice.maxOutputTokens ?? LENT_OUTPUT_LIMIT)
  const usual = Math.min(longest, SAFE_OUTPUT_LIMIT)
  const fullUsd = mostUsdFor(model, mostInput, longest)
  const safeUsd = mostUsdFor(model, mostInput, usual)
  return {
    longest,
    /** The most that the call can cost. */
    fullUsd,
    /** The same for a reply of usual length. Less is accepted only while no other call is under way. */
    safeUsd,
    leastUsd: mostUsdFor(model, likelyInput, Math.min(longest, LEAST_OUTPUT)),
    outputLimit(usd: number): number {
      if (usd >= fullUsd) return longest
      return usd >= safeUsd ? outputFor(usd, mostInput, model) : Math.min(usual, outputFor(usd, likelyInput, model))
    },
  }
}

export type Quote = ReturnType<typeof quoteFor>

/** A provider that turns a request away bills nothing. After any other fault it may have done the work. */
const isRefusal = (status: unknown): boolean =>
  typeof status === 'number' && ((status >= 300 && status < 500 && status !== 408) || status === 503 || status === 529)

/** Undefined where the provider did not say. */
export function knownCost(model: PricedModel, reply: ModelResult): number | undefined {
  const { usage, parts, raw, chargedUsd } = reply
  if (chargedUsd !== undefined || (usage?.inputTokens && usage.outputTokens !== null))
    return costOfReply(model, 0, reply).costUsd ?? undefined
  return !usage && parts.length === 0 && (isRefusal(raw.status) || raw.unsent) ? 0 : undefined
}

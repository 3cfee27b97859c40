import { textOf } from '../../base/content'
import { formatCount, formatUsd, plural } from '../../base/format'
import { priceCall } from '../../cost/prices/price-call'
import { importedModelOf } from '../../import/build/setup'
import { UNPRICED_TOKEN_CAP } from '../../scenario/setup'
import { serviceTierOf } from '../../trace/charge-of'
import { billedUsage } from '../../trace/run'
import type { Layer, ModelRequest, Reply, Send, Stop } from '../send'
import { modelOf } from '../wires/setup'
import { finalError } from '../wires/write-reply'
import { modelReplyOf } from './read-exchange'

export interface ProxyCaps {
  /** Model calls that the provider served. */
  iterations?: number
  costUsd?: number
}

/** Of JSON, where a provider reports no usage. Tokens are rarely shorter. */
export const BYTES_PER_TOKEN = 3

/** Ends a conversation with an error that no official SDK retries. The run records why, and no model call. */
export const stopWith = (next: Send, request: ModelRequest, stop: Stop): Promise<Reply> =>
  next({ ...request, stop, answer: finalError(request.wire, `Turnscope stopped this agent. ${stop.message}`) })

/** What a call cost, which is null if its model has no price. */
export function spentOn(request: ModelRequest, reply: Reply, chunks: Buffer[]): { tokens: number; usd: number | null } {
  const { usage = null, parts, model: served, tier, chargedUsd } = modelReplyOf(reply, chunks)
  const now = Date.now()
  const named = (name = '') => importedModelOf(name, request.wire === 'responses', now)
  const model = named(served).price ? named(served) : named(modelOf(request))
  const started = { estimatedInput: Math.ceil(request.body.length / BYTES_PER_TOKEN) }
  const said = textOf(parts) + parts.map((part) => (part.type === 'call' ? part.rawArgs : '')).join('')
  const tokens = Math.ceil(said.length / BYTES_PER_TOKEN)
  const ended = { type: 'model-replied' as const, usage, parts, tokens, costUsd: null, tier: serviceTierOf(tier) }
  const { inputTokens, outputTokens } = billedUsage(started, ended)
  return { tokens: inputTokens + outputTokens, usd: chargedUsd ?? priceCall({ started, ended, model }, now).costUsd }
}

/**
 * Caps all that passes, whichever conversation it is of. A call is refused if it would pass the cost cap by costing what
 * the one before did. Models with no price are capped by tokens, as they are in the loop.
 */
export function capsLayer({ iterations = Infinity, costUsd }: ProxyCaps): Layer {
  const spent = { calls: 0, underWay: 0, usd: 0, lastUsd: 0, unpricedTokens: 0 }

  function reached(): Stop | undefined {
    const { calls, underWay, usd, lastUsd, unpricedTokens } = spent
    if (calls >= iterations)
      return {
        reason: 'iteration-cap',
        message: `It has made ${plural(calls, 'model call')}, the --max-iterations cap.`,
      }
    if (costUsd === undefined) return undefined
    if (usd + (underWay + 1) * lastUsd > costUsd) {
      const message = `${formatUsd(usd)} of the --max-cost cap of ${formatUsd(costUsd)} is spent, and the last call cost ${formatUsd(lastUsd)}.`
      return { reason: 'cost-cap', message }
    }
    if (unpricedTokens < UNPRICED_TOKEN_CAP) return undefined
    const message = `Its model has no known price, so --max-cost caps it at ${formatCount(UNPRICED_TOKEN_CAP)} tokens.`
    return { reason: 'token-cap', message }
  }

  async function* metered(request: ModelRequest, reply: Reply): AsyncGenerator<Buffer> {
    const chunks: Buffer[] = []
    spent.underWay++
    try {
      for await (const chunk of reply.body) {
        chunks.push(chunk)
        yield chunk
      }
    } finally {
      spent.underWay--
      const { tokens, usd } = spentOn(request, reply, chunks)
      if (usd === null) spent.unpricedTokens += tokens
      else Object.assign(spent, { usd: spent.usd + usd, lastUsd: usd })
    }
  }

  return (next) => async (request) => {
    if (request.answer) return next(request)
    const stop = reached()
    if (stop) return stopWith(next, request, stop)
    spent.calls++
    spent.underWay++
    let isServed = false
    try {
      const reply = await next(request)
      isServed = reply.status < 400
      return isServed && costUsd !== undefined ? { ...reply, body: metered(request, reply) } : reply
    } finally {
      spent.underWay--
      // A call that the client gave up on may have been served.
      if (!isServed && !request.signal.aborted) spent.calls--
    }
  }
}

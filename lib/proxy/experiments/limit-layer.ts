import { preview } from '../../base/format'
import { objectOf } from '../../import/json'
import type { AgentExited } from '../../engine/experiments/launcher'
import type { Cost } from '../../experiments/attempt'
import type { Account } from '../../experiments/budget'
import { importedModelOf } from '../../import/build/setup'
import { ProviderFailure } from '../../models/connection'
import { explainError } from '../../models/reply/explain-error'
import { removeSecrets } from '../../redaction/secrets'
import type { ModelError } from '../../trace/reply'
import { bodyText } from '../encoding'
import { keysOf } from '../recording/credentials'
import { overhear } from '../recording/overhear'
import { type Heard, HUNG_UP } from '../recording/read-reply'
import type { Layer, ModelRequest } from '../send'
import { BYTES_PER_TOKEN, spentOn, stopWith } from '../step/caps'
import { modelOf } from '../wires/setup'

const AT_LIMIT = { reason: 'cost-cap', message: 'The experiment reached its spending limit.' } as const
const NO_REPLY: ModelError = {
  kind: 'network',
  message: 'The provider had not answered when the agent ended.',
  retryable: false,
}

/** The output limit that the request sets for itself. */
function longestOf({ json }: ModelRequest): number | undefined {
  const body = json() ?? {}
  const limits = [
    body.max_completion_tokens,
    body.max_output_tokens,
    body.max_tokens,
    objectOf(body.generationConfig).maxOutputTokens,
  ]
  return limits.filter((limit) => typeof limit === 'number').find((limit) => limit > 0)
}

/** Undefined if the provider did its part. */
function failureOf(request: ModelRequest, { head, chunks, failure }: Heard): ModelError | undefined {
  if (!head || head.status < 300)
    return failure && failure !== HUNG_UP ? { kind: 'network', message: failure, retryable: true } : undefined
  const body = bodyText(head.headers, chunks)
  const refusal = new ProviderFailure(head.status, body, new Headers(head.headers))
  const { kind, retryable, retryAfterMs } = explainError(refusal, {
    provider: 'compatible',
    baseUrl: request.url.origin,
  })
  const said = preview(removeSecrets(body, { keys: keysOf(request), shapes: true }).value, 300)
  return {
    kind,
    retryable,
    retryAfterMs,
    message: `The provider answered the agent with HTTP ${head.status}. ${said}`.trim(),
  }
}

/** A call that the agent gave up on is counted at an estimate, since the provider had begun on it. */
function costOf(request: ModelRequest, { head, chunks, failure }: Heard): Cost | undefined {
  if (head ? head.status >= 300 : failure !== HUNG_UP) return undefined
  const { tokens, usd } = spentOn(request, { status: 200, headers: [], ...head, body: [] }, chunks)
  return { tokens, costUsd: usd }
}

/** Charges each model call to an attempt's account, and sends none that the spending limit has no room for. */
export function openLimitLayer(account: Account, onLimit: () => void) {
  const seen: Pick<AgentExited, 'served' | 'failure'> = { served: 0 }
  const layer: Layer = (next) => async (request) => {
    if (request.answer) return next(request)
    const model = importedModelOf(modelOf(request), request.wire === 'responses', Date.now())
    const pay = await account.reserve(model, Math.ceil(request.body.length / BYTES_PER_TOKEN), longestOf(request))
    if (!pay) return stopWith(next, request, AT_LIMIT).finally(onLimit)
    if (request.signal.aborted) pay()
    request.signal.throwIfAborted()
    const heard: Heard = { chunks: [] }
    return overhear(request, next, heard, () => {
      let cost: Cost | undefined
      try {
        cost = costOf(request, heard)
        seen.failure = failureOf(request, heard) ?? (heard.head || seen.served > 0 ? undefined : NO_REPLY)
        if (heard.head && heard.head.status < 300) seen.served++
      } finally {
        pay(cost)
      }
    })
  }
  return { layer, seen }
}

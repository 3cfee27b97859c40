import { preview } from '../../base/format'
import type { AgentExited } from '../../engine/experiments/launcher'
import type { Account } from '../../experiments/budget'
import { ProviderFailure } from '../../models/connection'
import { explainError } from '../../models/reply/explain-error'
import { removeSecrets } from '../../redaction/secrets'
import type { ModelError } from '../../trace/reply'
import { bodyText } from '../encoding'
import { keysOf } from '../recording/credentials'
import { type Heard, HUNG_UP } from '../recording/read-reply'
import type { ModelRequest } from '../send'
import { chargeTo } from '../spending'

const AT_LIMIT = { reason: 'cost-cap', message: 'The experiment reached its spending limit.' } as const
const NO_REPLY: ModelError = {
  kind: 'network',
  message: 'The provider had not answered when the agent ended.',
  retryable: false,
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

/** Holds an attempt to the spending limit, and notes how the provider answered it. */
export function openLimit(account: Account, onLimit: () => void) {
  const seen: Pick<AgentExited, 'served' | 'failure'> = { served: 0 }
  const limiter = chargeTo({
    account,
    refuse() {
      // The agent is ended once the recorder has seen why.
      setImmediate(onLimit)
      return AT_LIMIT
    },
    onEnd(request, heard) {
      seen.failure = failureOf(request, heard) ?? (heard.head || seen.served > 0 ? undefined : NO_REPLY)
      if (heard.head && heard.head.status < 300) seen.served++
    },
  })
  return { ...limiter, seen }
}

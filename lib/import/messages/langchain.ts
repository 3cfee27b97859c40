import type { JsonObject } from '../../base/content'
import type { Usage } from '../../trace/reply'
import type { Reply } from '../conversation'
import { readUsage } from './exchange'
import { fieldOf, type MaybeJson, numberOf, objectOf, stringOf } from '../json'

/** LangChain's `usage_metadata`. Its details are parts of the two counts, and may have a service tier's name in front. */
export function readUsageMetadata(value: MaybeJson): Usage | null {
  const usage = objectOf(value)
  const inputTokens = numberOf(usage.input_tokens)
  const outputTokens = numberOf(usage.output_tokens)
  if (!inputTokens && !outputTokens) return null
  const details = Object.entries({ ...objectOf(usage.input_token_details), ...objectOf(usage.output_token_details) })
  const detail = (name: string) => numberOf(details.find(([key]) => key.endsWith(name))?.[1])
  const cacheWrite1hTokens = detail('ephemeral_1h_input_tokens')
  const written = (detail('ephemeral_5m_input_tokens') ?? 0) + (cacheWrite1hTokens ?? 0)
  const reasoningTokens = detail('reasoning')
  // Some integrations pass on Gemini's output, which leaves thinking out.
  const isBeside = numberOf(usage.total_tokens) === (inputTokens ?? 0) + (outputTokens ?? 0) + (reasoningTokens ?? 0)
  return {
    inputTokens,
    outputTokens: outputTokens !== null && isBeside ? outputTokens + (reasoningTokens ?? 0) : outputTokens,
    cacheReadTokens: detail('cache_read'),
    cacheWriteTokens: written || detail('cache_creation'),
    cacheWrite1hTokens,
    reasoningTokens,
  }
}

/** What a LangChain message says of the model call that wrote it. */
export function replyFieldsOf(message: JsonObject): Pick<Reply, 'usage' | 'model' | 'id' | 'tier' | 'chargedUsd'> {
  const response = objectOf(message.response_metadata)
  const reported = objectOf(fieldOf(response, 'tokenUsage') ?? response.usage)
  return {
    usage: readUsageMetadata(message.usage_metadata) ?? readUsage(reported),
    model: stringOf(response.model_name ?? response.model) || undefined,
    id: stringOf(response.id) || undefined,
    tier: stringOf(response.service_tier ?? reported.service_tier) || undefined,
    chargedUsd: numberOf(reported.cost),
  }
}

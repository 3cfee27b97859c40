import { createAnthropic } from '@ai-sdk/anthropic'
import { getModelCapabilities } from '@ai-sdk/anthropic/internal'
import type { LanguageModelV4CallOptions, LanguageModelV4Prompt } from '@ai-sdk/provider'
import type { ModelChoice } from '../../scenario/model'
import { outputLimit, withHosted, type Adapter } from './adapter'

const THINKING_TOKENS = { low: 2048, medium: 8192, high: 24_576 }
const LEAST_THINKING_TOKENS = 1024

/** Marks the system prompt, which other runs share, and the last message, which the next call builds on. */
function withCacheMarks(prompt: LanguageModelV4Prompt, ttl: ModelChoice['cache']): LanguageModelV4Prompt {
  if (!ttl) return prompt
  const providerOptions = { anthropic: { cacheControl: { type: 'ephemeral', ttl } } }
  return prompt.map((message, index) =>
    message.role === 'system' || index === prompt.length - 1 ? { ...message, providerOptions } : message,
  )
}

/** A turn whose first reply has no signed thinking cannot take up thinking by budget halfway. */
function beganUnsigned(prompt: LanguageModelV4Prompt): boolean {
  const first = prompt[prompt.findLastIndex((message) => message.role === 'user') + 1]
  return first?.role === 'assistant' && first.content[0]?.type !== 'reasoning'
}

function thinking(
  choice: ModelChoice,
  prompt: LanguageModelV4Prompt,
  limit: number,
): Partial<LanguageModelV4CallOptions> {
  const { reasoning } = choice
  const { supportsAdaptiveThinking, rejectsThinkingDisabled } = getModelCapabilities(choice.id)
  if (!reasoning && rejectsThinkingDisabled)
    return { providerOptions: { anthropic: { thinking: { type: 'adaptive', display: 'summarized' } } } }
  if (!reasoning || reasoning === 'none' || supportsAdaptiveThinking) return {}

  const budgetTokens = Math.min(THINKING_TOKENS[reasoning], Math.floor(limit / 2))
  if (budgetTokens < LEAST_THINKING_TOKENS || beganUnsigned(prompt)) return { reasoning: 'none' }
  // The package adds the thinking budget to the limit.
  const providerOptions = { anthropic: { thinking: { type: 'enabled', budgetTokens } } }
  return { maxOutputTokens: limit - budgetTokens, providerOptions }
}

export const anthropic: Adapter = ({ choice, connection, options, budget }) => {
  const modelLimit = getModelCapabilities(choice.id).maxOutputTokens
  const limit = outputLimit(choice, budget, modelLimit) ?? modelLimit
  return {
    model: createAnthropic(connection).messages(choice.id),
    options: {
      ...options,
      maxOutputTokens: limit,
      ...thinking(choice, options.prompt, limit),
      prompt: withCacheMarks(options.prompt, choice.cache),
      tools: withHosted(options, choice, {
        'web-search': { id: 'anthropic.web_search_20250305', name: 'web_search', args: {} },
        'code-execution': { id: 'anthropic.code_execution_20250825', name: 'code_execution', args: {} },
      }),
    },
  }
}

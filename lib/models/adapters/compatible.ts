import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import type { LanguageModelV4Message } from '@ai-sdk/provider'
import type { JsonObject } from '../../base/content'
import { takesCacheMarks } from '../providers'
import { openAiLimit, outputLimit, type Adapter } from './adapter'

/** OpenRouter reads a mark only from a part of a message, so the text becomes one. */
function withCacheMark(message: LanguageModelV4Message, mark: JsonObject): LanguageModelV4Message {
  if (message.role !== 'system') return message
  const content = [{ type: 'text', text: message.content, cache_control: mark }]
  return { ...message, providerOptions: { openaiCompatible: { content } } }
}

export const compatible: Adapter = ({ choice, connection, options, budget }) => {
  const limit = outputLimit(choice, budget, openAiLimit(choice.id))
  const thinkingOff = choice.provider === 'deepseek' && choice.reasoning === 'none'
  const mark = choice.cache && takesCacheMarks(choice) ? { type: 'ephemeral', ttl: choice.cache } : undefined
  return {
    model: createOpenAICompatible({ ...connection, name: 'server', includeUsage: true }).chatModel(choice.id),
    options: {
      ...options,
      prompt: mark ? options.prompt.map((message) => withCacheMark(message, mark)) : options.prompt,
      reasoning: thinkingOff ? undefined : options.reasoning,
      providerOptions: {
        server: {
          [choice.provider === 'azure' ? 'max_completion_tokens' : 'max_tokens']: limit,
          thinking: thinkingOff ? { type: 'disabled' } : undefined,
          // At the top of a request, it marks the last message.
          cache_control: mark,
        },
      },
    },
  }
}

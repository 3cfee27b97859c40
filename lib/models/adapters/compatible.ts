import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { outputLimit, SAFE_OUTPUT_LIMIT, type Adapter } from './adapter'

export const compatible: Adapter = ({ choice, connection, options, budget }) => {
  const limit = outputLimit(choice, budget, SAFE_OUTPUT_LIMIT)
  const thinkingOff = choice.provider === 'deepseek' && choice.reasoning === 'none'
  return {
    model: createOpenAICompatible({ ...connection, name: 'server', includeUsage: true }).chatModel(choice.id),
    options: {
      ...options,
      reasoning: thinkingOff ? undefined : options.reasoning,
      providerOptions: {
        server: {
          [choice.provider === 'azure' ? 'max_completion_tokens' : 'max_tokens']: limit,
          thinking: thinkingOff ? { type: 'disabled' } : undefined,
        },
      },
    },
  }
}

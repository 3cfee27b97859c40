import { createOpenAI } from '@ai-sdk/openai'
import { openAiLimit, outputLimit, withHosted, type Adapter } from './adapter'

/** Responses refuses a lower limit. */
const LEAST_OUTPUT = 16

export const responses: Adapter = ({ choice, connection, options, budget }) => {
  const limit = outputLimit(choice, budget, openAiLimit(choice.id))
  // Summaries are refused to organisations that OpenAI has not verified, so they are not asked for by default.
  const reasoningSummary = choice.reasoning && choice.reasoning !== 'none' ? 'auto' : null
  // A deployment's name may not tell the package that its model reasons.
  const forceReasoning = (choice.provider === 'azure-responses' && !/^gpt-4|-chat\b/.test(choice.id)) || undefined
  return {
    model: createOpenAI(connection).responses(choice.id),
    options: {
      ...options,
      maxOutputTokens: limit && Math.max(LEAST_OUTPUT, limit),
      providerOptions: { openai: { store: false, reasoningSummary, forceReasoning } },
      tools: withHosted(options, choice, {
        'web-search': { id: 'openai.web_search', name: 'web_search', args: {} },
        'code-execution': { id: 'openai.code_interpreter', name: 'code_interpreter', args: {} },
      }),
    },
  }
}

export const chat: Adapter = ({ choice, connection, options, budget }) => ({
  model: createOpenAI(connection).chat(choice.id),
  options: {
    ...options,
    providerOptions: { openai: { maxCompletionTokens: outputLimit(choice, budget, openAiLimit(choice.id)) } },
  },
})

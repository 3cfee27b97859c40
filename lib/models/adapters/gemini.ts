import { createGoogle } from '@ai-sdk/google'
import { getGoogleLanguageModelEntry } from '@ai-sdk/google/internal'
import { InputError } from '../../base/input-error'
import { dataStoresOf } from '../../scenario/model'
import { outputLimit, SAFE_OUTPUT_LIMIT, withHosted, type Adapter } from './adapter'
import { documentSearch, vertexModel } from './vertex'

const THINKING_MODEL_OUTPUT_LIMIT = 65_536

export const gemini: Adapter = ({ choice, connection, options, budget }) => {
  const id = choice.id.replace(/^(publishers\/google\/)?models\//, '')
  const { tools, reasoning } = getGoogleLanguageModelEntry(id).capabilities.language
  // The package would drop the catalog without a word.
  if (choice.hostedTools?.length && options.tools?.length && !tools.mixed)
    throw new InputError(
      `${id} cannot use provider-run tools together with other tools. Turn one kind off, or pick Gemini 3 or later.`,
    )
  const canThink = Boolean(reasoning.efforts?.length)
  // Asking for thoughts is an error where thinking is off, which is how the lite models start.
  const thinks = canThink && (choice.reasoning ? choice.reasoning !== 'none' : !id.includes('lite'))
  return {
    model: choice.provider === 'vertex' ? vertexModel(id, connection) : createGoogle(connection).languageModel(id),
    options: {
      ...options,
      maxOutputTokens: outputLimit(choice, budget, canThink ? THINKING_MODEL_OUTPUT_LIMIT : SAFE_OUTPUT_LIMIT),
      reasoning: canThink ? options.reasoning : undefined,
      providerOptions: thinks ? { google: { thinkingConfig: { includeThoughts: true } } } : undefined,
      tools: withHosted(options, choice, {
        'web-search': { id: 'google.google_search', name: 'web_search', args: {} },
        'code-execution': { id: 'google.code_execution', name: 'code_execution', args: {} },
      }).concat(dataStoresOf(choice).map(documentSearch)),
    },
  }
}

import type { ProviderId, HostedTool, ModelChoice } from './model-schema'

// Only the types, so that a page can use this file without loading zod.
export type * from './model-schema'

/** The scripted model, or a person playing the model. Neither has an id, an address or a key. */
export const isStandIn = ({ provider }: { provider: ProviderId }): boolean =>
  provider === 'scripted' || provider === 'human'

/** Chat Completions refuses tools with reasoning from GPT-5.4 on, and has no Pro or Codex model. */
const NEEDS_RESPONSES = /^gpt-(5\.([4-9]|\d\d)|[6-9])|^(gpt-5|o\d).*-(pro|codex)\b/i

/** Whether a model is called through OpenAI's Responses API. An Azure deployment is often named after its model. */
export const usesResponses = ({ provider, id }: { provider: string; id: string }): boolean =>
  provider === 'openai' || provider === 'azure-responses' || (provider === 'azure' && NEEDS_RESPONSES.test(id))

export const namedHostedTools = ({ hostedTools = [] }: ModelChoice): HostedTool[] => [
  ...new Set(hostedTools.filter((tool) => typeof tool === 'string')),
]

export const dataStoresOf = ({ hostedTools = [] }: ModelChoice): string[] => [
  ...new Set(hostedTools.flatMap((tool) => (typeof tool === 'string' ? [] : tool.dataStore))),
]

/** Splits `PROVIDER:ID`. An id may hold colons of its own, as in `ollama:qwen3:0.6b`. */
export function splitModelName(name: string): { provider: string; id: string } {
  const [provider = '', ...id] = name.split(':')
  return { provider: provider.toLowerCase(), id: id.join(':') }
}

export const modelName = ({ provider, id }: Pick<ModelChoice, 'provider' | 'id'>): string =>
  id ? `${provider}:${id}` : provider

/** Its name, and its address if one was typed. */
export const modelWords = (choice: ModelChoice): string =>
  choice.baseUrl ? `${modelName(choice)} at ${choice.baseUrl}` : modelName(choice)

/** Whatever their settings. */
export const isSameModel = (a: ModelChoice, b: ModelChoice): boolean => modelWords(a) === modelWords(b)

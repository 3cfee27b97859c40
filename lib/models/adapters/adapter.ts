import type { LanguageModelV4, LanguageModelV4CallOptions, LanguageModelV4ProviderTool } from '@ai-sdk/provider'
import { type HostedTool, type ModelChoice, namedHostedTools } from '../../scenario/model'

/** `apiKey` and `baseURL` are always strings, since a package reads the environment for one that is left out. */
export interface ProviderConnection {
  apiKey: string
  baseURL: string
  fetch: typeof fetch
}

/** What the turn's budgets leave for output, and whether a limit must be sent. */
interface Budget {
  tokens?: number
  isFirm?: boolean
}

/** Sets up one provider package for one call, and adds to the options what is particular to its wire. */
export type Adapter = (call: {
  choice: ModelChoice
  connection: ProviderConnection
  options: LanguageModelV4CallOptions
  budget: Budget
}) => { model: LanguageModelV4; options: LanguageModelV4CallOptions }

/** An output limit that hardly any model refuses. */
export const SAFE_OUTPUT_LIMIT = 4096

/** A budget only ever lowers the limit. One that the model may not be able to reach is left out, or it would be a 400. */
export function outputLimit(choice: ModelChoice, { tokens, isFirm }: Budget, modelLimit: number): number | undefined {
  const own = choice.maxOutputTokens
  if (tokens !== undefined && tokens < (own ?? modelLimit)) return Math.max(1, Math.floor(tokens))
  return own ?? (isFirm ? modelLimit : undefined)
}

export function withHosted(
  { tools = [] }: LanguageModelV4CallOptions,
  choice: ModelChoice,
  hosted: Record<HostedTool, Omit<LanguageModelV4ProviderTool, 'type'>>,
): NonNullable<LanguageModelV4CallOptions['tools']> {
  return [...tools, ...namedHostedTools(choice).map((name) => ({ type: 'provider' as const, ...hosted[name] }))]
}

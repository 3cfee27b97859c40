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

/** The longest reply of any model that is given no output limit, in tokens. */
export const LONGEST_REPLY = 128_000

/** The first match holds. */
const OPENAI_LIMITS: [RegExp, number][] = [
  [/^gpt-4o-2024-05/, 4096],
  [/^gpt-4o|^gpt-.*-chat/, 16_384],
  [/^gpt-4\.1/, 32_768],
  [/^gpt-[5-9]/, 128_000],
  [/^o[3-9]/, 100_000],
]

/** The longest reply of a model that is called in one of OpenAI's formats, where that is known. */
export const openAiLimit = (id: string): number | undefined => OPENAI_LIMITS.find(([family]) => family.test(id))?.[1]

/** A budget only ever lowers the limit. One that the model cannot reach is left out, or it would be a 400. */
export function outputLimit(choice: ModelChoice, { tokens, isFirm }: Budget, modelLimit?: number): number | undefined {
  const own = choice.maxOutputTokens
  const longest = own ?? modelLimit ?? (isFirm ? SAFE_OUTPUT_LIMIT : LONGEST_REPLY)
  if (tokens !== undefined && tokens < longest) return Math.max(1, Math.floor(tokens))
  return own ?? (isFirm ? longest : undefined)
}

export function withHosted(
  { tools = [] }: LanguageModelV4CallOptions,
  choice: ModelChoice,
  hosted: Record<HostedTool, Omit<LanguageModelV4ProviderTool, 'type'>>,
): NonNullable<LanguageModelV4CallOptions['tools']> {
  return [...tools, ...namedHostedTools(choice).map((name) => ({ type: 'provider' as const, ...hosted[name] }))]
}

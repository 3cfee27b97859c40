import { z } from 'zod'

export const PROVIDER_IDS = [
  'scripted',
  'human',
  'openai',
  'openai-chat',
  'anthropic',
  'google',
  'vertex',
  'compatible',
  'ollama',
  'lmstudio',
  'llamacpp',
  'openrouter',
  'groq',
  'deepseek',
  'azure',
  'azure-responses',
] as const
export const ProviderId = z.enum(PROVIDER_IDS)
export type ProviderId = z.infer<typeof ProviderId>

/** The scripted model, or a person playing the model. Neither has an id, an address or a key. */
export const isStandIn = ({ provider }: { provider: ProviderId }): boolean =>
  provider === 'scripted' || provider === 'human'

/** Chat Completions refuses tools with reasoning from GPT-5.4 on, and has no Pro or Codex model. */
const NEEDS_RESPONSES = /^gpt-(5\.([4-9]|\d\d)|[6-9])|^(gpt-5|o\d).*-(pro|codex)\b/i

/** Whether a model is called through OpenAI's Responses API. An Azure deployment is often named after its model. */
export const usesResponses = ({ provider, id }: { provider: string; id: string }): boolean =>
  provider === 'openai' || provider === 'azure-responses' || (provider === 'azure' && NEEDS_RESPONSES.test(id))

export const HttpUrl = z.url({ protocol: /^https?$/, error: 'expected an http:// or https:// address' })

const usdPerMillion = z.number().nonnegative()

/** US dollars per million tokens. A missing cache rate is billed as plain input. */
export const Rates = z.strictObject({
  input: usdPerMillion,
  output: usdPerMillion,
  cacheRead: usdPerMillion.optional(),
  cacheWrite: usdPerMillion.optional(),
  cacheWrite1h: usdPerMillion.optional(),
})
export type Rates = z.infer<typeof Rates>

/** A call whose whole input is above a tier's `above` is billed entirely at that tier. */
export const Tariff = Rates.extend({ tiers: z.array(Rates.extend({ above: z.number() })).optional() })
export type Tariff = z.infer<typeof Tariff>

/** The ways of serving a call that have prices of their own. */
export const ServiceTier = z.enum(['fast', 'ultrafast', 'priority', 'flex', 'batch'])
export type ServiceTier = z.infer<typeof ServiceTier>

export const Price = Tariff.extend({
  source: z.enum(['library', 'override', 'example', 'local']),
  /** The day the library's prices are from. */
  date: z.string().optional(),
  /** Absent for the standard rates. */
  serviceTier: ServiceTier.optional(),
})
export type Price = z.infer<typeof Price>

export const HostedTool = z.enum(['web-search', 'code-execution'])
export type HostedTool = z.infer<typeof HostedTool>

export const DATA_STORE_FORM = 'projects/PROJECT/locations/global/collections/default_collection/dataStores/ID'

/** Vertex AI Search over private documents: the full name of a data store, or of a search app (`engines/ID`). */
export const DataStore = z
  .string()
  .regex(/^projects\/[^/\s]+\/locations\/[^/\s]+\/(collections\/[^/\s]+\/)?(dataStores|engines)\/[^/\s]+$/, {
    error: `expected a full name, as in ${DATA_STORE_FORM}`,
  })

export const ModelChoice = z.strictObject({
  provider: ProviderId,
  id: z.string().default(''),
  baseUrl: HttpUrl.optional(),
  temperature: z.number().min(0).max(2).optional(),
  maxOutputTokens: z.int().positive().optional(),
  reasoning: z.enum(['none', 'low', 'medium', 'high']).optional(),
  /** Claude's prompt cache, which is opt-in. */
  cache: z.enum(['5m', '1h']).optional(),
  /** Tools that the provider runs on its own side, out of reach of the call guards. */
  hostedTools: z.array(z.union([HostedTool, z.strictObject({ dataStore: DataStore })])).optional(),
  /** Replaces the library's price. */
  price: Tariff.optional(),
})
export type ModelChoice = z.infer<typeof ModelChoice>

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

export const PricedModel = z.object({ choice: ModelChoice, price: Price.nullable() })
export type PricedModel = z.infer<typeof PricedModel>

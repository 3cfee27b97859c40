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
export const Tariff = Rates.extend({
  tiers: z.array(Rates.extend({ above: z.number() })).optional(),
  inputAudio: usdPerMillion.optional(),
  cacheAudio: usdPerMillion.optional(),
  outputAudio: usdPerMillion.optional(),
  /** US dollars per thousand searches. */
  webSearch: z.number().nonnegative().optional(),
})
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

export const PricedModel = z.object({ choice: ModelChoice, price: Price.nullable() })
export type PricedModel = z.infer<typeof PricedModel>

import { NO_USAGE } from '../../trace/reply'
import type { BilledUsage } from '../../trace/run'
import type { ModelChoice, Price } from '../../scenario/model'
import { modelLineOf, type Named } from '../framing/family'

export type CacheSpan = NonNullable<ModelChoice['cache']>

/** A made-up price with the usual proportions between its rates. */
export const examplePrice = (input: number): Price => ({
  input,
  output: input * 5,
  cacheRead: input / 10,
  cacheWrite: input * 1.25,
  cacheWrite1h: input * 2,
  source: 'example',
})

export interface CacheRules {
  /** A shorter prefix is not cached. */
  minimum: number
  /** Hits come in multiples of this many tokens. */
  step: number
  lifetimeMs: number
  /** Writes are billed at the one-hour rate. */
  hourly: boolean
}

const MINUTE = 60_000

function claudeMinimum(name: string, version: number): number {
  if (name === 'sonnet') return version < 5.5 ? 1024 : 512
  if (version >= 5) return 512
  if (version < 4.5) return name === 'haiku' ? 2048 : 1024
  return version < 4.7 ? 4096 : version === 4.7 ? 2048 : 1024
}

/** As published in 2026. A model of no known vendor has no minimum. */
export function cacheRulesOf(model: Named, span: CacheSpan): CacheRules {
  const { vendor, name, version } = modelLineOf(model)
  const usual = { minimum: 0, step: 1, lifetimeMs: 5 * MINUTE, hourly: false }
  if (vendor === 'google') return { ...usual, minimum: version < 3 ? 2048 : 4096 }
  if (vendor === 'openai')
    return { ...usual, minimum: 1024, ...(version < 5.6 ? { step: 128 } : { lifetimeMs: 30 * MINUTE }) }
  const minimum = vendor === 'anthropic' ? claudeMinimum(name, version) : 0
  return span === '1h' ? { ...usual, minimum, lifetimeMs: 60 * MINUTE, hourly: true } : { ...usual, minimum }
}

/** The usage of a call whose first `shared` tokens the call before it also began with. Null rules are no caching. */
export function cachedUsage(inputTokens: number, shared: number, rules: CacheRules | null): BilledUsage {
  const usage = { ...NO_USAGE, inputTokens, outputTokens: 0 }
  if (!rules || inputTokens < rules.minimum) return usage
  const held = Math.min(shared, inputTokens)
  const cacheReadTokens = held < rules.minimum ? 0 : held - (held % rules.step)
  const cacheWriteTokens = inputTokens - cacheReadTokens
  return { ...usage, cacheReadTokens, cacheWriteTokens, cacheWrite1hTokens: rules.hourly ? cacheWriteTokens : 0 }
}

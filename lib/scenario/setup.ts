import type { Setup } from './setup-schema'

// Only the types, so that a page can use this file without loading zod.
export type * from './setup-schema'

/** The tools that the model is sent. */
export function allowedTools<Tool extends { name: string }>(setup: {
  catalog: readonly Tool[]
  allowlist: string[]
}): Tool[] {
  const allowed = new Set(setup.allowlist)
  return setup.catalog.filter(({ name }) => allowed.has(name))
}

export const UNPRICED_TOKEN_CAP = 500_000

/** A turn's caps as they apply to its models. Null is no cap. */
export interface Limits {
  iterations: number | null
  tokens: number | null
  costUsd: number | null
  ms: number | null
  /** The scenario caps cost, but a model has no price to count it with. */
  unpriced: boolean
}

export function limitsOf({
  scenario: { caps },
  model,
  cheaper,
}: Pick<Setup, 'scenario' | 'model' | 'cheaper'>): Limits {
  const limit = (cap: number | 'none') => (cap === 'none' ? null : cap)
  const unpriced = caps.costUsd !== 'none' && (model.price === null || cheaper?.price === null)
  return {
    iterations: limit(caps.iterations),
    tokens: caps.tokens !== 'auto' ? limit(caps.tokens) : unpriced ? UNPRICED_TOKEN_CAP : null,
    costUsd: model.price === null ? null : limit(caps.costUsd),
    ms: caps.seconds === 'none' ? null : caps.seconds * 1000,
    unpriced,
  }
}

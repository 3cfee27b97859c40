import type { ModelChoice, Price } from '../trace/setup/model'

/** Null when the price is unknown. */
export function priceOf({ provider, price }: ModelChoice, _now: number): Price | null {
  if (price) return { ...price, source: 'override' }
  return provider === 'scripted' ? { input: 3, output: 15, source: 'example' } : null
}

import { at, textAt } from '../base/json-path'
import { ServiceTier } from '../scenario/model-schema'

/** A larger charge for one call is garbage. */
export const MOST_USD = 1e6

function usdAt(usage: unknown, ...path: string[]): number | undefined {
  const given = at(usage, ...path)
  const value = typeof given === 'string' && given.trim() ? Number(given) : given
  return typeof value === 'number' && value >= 0 ? value : undefined
}

/** What a usage object says was charged, as OpenRouter, Perplexity and xAI write it. */
export function chargeOf(usage: unknown): number | undefined {
  const ticks = usdAt(usage, 'cost_in_usd_ticks')
  let usd =
    usdAt(usage, 'cost') ?? usdAt(usage, 'cost', 'total_cost') ?? (ticks === undefined ? undefined : ticks / 1e10)
  // With the person's own key, OpenRouter's `cost` is only its fee, and the provider behind it bills the rest.
  if (usd !== undefined && at(usage, 'is_byok') === true) {
    const upstream = usdAt(usage, 'cost_details', 'upstream_inference_cost')
    usd = upstream === undefined ? undefined : usd + upstream
  }
  return usd !== undefined && usd < MOST_USD ? usd : undefined
}

/** Reads words such as `priority`, `batches` and `ON_DEMAND_FLEX`. Undefined for the standard tier, under any name. */
export const serviceTierOf = (word: string | undefined): ServiceTier | undefined =>
  ServiceTier.safeParse(/ultrafast|fast|priority|flex|batch/i.exec(word ?? '')?.[0].toLowerCase()).data

/** The provider's word for how a call was served, from a response, a chunk of one, or a request. */
export function tierIn(body: unknown): string | undefined {
  const usage = at(body, 'usage') ?? at(body, 'usageMetadata') ?? at(body, 'usage_metadata')
  const words = [usage, body, at(body, 'config')].flatMap((place) =>
    ['speed', 'service_tier', 'serviceTier', 'trafficType', 'traffic_type'].flatMap(
      (key) => textAt(place, key) ?? textAt(place, key, 'type') ?? [],
    ),
  )
  return words.find(serviceTierOf) ?? words[0]
}

import type { BilledUsage } from '../../trace/run'
import type { Rates, Tariff } from '../../scenario/model'

/** Anthropic's rule, for a price that lists only the five-minute write. */
const WRITE_1H_MULTIPLE = 2

/** The rates for a call of this size. Cached tokens count toward a tier. */
export function ratesAt(price: Tariff, inputTokens: number): Required<Rates> {
  let rates: Rates & { above?: number } = price
  for (const tier of price.tiers ?? []) if (inputTokens > tier.above && tier.above >= (rates.above ?? 0)) rates = tier
  // A tier that names no cache rate raises it in step with input.
  const growth = price.input > 0 ? rates.input / price.input : 1
  const cacheRate = (key: keyof Rates) => rates[key] ?? (price[key] === undefined ? undefined : price[key] * growth)
  const { input, output } = rates
  const write = cacheRate('cacheWrite')
  return {
    input,
    output,
    cacheRead: cacheRate('cacheRead') ?? input,
    cacheWrite: write ?? input,
    cacheWrite1h: cacheRate('cacheWrite1h') ?? (write === undefined ? input : input * WRITE_1H_MULTIPLE),
  }
}

export interface Zone {
  tokens: number
  /** US dollars per token. */
  rate: number
}

/** Audio raises the rate of the zone that it is in. */
function zoneOf(tokens: number, rate: number, audioTokens: number, audioRate = rate): Zone {
  const share = tokens > 0 ? Math.min(1, audioTokens / tokens) : 0
  return { tokens, rate: (rate + (audioRate - rate) * share) / 1e6 }
}

/** A call's tokens by how they are billed. The input is read from the cache, then written to it, then plain. */
export function zonesOf(usage: BilledUsage, price: Tariff): Record<'read' | 'write' | 'plain' | 'output', Zone> {
  const rates = ratesAt(price, usage.inputTokens)
  const read = Math.min(usage.cacheReadTokens ?? 0, usage.inputTokens)
  const write = Math.min(usage.cacheWriteTokens ?? 0, usage.inputTokens - read)
  const share1h = write > 0 ? Math.min(1, (usage.cacheWrite1hTokens ?? 0) / write) : 0
  const readAudio = Math.min(usage.cacheAudioTokens ?? 0, read)
  const plainAudio = Math.max(0, (usage.inputAudioTokens ?? 0) - readAudio)
  return {
    read: zoneOf(read, rates.cacheRead, readAudio, price.cacheAudio),
    write: { tokens: write, rate: (rates.cacheWrite * (1 - share1h) + rates.cacheWrite1h * share1h) / 1e6 },
    plain: zoneOf(usage.inputTokens - read - write, rates.input, plainAudio, price.inputAudio),
    output: zoneOf(usage.outputTokens, rates.output, usage.outputAudioTokens ?? 0, price.outputAudio),
  }
}

/** Drops the noise of binary fractions, so that $0.144 is not printed as 0.14400000000000002. */
export const tidy = (value: number): number => Math.round(value * 1e12) / 1e12

/** US dollars for the tokens of one model call. */
export function costOf(usage: BilledUsage, price: Tariff): number {
  const { read, write, plain, output } = zonesOf(usage, price)
  return tidy(
    read.tokens * read.rate + write.tokens * write.rate + plain.tokens * plain.rate + output.tokens * output.rate,
  )
}

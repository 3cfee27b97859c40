import { formatUsd } from '../../base/format'
import type { EventOf } from '../../trace/events'
import type { Spent } from '../../trace/run'
import type { Price } from '../../scenario/model'

const rate = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 6 })

/** US dollars per million tokens, as price lists write them: $3, $0.30, $0.075. */
export const formatPriceRate = (usd: number): string => `$${rate.format(usd).replace(/\.\d$/, '$&0')}`

export const ratesWords = ({ input, output }: Pick<Price, 'input' | 'output'>): string =>
  `${formatPriceRate(input)} in, ${formatPriceRate(output)} out`

export function sourceWords({ source, date, serviceTier }: Price): string {
  const words = {
    library: `list price of ${date}`,
    override: 'your price',
    example: 'example price',
    local: 'local model',
  }
  return serviceTier ? `${words[source]}, ${serviceTier} tier` : words[source]
}

/** A cost that may be unknown for lack of a price, or because only a part of it is known. */
export function costWords(
  { costUsd, knownUsd = null }: { costUsd: number | null; knownUsd?: number | null },
  format: (usd: number) => string = formatUsd,
): string {
  if (costUsd !== null) return format(costUsd)
  if (knownUsd === null) return formatUsd(null)
  return knownUsd > 0 ? `≥ ${format(knownUsd)}` : 'unknown'
}

/** What a turn cost. `spent.costUsd` alone would pass off an unknown cost as a known one. */
export function spentWords({ costUsd, incomplete, estimated }: Spent): string {
  if (incomplete) return 'unknown'
  return `${estimated && costUsd ? '≈ ' : ''}${formatUsd(costUsd)}`
}

export function callCostWords(ended: EventOf<'model-replied' | 'model-failed'>, price: Price | null): string {
  if (ended.unmetered) return 'unknown: it was stopped before it reported usage'
  if (ended.knownUsd !== undefined) return `${costWords(ended)}: it used a provider-run tool or audio with no price`
  const usd = formatUsd(ended.costUsd) + (ended.searchUsd ? ` with ${formatUsd(ended.searchUsd)} for web search` : '')
  if (ended.charged) return `${usd}, as the provider reported`
  if (price?.serviceTier) return `${usd}, at the ${price.serviceTier} tier`
  return price?.source === 'example' ? `${usd}, at an example price` : usd
}

export const priceWords = (price: Price): string =>
  price.source === 'local' ? 'A local model is free' : `${ratesWords(price)} per million · ${sourceWords(price)}`

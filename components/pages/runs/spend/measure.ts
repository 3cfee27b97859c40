import { formatCount, formatUsd } from '@/lib/base/format'
import type { Money } from '@/lib/trace/listing/rollup'
import { CHARTED_GROUPS, isExampleOnly, type Paid, type Spend } from '@/lib/trace/listing/spend'

/** What the chart and its table show of the spend. */
export interface Measure {
  name: 'Cost' | 'Example cost' | 'Tokens'
  of: (money: Omit<Money, 'unpriced'>) => number
  /** The runs that it is known for. */
  runsIn: (paid: Paid) => number
  format: (value: number) => string
  short: (value: number) => string
}

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 })
const shortUsd = (usd: number) =>
  usd < 100 ? formatUsd(usd < 1 ? Number(usd.toPrecision(2)) : usd) : `$${compact.format(usd)}`

const TOKENS: Measure = {
  name: 'Tokens',
  of: ({ tokens }) => tokens,
  runsIn: ({ runs }) => runs,
  format: formatCount,
  short: (tokens) => compact.format(tokens),
}
const COST: Measure = {
  name: 'Cost',
  of: ({ usd }) => usd,
  runsIn: ({ realRuns }) => realRuns,
  format: formatUsd,
  short: shortUsd,
}
const EXAMPLE: Measure = {
  ...COST,
  name: 'Example cost',
  of: ({ exampleUsd }) => exampleUsd,
  runsIn: ({ exampleRuns }) => exampleRuns,
}

/** Real money where there is any, and else the example price, and else tokens. */
export function measureOf({ total }: Spend, show?: string): Measure {
  if (show === 'tokens' || total.usd + total.exampleUsd === 0) return TOKENS
  return isExampleOnly(total) ? EXAMPLE : COST
}

const GROUP_COLOURS = ['catalog', 'observation', 'output', 'remainder', 'user', 'model'].map(
  (kind) => `var(--color-kind-${kind})`,
)

export const groupColour = (place: number): string =>
  (place < CHARTED_GROUPS && GROUP_COLOURS[place]) || 'var(--color-wire)'

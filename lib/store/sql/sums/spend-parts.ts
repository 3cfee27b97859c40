import type { SpendRollup } from '../../../trace/listing/rollup'
import { COUNT_OF_PRICE } from '../../../trace/listing/spend'
import type { Part } from './cells'
import { type Figure, NEVER, spendSlotOf } from './sum-tables'

function countsOf({ price, estimated }: SpendRollup): Figure[] {
  const counts: Figure[] = ['runs', COUNT_OF_PRICE[price]]
  if (estimated > 0) counts.push('estimated')
  if (estimated > 0 && price === 'real') counts.push('realEstimated')
  return counts
}

/** What some of one run's spend adds to each quarter of an hour. It adds 1 to a count there, however many rows it has. */
export function spendParts(rows: readonly SpendRollup[]): Part[] {
  const parts: Part[] = []
  const last: Partial<Record<Figure, number>> = {}
  for (const row of rows.toSorted((a, b) => spendSlotOf(a.at) - spendSlotOf(b.at))) {
    const at = spendSlotOf(row.at)
    const figures: Part['figures'] = { tokens: row.tokens, [row.price === 'example' ? 'exampleUsd' : 'usd']: row.usd }
    parts.push({ at, previous: NEVER, figures })
    for (const count of countsOf(row)) {
      const previous = last[count]
      if (previous === undefined) figures[count] = 1
      else if (previous < at) parts.push({ at, previous, figures: { [count]: 1 } })
      last[count] = at
    }
  }
  return parts
}

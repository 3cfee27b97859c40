import type { Amount, CallBill } from './call-bill'
import { type LedgerBlock, type Ledger, locate } from './ledger'
import { apportion, groupBy, sumOf } from '../base/sum'

/** The tokens and cost of resending something over a run, before rounding. */
export interface Carried {
  sends: number
  tokens: number
  usd: number
}

/** A difference array: each call marks the blocks where its rate changes, and one backward pass sums the marks. */
export function* carriedBlocks(calls: readonly CallBill[]): Generator<[LedgerBlock, Carried, Ledger]> {
  for (const [ledger, members] of groupBy(calls, ({ entry }) => entry.ledger)) {
    // `rateBefore` applies to all earlier blocks, and `usd` to this one alone.
    const marks = ledger.blocks.map((block) => ({ block, sends: 0, scale: 0, rateBefore: 0, usd: 0 }))
    for (const { entry, zones } of members) {
      const last = marks[entry.count - 1]
      if (!last) continue
      last.sends++
      last.scale += entry.scale
      const charge = (tokens: number, rate: number) => {
        const { index, covered } = locate(entry, tokens)
        const mark = marks[index] ?? last
        mark.rateBefore += rate * entry.scale
        mark.usd += rate * entry.scale * covered
      }
      const { read, write, plain } = zones
      charge(entry.usage.inputTokens, plain.rate)
      charge(read.tokens + write.tokens, write.rate - plain.rate)
      charge(read.tokens, read.rate - write.rate)
    }

    let [sends, scale, rate] = [0, 0, 0]
    for (const mark of marks.toReversed()) {
      const { block } = mark
      sends += mark.sends
      scale += mark.scale
      yield [block, { sends, tokens: block.size * scale, usd: Math.max(0, block.size * rate + mark.usd) }, ledger]
      rate += mark.rateBefore
    }
  }
}

export function addCarried<Key>(totals: Map<Key, Carried>, key: Key, carried: Carried, share = 1): void {
  const total = totals.get(key) ?? { sends: 0, tokens: 0, usd: 0 }
  total.sends += carried.sends
  total.tokens += carried.tokens * share
  total.usd += carried.usd * share
  totals.set(key, total)
}

/** Shares out a total by what each key carried, so that the shares add up to it. */
export function shareOut<Key>(total: Amount, totals: Map<Key, Carried>): Map<Key, Amount & { sends: number }> {
  const parts = [...totals.values()]
  const tokens = apportion(
    total.tokens,
    parts.map((part) => part.tokens),
  )
  const usd = sumOf(parts, (part) => part.usd)
  return new Map(
    [...totals].map(([key, part], index) => {
      const costUsd = total.costUsd && total.costUsd * (usd > 0 ? part.usd / usd : 1 / parts.length)
      return [key, { sends: part.sends, tokens: tokens[index] ?? 0, costUsd }]
    }),
  )
}

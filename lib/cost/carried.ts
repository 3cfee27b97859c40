import type { Amount, CallBill } from './call-bill'
import { type LedgerBlock, type Ledger, locate } from './ledger'
import { apportion, groupBy, sumOf } from '../base/sum'

/** The tokens and cost of resending something over a run, before rounding. */
export interface Carried {
  sends: number
  tokens: number
  usd: number
}

/** `rateBefore` applies to all earlier blocks, and `usd` to this one alone. */
const newMark = () => ({ sends: 0, scale: 0, rateBefore: 0, usd: 0 })
const NO_MARK = newMark()

/**
 * Each block that one of the calls carried, last first. A difference array: each call marks the blocks where its rate
 * changes, and one backward pass sums the marks.
 */
export function* carriedBlocks(calls: readonly CallBill[]): Generator<[LedgerBlock, Carried, Ledger]> {
  for (const [ledger, members] of groupBy(calls, ({ entry }) => entry.ledger)) {
    const count = members.reduce((most, { entry }) => Math.max(most, entry.count), 0)
    const marks = ledger.blocks.slice(0, count).map((): typeof NO_MARK | undefined => undefined)
    for (const { entry, zones } of members) {
      if (entry.count === 0) continue
      const last = (marks[entry.count - 1] ??= newMark())
      last.sends++
      last.scale += entry.scale
      const charge = (tokens: number, rate: number) => {
        const { index, covered } = locate(entry, tokens)
        const mark = (marks[index] ??= newMark())
        mark.rateBefore += rate * entry.scale
        mark.usd += rate * entry.scale * covered
      }
      const { read, write, plain } = zones
      charge(entry.usage.inputTokens, plain.rate)
      charge(read.tokens + write.tokens, write.rate - plain.rate)
      charge(read.tokens, read.rate - write.rate)
    }

    let [sends, scale, rate] = [0, 0, 0]
    for (let index = count - 1, block; (block = ledger.blocks[index]); index--) {
      const mark = marks[index] ?? NO_MARK
      sends += mark.sends
      scale += mark.scale
      yield [block, { sends, tokens: block.size * scale, usd: Math.max(0, block.size * rate + mark.usd) }, ledger]
      rate += mark.rateBefore
    }
  }
}

/** What each key carried. Its `tokens` and `costUsd` are final once they are shared out. */
export type Tally<Key> = Map<Key, Carried & Amount>

export function addCarried<Key>(tally: Tally<Key>, key: Key, carried: Carried, share = 1): void {
  let total = tally.get(key)
  if (!total) tally.set(key, (total = { sends: 0, tokens: 0, usd: 0, costUsd: null }))
  total.sends += carried.sends
  total.tokens += carried.tokens * share
  total.usd += carried.usd * share
}

/** Shares out a total by what each key carried, so that the shares add up to it. It changes the tally, which may be long. */
export function shareOut<Key>(total: Amount, tally: Tally<Key>): Map<Key, Amount & { sends: number }> {
  if (tally.size === 0) return tally
  const parts = [...tally.values()]
  const tokens = apportion(
    total.tokens,
    parts.map((part) => part.tokens),
  )
  const usd = sumOf(parts, (part) => part.usd)
  parts.forEach((part, index) => {
    part.tokens = tokens[index] ?? 0
    part.costUsd = total.costUsd && total.costUsd * (usd > 0 ? part.usd / usd : 1 / parts.length)
  })
  return tally
}

import type { Amount, CallBill } from './call-bill'
import { type LedgerBlock, type Ledger, locate } from './ledger'
import type { Steps } from './steps'
import { memoize } from '../base/memoize'
import { apportion, groupBy, sumOf } from '../base/sum'

/** The tokens and cost of resending something over a run, before rounding. */
export interface Carried {
  sends: number
  tokens: number
  usd: number
}

/** Of calls, or of blocks. */
const PER_STEP = 2000

/** `rateBefore` applies to all earlier blocks, and `usd` to this one alone. */
const newMark = () => ({ sends: 0, scale: 0, rateBefore: 0, usd: 0 })

/** A difference array: each call of one ledger marks the blocks where its rate changes. The last block comes first. */
function* marksOf(calls: readonly CallBill[]) {
  const marks = new Map<number, ReturnType<typeof newMark>>()
  const markAt = memoize<number, ReturnType<typeof newMark>>(newMark, marks)
  for (const [place, { entry, zones }] of calls.entries()) {
    if (place % PER_STEP === PER_STEP - 1) yield
    if (entry.count === 0) continue
    const last = markAt(entry.count - 1)
    last.sends++
    last.scale += entry.scale
    const charge = (tokens: number, rate: number) => {
      const { index, covered } = locate(entry, tokens)
      const mark = markAt(index)
      mark.rateBefore += rate * entry.scale
      mark.usd += rate * entry.scale * covered
    }
    const { read, write, plain } = zones
    charge(entry.usage.inputTokens, plain.rate)
    charge(read.tokens + write.tokens, write.rate - plain.rate)
    charge(read.tokens, read.rate - write.rate)
  }
  return [...marks].toSorted(([a], [b]) => b - a)
}

type Visit = (block: LedgerBlock, carried: Carried, ledger: Ledger) => void

/** Visits each block that one of the calls carried, last first, in one pass that sums the marks. */
export function* eachCarried(calls: readonly CallBill[], visit: Visit): Steps<void> {
  for (const [ledger, members] of groupBy(calls, ({ entry }) => entry.ledger)) {
    const marks = yield* marksOf(members)
    let sends = 0
    let scale = 0
    let rate = 0
    for (const [place, [marked, mark]] of marks.entries()) {
      sends += mark.sends
      scale += mark.scale
      const next = marks[place + 1]?.[0] ?? -1
      for (let index = marked, block; index > next && (block = ledger.blocks[index]); index--) {
        const usd = index === marked ? block.size * rate + mark.usd : block.size * (rate + mark.rateBefore)
        visit(block, { sends, tokens: block.size * scale, usd: Math.max(0, usd) }, ledger)
        if (index % PER_STEP === PER_STEP - 1) yield
      }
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

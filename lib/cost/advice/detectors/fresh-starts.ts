import { groupBy } from '../../../base/sum'
import type { CallBill } from '../../call-bill'
import { HEAD_BLOCKS, sizeOf } from '../../ledger'
import { freshRate, resendRate, type Sighting } from '../waste'

/** In tokens of history. Within a turn, starting afresh loses more, so it takes a longer one. */
export const LONG_AT_A_TURN = 50_000
export const LONG_IN_A_TURN = 100_000
/** What a fresh start is taken to need: a summary that the model writes, and with that, files that it reads again. */
const SUMMARY = 2000
export const REBUILT = 20_000
/** It must earn back its price this many times. */
const PAYBACK = 2

/** From `billed` on, `share` of every context item before `before` would not have been sent. */
export interface FreshStart extends Sighting {
  before: number
  share: number
  /** The price of the summary, and of caching the new context. */
  usd: number
}

const historyOf = ({ entry: { ledger, scale } }: CallBill, count: number) =>
  scale * (sizeOf(ledger, count) - sizeOf(ledger, HEAD_BLOCKS))

/** For each model call that would have followed a fresh start, the latest one. */
export function freshStartsIn(calls: readonly CallBill[]): Map<CallBill, FreshStart> {
  const starts = new Map<CallBill, FreshStart>()
  const sent = calls.filter(({ entry }) => entry.count > 0)
  for (const own of groupBy(sent, ({ entry }) => entry.ledger).values()) {
    let latest: FreshStart | undefined
    let shed = 0
    for (const [index, billed] of own.entries()) {
      const previous = own[index - 1]?.entry
      const history = previous ? historyOf(billed, previous.count) : 0
      const isNewTurn = previous?.decision.iteration.turn !== billed.entry.decision.iteration.turn
      if (previous && history - shed >= (isNewTurn ? LONG_AT_A_TURN : LONG_IN_A_TURN)) {
        const rate = resendRate(billed)
        const usd = (history - shed) * rate + SUMMARY * billed.zones.output.rate + REBUILT * (freshRate(billed) - rate)
        if ((own.length - index) * (history - shed - REBUILT) * rate > PAYBACK * usd) {
          shed = history - REBUILT
          const before = previous.decision.started.seq
          latest = { cause: { kind: 'long-context' }, seq: billed.seq, billed, before, share: shed / history, usd }
        }
      }
      if (latest) starts.set(billed, latest)
    }
  }
  return starts
}

import { groupBy } from '../../../base/sum'
import type { Call, Turn } from '../../../trace/run'
import type { CallBill } from '../../call-bill'
import { onlyLooks } from '../call-purpose'
import type { Waste } from '../waste'

/** In model calls. The first few of a hunt are taken to be needed. */
export const LONG_HUNT = 8
export const FAIR_HUNT = 4
/** In tokens. "No matches found" is shorter. */
const LEAST_FOUND = 12

const callsOf = ({ entry }: CallBill) => entry.decision.iteration.calls
const isLooking = (billed: CallBill) => callsOf(billed).length > 0 && callsOf(billed).every(onlyLooks)

const wasGivenUp = ({ stopped }: Turn) => stopped?.reason === 'cancelled' || stopped?.reason.endsWith('-cap')

/** Half of its calls failed, found nothing, or found what an earlier one had. */
function isMostlyEmpty(calls: Call[]): boolean {
  const found = calls.filter(
    ({ observed }) => observed?.outcome === 'ok' && (observed.unrecorded || observed.tokens >= LEAST_FOUND),
  )
  const distinct = new Set(found.map(({ id, observed }) => (observed?.unrecorded ? id : observed?.sha256)))
  return distinct.size <= calls.length / 2
}

/** Long stretches of nothing but searching and reading that mostly came back empty, or that ended with the turn given up. */
export function huntsIn(calls: readonly CallBill[]): Waste[] {
  const replied = calls.filter(({ entry }) => entry.ended.type === 'model-replied')
  return [...groupBy(replied, ({ entry }) => entry.decision.iteration.turn)].flatMap(([turn, own]) => {
    if (own.length < LONG_HUNT) return []
    let breaks = 0
    const stretches = groupBy(own, (billed) => (isLooking(billed) ? breaks : -++breaks))
    return [...stretches.values()]
      .filter((hunt) => hunt.length >= LONG_HUNT)
      .filter((hunt) => isMostlyEmpty(hunt.flatMap(callsOf)) || (wasGivenUp(turn) && hunt.at(-1) === own.at(-1)))
      .map((hunt): Waste => ({
        cause: { kind: 'long-hunt' },
        seq: hunt[0].seq,
        billed: hunt[0],
        calls: hunt.slice(FAIR_HUNT),
      }))
  })
}

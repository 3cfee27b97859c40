import { groupBy, sumOf } from '../../../base/sum'
import { failureKey } from '../../../trace/fold'
import { causeKey } from '../../../trace/listing/advice-rollup'
import { guardedArgs } from '../../../trace/run'
import { FAT, SLICE } from '../../fat'
import { originOf } from '../call-purpose'
import type { Observed, Waste } from '../waste'

/** In tokens. */
const LEAST_REPEATED = 200
const LEAST_SMALL = 100
const LEAST_PILE = 5000
const MANY = 10
/** How much of a pile of small results is taken to be needless. */
const SMALL_CUT = 0.5

/** Observations that their thread's context still held, from the same call. */
export function repeatedReadsIn(observed: readonly Observed[]): Waste[] {
  const reads = observed.filter(({ call, size }) => call.observed?.outcome === 'ok' && size >= LEAST_REPEATED)
  const alike = groupBy(reads, ({ call }) => `${call.observed?.thread} ${call.observed?.sha256}`)
  return [...alike.values()]
    .filter((group) => group.length > 1)
    .flatMap((group) => [...groupBy(group, ({ call }) => failureKey(call.request.name, guardedArgs(call))).values()])
    .flatMap((group) =>
      group.flatMap(({ call, seq, billed }, index): Waste | [] => {
        const before = group[index - 1]
        const isHeld = before && billed.entry.ledger.observations.get(before.seq)?.item?.tokens === before.size
        return isHeld ? { cause: { kind: 'repeated-read', tool: originOf(call).tool }, seq, billed, cut: 1 } : []
      }),
    )
}

export const isFat = ({ size }: { size: number }): boolean => size >= FAT

export const fatResultsIn = (observed: readonly Observed[]): Waste[] =>
  observed.filter(isFat).map(({ call, seq, size, billed }) => ({
    cause: { kind: 'fat-observation', ...originOf(call) },
    seq,
    billed,
    cut: 1 - SLICE / size,
  }))

/** Results of one tool or command, none of them fat, that together are. */
export function smallResultsIn(observed: readonly Observed[]): Waste[] {
  const small = observed
    .filter(({ call, size }) => call.observed?.outcome === 'ok' && size >= LEAST_SMALL && size < FAT)
    .map(({ call, ...place }) => ({
      ...place,
      cause: { kind: 'small-results' as const, ...originOf(call) },
      cut: SMALL_CUT,
    }))
  return [...groupBy(small, ({ cause }) => causeKey(cause)).values()]
    .filter((pile) => pile.length >= MANY && sumOf(pile, ({ size }) => size) >= LEAST_PILE)
    .flat()
}

import type { ObservationBill } from '@/lib/cost/bill'
import { type CallBill, type Kind, KINDS, placeIn } from '@/lib/cost/call-bill'

/** A stretch of a call's bar, in tokens from its start. */
export interface Stretch {
  from: number
  tokens: number
}

export function offsetOf(call: CallBill, kind: Kind): number {
  let from = 0
  for (const earlier of KINDS) {
    if (earlier === kind) break
    from += call.kinds[earlier].tokens
  }
  return from
}

/** Where an observation lies in a call's bar, if the call carried it. */
export function stretchOf(call: CallBill, seq: number): Stretch | undefined {
  const place = placeIn(call, seq)
  return place ? { from: offsetOf(call, place.kind) + place.offset, tokens: place.tokens } : undefined
}

export const observationAt = (call: CallBill, observations: ObservationBill[], at: number) =>
  observations.find(({ seq }) => {
    const stretch = stretchOf(call, seq)
    return stretch && at >= stretch.from && at < stretch.from + stretch.tokens
  })

export const mostOf = <T>(items: readonly T[], value: (item: T) => number): number =>
  items.reduce((most, item) => Math.max(most, value(item)), 0)

/** At most `most` calls that keep the run's shape: the largest of each stretch of neighbours. */
export function columnsOf(calls: readonly CallBill[], most: number): CallBill[] {
  const count = Math.min(most, calls.length)
  const edge = (column: number) => Math.floor((column * calls.length) / count)
  return Array.from({ length: count }, (_, column) =>
    calls
      .slice(edge(column), edge(column + 1))
      .reduce((largest, call) => (call.tokens > largest.tokens ? call : largest)),
  )
}

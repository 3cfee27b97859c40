import type { Money, ObservationRollup, StopRollup, ToolRollup } from './rollup-schema'

// Only the types, so that a page can use this file without loading zod.
export type * from './rollup-schema'

/** All that the overview of many runs needs of one. Its size does not grow with the run's length. */
export interface RunRollup extends Money {
  /** 1 if some of its tokens were not reported by a provider. */
  estimated: number
  stops: StopRollup[]
  tools: ToolRollup[]
  /** The costliest. */
  observations: ObservationRollup[]
}

export const COSTLIEST_KEPT = 10

/** Real money first. Where there is none, tokens decide. */
export const costliestFirst = (a: Money, b: Money): number => b.usd - a.usd || b.tokens - a.tokens

export const isCap = (reason: string): boolean => reason.endsWith('-cap')

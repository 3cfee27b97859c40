import type { AdviceRollup } from './advice-rollup'
import type { Money, ObservationRollup, StopRollup, ToolRollup } from './rollup-schema'

// Only the types, so that a page can use this file without loading zod.
export type * from './rollup-schema'

/** `example` is the scripted model's made-up price, and `none` an unknown cost. */
export type PriceKind = 'real' | 'example' | 'none'

/** The `at` of what a trace kept no time for. */
export const UNTIMED = 0

/** A quarter of an hour. Every time zone's midnight falls on one. */
export const SLOT_MS = 900_000

export const slotOf = (time: number): number => Math.floor(time / SLOT_MS) * SLOT_MS

/** What a run paid within one quarter of an hour for one model or tool. Each dimension's rows add up to the run's cost. */
export interface SpendRollup {
  dimension: 'model' | 'tool'
  /** When the first of its model calls began. */
  at: number
  name: string
  price: PriceKind
  /** How many of its model calls have tokens that no provider reported. */
  estimated: number
  tokens: number
  usd: number
}

/** All that the totals over many runs need of one. */
export interface RunRollup extends Money {
  /** 1 if some of its tokens were not reported by a provider. */
  estimated: number
  stops: StopRollup[]
  tools: ToolRollup[]
  spend: SpendRollup[]
  advice: AdviceRollup
  /** The costliest. */
  observations: ObservationRollup[]
}

export const COSTLIEST_KEPT = 10

/** Real money first. Where there is none, tokens decide. */
export const costliestFirst = (a: Money, b: Money): number => b.usd - a.usd || b.tokens - a.tokens

export const isCap = (reason: string): boolean => reason.endsWith('-cap')

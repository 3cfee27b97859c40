/** Costs, with real prices and the scripted model's example price kept apart. All of it can be added up across runs. */
export type Money = {
  tokens: number
  usd: number
  /** At the scripted model's example price. */
  exampleUsd: number
  /** How many runs' costs are unknown. A run with no price adds to neither sum, and one with a stopped call adds its known part. */
  unpriced: number
}

/** The money is what carrying its observations cost. */
export type ToolRollup = Money & {
  tool: string
  calls: number
  failures: number
  /** The calls whose time is known, and their total. */
  timed: number
  ms: number
  /** The calls whose observation's size is known, and their total in tokens. */
  sized: number
  size: number
}

export type ObservationRollup = Money & { seq: number; tool: string; size: number; sends: number }

/** `tool` is the one that failed most in those turns, where they ended at a cap. Otherwise it is empty. */
export type StopRollup = { reason: string; tool: string; turns: number }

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

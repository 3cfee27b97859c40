import { z } from 'zod'

const number = z.number()
const text = z.string()

/** Costs, with real prices and the scripted model's example price kept apart. All of it can be added up across runs. */
export const Money = z.object({
  tokens: number,
  usd: number,
  /** At the scripted model's example price. */
  exampleUsd: number,
  /** How many runs' costs are unknown. Such a run adds the model calls whose cost is known. */
  unpriced: number,
})
export type Money = z.infer<typeof Money>

/** The money is what carrying its observations cost outside sub-agents, and all that the sub-agents that it started spent. */
const ToolRollup = Money.extend({
  tool: text,
  calls: number,
  failures: number,
  /** The calls whose time is known, and their total. */
  timed: number,
  ms: number,
  /** The calls whose observation's size is known, and their total in tokens. */
  sized: number,
  size: number,
  /** What sub-agents paid to carry its observations. That stands on the tool that started them. */
  inAgentsTokens: number,
  inAgentsUsd: number,
})
export type ToolRollup = z.infer<typeof ToolRollup>

const ObservationRollup = Money.extend({ seq: number, tool: text, size: number, sends: number })
export type ObservationRollup = z.infer<typeof ObservationRollup>

/** `tool` is the one that failed most in those turns, where they ended at a cap. Otherwise it is empty. */
const StopRollup = z.object({ reason: text, tool: text, turns: number })
export type StopRollup = z.infer<typeof StopRollup>

/** The rollups of many runs, added up. */
export const RollupSum = z.object({
  runs: number,
  totals: Money.extend({ estimated: number }),
  /** They span the starts of the runs. A stop's `period` counts from 0. */
  periods: z.object({ start: number, ms: number, count: number }),
  stops: z.array(StopRollup.extend({ period: number })),
  /** The costliest first, as are `observations`. */
  tools: z.array(ToolRollup),
  observations: z.array(ObservationRollup.extend({ id: text, title: text })),
})
export type RollupSum = z.infer<typeof RollupSum>

const Share = z.object({ turns: number, capped: number })
export type Share = z.infer<typeof Share>

/** From `period` on, more turns ended at a cap than before it. */
export const CapRise = z.object({
  period: number,
  before: Share,
  after: Share,
  /** The tool whose failures explain at least half of the rise, and in how many of the capped turns it failed most. */
  culprit: z.object({ tool: text, turns: number }).nullable(),
})
export type CapRise = z.infer<typeof CapRise>

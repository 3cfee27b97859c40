import { z } from 'zod'
import { JsonObject } from '../base/content-schema'
import { Outcome, StopReason } from '../trace/events'
import { Usage } from '../trace/reply-schema'
import { Mark, RunLabels } from '../trace/labels/labels-schema'

export const UsageSummary = Usage.omit({ cacheWrite1hTokens: true })
export type UsageSummary = z.infer<typeof UsageSummary>

export const ToolCallSummary = z.object({
  name: z.string(),
  requestedArgs: JsonObject.nullable(),
  args: JsonObject.nullable().describe('As executed. Null for a call that never ran.'),
  outcome: Outcome,
  errorGuessed: z.boolean(),
  observation: z.string().nullable(),
  observationTokens: z.number().nullable(),
  sentTokens: z.number().nullable().describe("One send as it was billed, so with the provider's framing."),
  billedTokens: z.number().nullable().describe('Over every model call that carried the observation.'),
  agentCostUsd: z.number().nullable().describe('What the sub-agent that it started cost, with any nested in that one.'),
})
export type ToolCallSummary = z.infer<typeof ToolCallSummary>

export const RunSummary = z.object({
  id: z.string(),
  stopReason: StopReason.nullable(),
  answer: z.string().nullable(),
  modelCalls: z.number(),
  modelRetries: z.number(),
  toolCalls: z.array(ToolCallSummary),
  usage: UsageSummary.nullable(),
  estimatedUsage: UsageSummary,
  costUsd: z.number().nullable(),
  labels: RunLabels,
  mark: Mark.nullable(),
})
export type RunSummary = z.infer<typeof RunSummary>

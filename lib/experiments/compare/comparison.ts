import { z } from 'zod'
import type { StopReason } from '../../trace/events'
import type { PricedModel } from '../../scenario/model'
import type { Scenario } from '../../scenario/scenario'
import type { ToolContract } from '../../scenario/tool'
import type { Experiment } from '../experiment'
import type { Cost } from '../attempt'
import type { Design } from './design'

/**
 * Which calls that wait for approval get it. A list names the tools that may change an outside system; tools that
 * reach none are approved too. It comes with each start and never from a file.
 */
export const Approve = z.union([z.enum(['all', 'none']), z.array(z.string())]).default([])
export type Approve = z.infer<typeof Approve>

export const writesOutside = ({ effect, source }: ToolContract, { servers }: Scenario): boolean =>
  effect !== 'read-only' && (source.kind === 'http' || Object.hasOwn(servers, source.server ?? ''))

export const isApproved = (tool: ToolContract, scenario: Scenario, approve: Approve): boolean =>
  typeof approve === 'string' ? approve === 'all' : !writesOutside(tool, scenario) || approve.includes(tool.name)

export interface Comparison {
  name: string
  design: Design
  approve: Approve
  /** One for each of the design's. A command chooses its own model. `setupTokens` is the largest system prompt and catalog. */
  variants: { name: string; model: PricedModel | null; setupTokens: number }[]
  judge: PricedModel | null
  /** Where it was started. Set if it runs any program, or has fresh servers. */
  folder?: string
}

export interface Graded {
  /** What was checked, in words. */
  check: string
  passed: boolean
  why?: string
  /** A model's opinion. */
  judged?: true
}

/** One finished run, graded. */
export interface GradedRun {
  run: string
  passed: boolean
  checks: Graded[]
  stop: StopReason
  /** The start of the answer. */
  answer: string | null
  /** The run's bill, which leaves out the judge. */
  bill: Cost
  inputTokens: number
  estimated: boolean
  cachedTokens: number
  /** Cache reads beyond all that the run itself had sent, and how much less they cost than fresh input. */
  borrowed: Cost
  modelCalls: number
  toolCalls: number
  ms: number
  /** Tools whose calls were denied, that changed an outside system, and that had no result to give. */
  denied: string[]
  wrote: string[]
  unanswered: string[]
  judge?: Cost
  /** These are a command's. `run` is its largest conversation, and the figures are of all. */
  otherRuns?: string[]
  models?: string[]
  exitCode?: number
  /** What the proxy could not apply or record. */
  problems?: string[]
}

export type CompareExperiment = Experiment<Comparison, GradedRun>

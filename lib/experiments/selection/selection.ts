import { z } from 'zod'
import { ModelChoice, type PricedModel } from '../../scenario/model-schema'
import { Scenario } from '../../scenario/scenario'
import type { Script } from '../../scenario/script'
import type { CountedTool } from '../../scenario/tool'
import { Variant } from '../../scenario/variant'
import type { Instructions } from '../../tools/mcp/instructions'
import type { Experiment } from '../experiment'
import type { Cost } from '../attempt'
import { Case, MAX_CASES, Wording } from './case'

export const MOST_DISTRACTORS = 30

export const SelectionOptions = z.strictObject({
  /** Also try the tools as their sources word them, if the scenario rewords any. */
  original: z.boolean().default(true),
  /** More catalogs to compare with the first. */
  against: z
    .array(z.strictObject({ name: z.string(), tools: z.array(Wording) }))
    .max(10)
    .default([]),
  /** Each gives one more catalog, such as that of another build. */
  variants: z.array(Variant).max(10).default([]),
  /** More models to compare with the scenario's. */
  models: z.array(ModelChoice).max(10).default([]),
  samples: z.int().positive().max(1000).default(1),
  shuffle: z.boolean().default(false),
  seed: z.int().nonnegative().max(1e9).default(1),
  /** How many of the built-in ones, or the tools themselves. */
  distractors: z.union([z.int().nonnegative().max(MOST_DISTRACTORS), z.array(Wording)]).default(0),
})
export type SelectionOptions = z.infer<typeof SelectionOptions>

export const SelectionRequest = SelectionOptions.extend({
  scenario: Scenario,
  /** What the scenario's own catalog is called in the report. */
  label: z.string().optional(),
  /** Those that a snapshot holds, where one is the scenario's catalog. */
  instructions: z.array(z.strictObject({ server: z.string(), text: z.string() })).default([]),
  cases: z.array(Case).min(1, 'expected at least one case').max(MAX_CASES),
})
export type SelectionRequest = z.infer<typeof SelectionRequest>

/** Cases and results call a tool by its name in the first catalog, whatever a later one renames it to. */
export type TriedTool = CountedTool & { firstName?: string }
export const knownAs = (tool: TriedTool): string => tool.firstName ?? tool.name

export interface TriedCatalog {
  name: string
  tools: TriedTool[]
  /** A variant's, in place of the trial's. */
  instructions?: Instructions[]
  system?: string
  defer?: Scenario['defer']
}

export interface SelectionVariant {
  name: string
  /** Places in the spec's lists. */
  catalog: number
  model: number
  distracted: boolean
  /** The variant that differs from this one in one thing only. Null for the first. */
  baseline: number | null
}

export interface Rewrite {
  changes: { name: string; source: CountedTool['source']; before: string; after: string }[]
  /** How many cases the model could learn from. None of them is among those that are scored. */
  shown: number
  /** Of the call that wrote it. */
  cost: Cost
}

export interface Selection {
  name: string
  cases: Case[]
  system: string
  /** Of the scenario's servers. They follow the system prompt. */
  instructions?: Instructions[]
  script: Script
  defer?: Scenario['defer']
  catalogs: TriedCatalog[]
  distractors: CountedTool[]
  models: PricedModel[]
  variants: SelectionVariant[]
  samples: number
  shuffle: boolean
  seed: number
  rewrite?: Rewrite
}

export const OUTCOME_WORDS = {
  pass: 'Passed',
  'wrong-tool': 'Wrong tool',
  'no-tool': 'No tool',
  'bad-arguments': 'Bad arguments',
}
export type SelectionOutcome = keyof typeof OUTCOME_WORDS
export const MISSES = ['wrong-tool', 'no-tool', 'bad-arguments'] as const

/** How a model searched for its tools, under `defer`. */
export interface ToolSearch {
  queries: { query: string; found: string[] }[]
  /** Whether the expected tools were loaded or kept. Null where the case expects none. */
  found: boolean | null
  /** The expected tool's best place in any search, from 1. Of several tools, the worst such place. Null if it never matched. */
  rank: number | null
}

/** One decision of a model, graded. */
export interface GradedDecision {
  outcome: SelectionOutcome
  why?: string
  calls: { name: string; rawArgs: string }[]
  text: string
  catalogTokens: number
  search?: ToolSearch
}

export type SelectionExperiment = Experiment<Selection, GradedDecision>

export const SCRIPTED_SELECTION_WARNING =
  'The scripted model is not an AI: it follows fixed rules. This shows how a trial works, and proves nothing about a real model.'

export const hasScriptedModel = ({ models }: Selection): boolean =>
  models.some(({ choice }) => choice.provider === 'scripted')

/** An item of a spec's list, by a place that the spec itself gave. */
export function itemAt<Item>(items: readonly Item[], place: number): Item {
  const item = items[place]
  if (item === undefined) throw new Error(`An experiment has nothing at place ${place}.`)
  return item
}

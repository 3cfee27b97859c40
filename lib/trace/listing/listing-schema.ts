import { z } from 'zod'
import { StopReason } from '../events'
import { Mark, RunLabels } from '../labels/labels-schema'

/** A run as one row of a list. Its figures leave out what it copied from another, so that rows can be added up. */
export const RunListing = z.object({
  id: z.string(),
  createdAt: z.number(),
  untimed: z.boolean().describe('Its source kept no times, so `createdAt` is when it was imported.'),
  title: z.string().describe('The start of the first message.'),
  scenario: z.string(),
  model: z.string(),
  source: z.string(),
  service: z.string().nullable(),
  owner: z.string().optional().describe('On a team server, the id of the person who made it.'),
  labels: RunLabels,
  mark: Mark.optional(),
  forkOf: z.string().nullable(),
  status: z.enum(['running', 'paused', 'stopped']),
  stopReason: StopReason.nullable(),
  turns: z.number(),
  modelCalls: z.number(),
  toolCalls: z.number(),
  tokens: z.number(),
  costUsd: z.number().nullable(),
  knownUsd: z.number().optional().describe('What the other calls cost, where some have an unknown cost.'),
  example: z.boolean().describe("Some of the cost is at the scripted model's example price."),
  estimated: z.boolean().describe('Some of the tokens were not reported by a provider.'),
})
export type RunListing = z.infer<typeof RunListing>

export const RunPage = z.object({
  runs: z.array(RunListing),
  next: z.string().nullable().describe('The `before` of the next page, unless `sort` or `offset` was given.'),
  total: z.number().optional().describe('How many runs match, where `sort` or `offset` was given.'),
  atLeast: z
    .boolean()
    .optional()
    .describe('Set where a search stopped counting at `total`. The overview counts them all.'),
})
export type RunPage = z.infer<typeof RunPage>

const Titled = z.object({ id: z.string(), title: z.string() })

/** What would still hold part of some runs if those were deleted. */
export const Copies = z.object({
  forks: z.array(Titled),
  /** Those with a task that was made from one of the runs, and those that made one and keep the start of its answer. */
  experiments: z.array(Titled),
})
export type Copies = z.infer<typeof Copies>

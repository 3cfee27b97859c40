import { z } from 'zod'
import { Estimate, ExperimentStop, Limit, Shape } from './attempt'

/** `selection` asks a model for one decision in each attempt; `compare` runs a whole turn. */
export const KIND_NAMES = ['selection', 'compare'] as const
export type KindName = (typeof KIND_NAMES)[number]

export const ExperimentHead = z.object({
  id: z.string(),
  kind: z.enum(KIND_NAMES),
  name: z.string(),
  about: z.string().optional().describe('Of a selection trial: the wording that it tests.'),
  outcome: z.string().optional().describe('Of a finished selection trial: its pass rates and models.'),
  createdAt: z.number(),
  shape: Shape,
  estimate: Estimate,
  limit: Limit,
  stop: ExperimentStop.nullable().describe('Null while it runs.'),
  sentBy: z
    .object({ id: z.string(), name: z.string() })
    .optional()
    .describe('It runs on this person’s machine, and never on the server.'),
})
export type ExperimentHead = z.infer<typeof ExperimentHead>

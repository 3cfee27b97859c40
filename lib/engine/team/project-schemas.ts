import { z } from 'zod'

export const Named = z.object({ id: z.string(), name: z.string() })
export type Named = z.infer<typeof Named>

export const ShareTarget = z.strictObject({
  kind: z.enum(['run', 'experiment', 'spend']),
  target: z
    .string()
    .max(8000)
    .regex(/^[!-~]+$/, 'expected an id or a query string')
    .describe('Its id, or for `spend` a filter and `by` as a query string.'),
})
export type ShareTarget = z.infer<typeof ShareTarget>

export const ListedShare = ShareTarget.extend({
  id: z.string(),
  title: z.string(),
  maker: Named,
  createdAt: z.number(),
})
export type ListedShare = z.infer<typeof ListedShare>

export const Shared = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('run'), title: z.string(), file: z.string().describe('The text of its run file.') }),
  z.object({ kind: z.enum(['experiment', 'spend']), title: z.string(), html: z.string().describe('Its report.') }),
])
export type Shared = z.infer<typeof Shared>

export const MOST_KEPT_DAYS = 36_500
export const Retention = z.strictObject({
  days: z.int().min(1).max(MOST_KEPT_DAYS).nullable().describe('Null keeps runs until they are deleted.'),
})
export type Retention = z.infer<typeof Retention>

const Verdict = z.enum(['right', 'wrong'])

export const Learner = Named.extend({
  lessons: z
    .record(z.string(), z.object({ ran: z.boolean(), guess: Verdict.optional(), closing: Verdict.optional() }))
    .describe('By id, those that were begun. One is done when its `closing` question is answered.'),
  review: z.object({ answered: z.int(), right: z.int() }),
  runs: z.int().describe('Without the runs of experiments.'),
  lastRunAt: z.number().nullable(),
  tokens: z.number().describe("Of all their stored runs, the scripted model's included."),
  usd: z.number().describe('The real cost of their stored runs, whoever’s key paid.'),
  unpricedRuns: z.int(),
  lentTodayUsd: z.number().describe('Spent on lent keys today. Deleting runs does not lower it.'),
  lentUsd: z.number().describe('Spent on lent keys on all days.'),
})
export type Learner = z.infer<typeof Learner>

export const ClassReport = z.object({
  lessons: z.array(z.object({ id: z.string(), title: z.string() })),
  reviewQuestions: z.int(),
  learners: z.array(Learner),
})
export type ClassReport = z.infer<typeof ClassReport>

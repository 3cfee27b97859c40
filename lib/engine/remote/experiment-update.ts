import { z } from 'zod'
import { AttemptItem, Cost, Failure, MAX_ATTEMPTS } from '../../experiments/attempt'
import { Approve, type Comparison, type GradedRun } from '../../experiments/compare/comparison'
import { Design } from '../../experiments/compare/design'
import { ExperimentHead } from '../../experiments/experiment-schema'
import { PricedModel } from '../../scenario/model-schema'
import { StopReason } from '../../trace/events'
import { SentId } from './protocol'

const text = z.string()
const number = z.number()
const texts = z.array(z.string())

export const SentSpec = z
  .strictObject({
    name: text,
    design: Design,
    approve: Approve,
    variants: z.array(z.strictObject({ name: text, model: PricedModel.nullable(), setupTokens: number })),
    judge: PricedModel.nullable(),
    folder: text.optional(),
  })
  .refine(
    ({ design, variants }) => variants.length === design.variants.length,
    'expected one variant for each of the design’s',
  ) satisfies z.ZodType<Comparison>

const Result = z.strictObject({
  run: SentId,
  passed: z.boolean(),
  checks: z.array(
    z.strictObject({ check: text, passed: z.boolean(), why: text.optional(), judged: z.literal(true).optional() }),
  ),
  stop: StopReason,
  answer: text.nullable(),
  bill: Cost,
  inputTokens: number,
  estimated: z.boolean(),
  cachedTokens: number,
  borrowed: Cost,
  modelCalls: number,
  toolCalls: number,
  ms: number,
  denied: texts,
  wrote: texts,
  unanswered: texts,
  judge: Cost.optional(),
  otherRuns: z.array(SentId).optional(),
  models: texts.optional(),
  exitCode: number.optional(),
  problems: texts.optional(),
}) satisfies z.ZodType<GradedRun>

const Paid = AttemptItem.extend({ cost: Cost })

/** What is new in an experiment that runs on another machine. */
export const ExperimentUpdate = z.strictObject({
  /** Names the process that runs it, which holds its lease. */
  sender: text.max(100),
  head: ExperimentHead.pick({ createdAt: true, limit: true, stop: true }),
  /** Given at each start, and when it has changed. */
  spec: SentSpec.optional(),
  /** How many attempts came before these. */
  from: z.int().nonnegative(),
  attempts: z.array(z.union([Paid.extend({ result: Result }), Paid.extend({ failure: Failure })])).max(MAX_ATTEMPTS),
})
export type ExperimentUpdate = z.infer<typeof ExperimentUpdate>

import { z } from 'zod'
import { ModelChoice } from '../scenario/model-schema'
import { ServerAnswer } from '../trace/server-message'

/** What a person can do to a run that is not running, short of sending a new message. */
export const Action = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('decide'),
    call: z.string(),
    approved: z.boolean(),
    forRun: z.boolean().default(false),
    note: z.string().max(2000).optional(),
    /** The command-line flag that answered, where no person did. */
    flag: z.string().max(100).optional(),
  }),
  z.strictObject({
    type: z.literal('answer'),
    call: z.string(),
    text: z.string(),
    isError: z.boolean().default(false),
  }),
  /** The reply of a person who plays the model, to the model call that began at event `seq`. */
  z.strictObject({
    type: z.literal('reply'),
    seq: z.int(),
    text: z.string().default(''),
    calls: z
      .array(z.strictObject({ name: z.string(), rawArgs: z.string() }))
      .max(100)
      .default([]),
  }),
  z.strictObject({ type: z.literal('resume') }),
])
export type Action = z.infer<typeof Action>

/** What a person says to an MCP server that asked something during a call. */
export const PersonAnswer = z.strictObject({
  ...ServerAnswer.shape,
  /** For sampling: the model that replies, if not the turn's. */
  model: ModelChoice.optional(),
  /** For sampling by the `human` model: its reply. */
  text: z.string().optional(),
})
export type PersonAnswer = z.infer<typeof PersonAnswer>

/** What a fork changes in the run itself. The prompt, descriptions and model are changed through the scenario. */
export const ForkEdits = z
  .strictObject({
    /** The turn starts again from this message. */
    message: z.string().regex(/\S/, 'expected some text').optional(),
    /** The step's call is guarded again as if the model had written this. */
    rawArgs: z.string().optional(),
    /** The model is shown this for the step's call. */
    observation: z.strictObject({ text: z.string(), isError: z.boolean().default(false) }).optional(),
  })
  .refine((edits) => Object.keys(edits).length < 2, 'expected only one of message, rawArgs and observation')
export type ForkEdits = z.infer<typeof ForkEdits>

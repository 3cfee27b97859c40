import { z } from 'zod'
import { Json, JsonObject } from '../base/content-schema'

/** What the provider wants back with a part, such as a signature. Keyed by provider. */
const meta = z.record(z.string(), JsonObject).optional()

export const CallPart = z.object({
  type: z.literal('call'),
  /** The provider's id. It may be empty or repeat, so events use `callId` instead. */
  id: z.string(),
  /** The catalog's name for the tool, or whatever the model wrote if there is no such tool. */
  name: z.string(),
  rawArgs: z.string(),
  /**
   * `cut`: the reply ended inside this call. `secret`: a secret was removed from its arguments. `unrecorded`: a trace
   * lacks its arguments. It never runs.
   */
  damage: z.enum(['cut', 'secret', 'unrecorded']).optional(),
  meta,
})
export type CallPart = z.infer<typeof CallPart>

export const ReplyPart = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string(), meta }),
  z.object({ type: z.literal('reasoning'), text: z.string(), meta }),
  CallPart,
  /** A tool that the provider ran on its own side, out of reach of the call guards. */
  z.object({
    type: z.literal('hosted'),
    id: z.string(),
    name: z.string(),
    rawArgs: z.string(),
    result: Json,
    isError: z.boolean(),
    meta,
  }),
])
export type ReplyPart = z.infer<typeof ReplyPart>

const count = z.number().nullable()

/** Input includes cache reads and writes, writes include one-hour writes, and output includes reasoning. */
export const Usage = z.object({
  inputTokens: count,
  outputTokens: count,
  cacheReadTokens: count,
  cacheWriteTokens: count,
  cacheWrite1hTokens: count,
  reasoningTokens: count,
  /** The part of the input, of the cache reads and of the output that is audio. Like `webSearches`, absent for none. */
  inputAudioTokens: count.optional(),
  cacheAudioTokens: count.optional(),
  outputAudioTokens: count.optional(),
  /** Those that the provider ran and counted. */
  webSearches: count.optional(),
})
export type Usage = z.infer<typeof Usage>

export const ModelError = z.object({
  kind: z.enum(['key', 'balance', 'rate-limit', 'overloaded', 'network', 'context', 'request', 'reply', 'stopped']),
  /** Plain words and the next step, followed by what the provider said. */
  message: z.string(),
  retryable: z.boolean(),
  /** How long the provider asked us to wait. */
  retryAfterMs: z.number().optional(),
})
export type ModelError = z.infer<typeof ModelError>

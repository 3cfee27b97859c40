import { z } from 'zod'
import { Content, JsonObject } from '../base/content-schema'

/** What an MCP server asks of the person during a call: elicitation by a form or a link, or sampling. */
export const ServerQuestion = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('form'), message: z.string(), parameters: JsonObject }),
  z.object({ kind: z.literal('link'), message: z.string(), link: z.string() }),
  z.object({
    kind: z.literal('sampling'),
    system: z.string(),
    messages: z.array(z.object({ role: z.enum(['user', 'assistant']), content: Content })),
    maxTokens: z.number(),
  }),
])
export type ServerQuestion = z.infer<typeof ServerQuestion>
export type Sampling = Extract<ServerQuestion, { kind: 'sampling' }>
export type Elicitation = Exclude<ServerQuestion, Sampling>

export const ServerAnswer = z.object({
  action: z.enum(['accept', 'decline', 'cancel']),
  /** The fields of a form that was accepted. */
  value: JsonObject.optional(),
})
export type ServerAnswer = z.infer<typeof ServerAnswer>

/** What an MCP server reports during a call. No model is shown it. */
export const ServerNotice = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('progress'),
    progress: z.number(),
    total: z.number().optional(),
    message: z.string().optional(),
  }),
  z.object({ kind: z.literal('log'), level: z.string(), message: z.string() }),
])
export type ServerNotice = z.infer<typeof ServerNotice>

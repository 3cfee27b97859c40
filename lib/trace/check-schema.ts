import { z } from 'zod'
import { Switches } from '../scenario/scenario'

/** The switchable checks, and those that have a setting of their own or cannot be turned off. */
export const CheckName = z.enum([...Switches.keyof().options, 'json', 'size'])
export type CheckName = z.infer<typeof CheckName>

export const Check = z.object({
  name: CheckName,
  /** `changed` altered what passed, `flagged` let it pass with a warning, `waiting` needs a person. */
  status: z.enum(['passed', 'changed', 'flagged', 'failed', 'waiting', 'skipped', 'off']),
  /** Why, in a short sentence. Left out where the name and status say it all. */
  detail: z.string().optional(),
})
export type Check = z.infer<typeof Check>

/** Something an answer states that can be traced, at `start` to `end` of its text. */
export const Claim = z.object({
  kind: z.enum(['figure', 'citation', 'tool']),
  start: z.number(),
  end: z.number(),
  status: z.enum(['grounded', 'derived', 'ungrounded']),
  /** The sequence numbers of the context items it came from. The system prompt is 0. */
  sources: z.array(z.number()),
  /** The arithmetic behind a derived figure, such as `1840 / 4`. */
  derivation: z.string().optional(),
})
export type Claim = z.infer<typeof Claim>

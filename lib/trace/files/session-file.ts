import { z } from 'zod'

/** What a coding agent's file says of its place in a session. */
export const SessionLinks = z.object({
  /** The source's id for the session or sub-agent. */
  id: z.string(),
  /** The `id` of the session or sub-agent that this one ran under. */
  parent: z.string().optional(),
  /** Pairs a sub-agent's `id` with the provider's id for the tool call that started it. */
  spawns: z.array(z.tuple([z.string(), z.string()])),
  /** This is the parent's partial copy of a sub-agent's file. */
  copy: z.literal(true).optional(),
  /** How often the context was compacted by a call that is kept in another file, and whether this is such a call. */
  compactions: z.int().optional(),
  compacts: z.literal(true).optional(),
  /** What the file gives as the whole session's tokens and cost. */
  total: z
    .object({ input: z.number().nullable(), output: z.number().nullable(), costUsd: z.number().nullable() })
    .optional(),
})
export type SessionLinks = z.infer<typeof SessionLinks>

/** One of the files that a run was joined from. It holds what is needed to take the run apart and join it anew. */
export const SessionFile = SessionLinks.extend({
  /** The id and revision of the run that this file gives alone, and its counts of model calls and events. */
  run: z.string(),
  revision: z.string(),
  size: z.tuple([z.int(), z.int()]),
  notes: z.array(z.string()),
  /** The threads that hold its events, its own first. The main thread is null. */
  threads: z.array(z.string().nullable()),
})
export type SessionFile = z.infer<typeof SessionFile>

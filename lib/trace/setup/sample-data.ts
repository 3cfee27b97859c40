import { z } from 'zod'
import { JsonObject } from '../content'

export const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'] as const

const owned = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.array(z.strictObject({ user: z.string(), ...shape })).default([])

/** What the built-in tools read. */
export const SampleData = z.strictObject({
  memories: owned({ text: z.string() }),
  profiles: owned({ fields: JsonObject }),
  /** Weekly, so that the samples never go out of date. */
  calendar: owned({ weekday: z.enum(WEEKDAYS), title: z.string() }),
  accounts: owned({ balance: z.number(), spending: z.record(z.string(), z.number()).default({}) }),
  /** Files for `search_documents`, which everyone in the scenario may read. */
  documents: z.array(z.strictObject({ name: z.string().min(1), text: z.string() })).default([]),
})
export type SampleData = z.infer<typeof SampleData>

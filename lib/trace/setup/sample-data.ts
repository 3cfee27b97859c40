import { z } from 'zod'
import { JsonObject } from '../content'

const owned = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.array(z.strictObject({ user: z.string(), ...shape })).default([])

/** What the built-in tools read. */
export const SampleData = z.strictObject({
  memories: owned({ text: z.string() }),
  profiles: owned({ fields: JsonObject }),
  calendar: owned({ date: z.iso.date(), title: z.string() }),
  accounts: owned({ balance: z.number(), spending: z.record(z.string(), z.number()).default({}) }),
})
export type SampleData = z.infer<typeof SampleData>

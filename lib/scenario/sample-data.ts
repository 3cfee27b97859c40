import { z } from 'zod'
import { JsonObject } from '../base/content-schema'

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
  orders: owned({ id: z.string(), item: z.string(), total: z.number(), parcel: z.string().default('Not sent yet') }),
  /** All that `web_search` and `fetch_page` can reach. `{{sample-key}}` in a text stands for a fake key. */
  pages: z.array(z.strictObject({ url: z.string(), title: z.string(), text: z.string() })).default([]),
  /** The sample MCP server: the read-only built-in tools that it serves, and whether it dies once they are listed. */
  server: z.strictObject({ tools: z.array(z.string()).default([]), dies: z.boolean().default(false) }).prefault({}),
  /** Files for `search_documents`, which everyone in the scenario may read. */
  documents: z.array(z.strictObject({ name: z.string().min(1), text: z.string() })).default([]),
})
export type SampleData = z.infer<typeof SampleData>

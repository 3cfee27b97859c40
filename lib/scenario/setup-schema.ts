import { z } from 'zod'
import { PricedModel } from './model-schema'
import { Scenario } from './scenario'
import { CountedTool } from './tool'

/** What an MCP server tells the model. `tokens` includes the heading that it is sent under. */
const ServerInstructions = z.object({ server: z.string(), text: z.string(), tokens: z.number() })
export type ServerInstructions = z.infer<typeof ServerInstructions>

/** A scenario with everything looked up, so that a run can be read and continued without asking anyone again. */
export const Setup = z.object({
  scenario: Scenario,
  /** `text` is all that the model is sent, so it ends with the `instructions`. */
  system: z.object({ text: z.string(), tokens: z.number(), instructions: z.array(ServerInstructions).optional() }),
  catalog: z.array(CountedTool),
  /** The names of the tools that the model is sent and may call. */
  allowlist: z.array(z.string()),
  model: PricedModel,
  cheaper: PricedModel.nullable(),
})
export type Setup = z.infer<typeof Setup>

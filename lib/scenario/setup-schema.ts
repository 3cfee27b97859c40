import { z } from 'zod'
import { PricedModel } from './model-schema'
import { Scenario } from './scenario'
import { CountedTool } from './tool'

/** A scenario with everything looked up, so that a run can be read and continued without asking anyone again. */
export const Setup = z.object({
  scenario: Scenario,
  system: z.object({ text: z.string(), tokens: z.number() }),
  catalog: z.array(CountedTool),
  /** The names of the tools that the model is sent and may call. */
  allowlist: z.array(z.string()),
  model: PricedModel,
  cheaper: PricedModel.nullable(),
})
export type Setup = z.infer<typeof Setup>

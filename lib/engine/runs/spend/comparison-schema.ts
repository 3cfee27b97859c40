import { z } from 'zod'
import { Change } from '../../../experiments/unpaired'

const Side = z.object({ runs: z.number(), unpriced: z.number().describe('Those left out of `cost`.') })

export const RunsComparison = z.object({
  before: Side,
  after: Side,
  shared: z.number().describe('The runs that match both filters, and so are left out.'),
  example: z.boolean().describe("`cost` is at the scripted model's example price."),
  cost: Change,
  tokens: Change,
  errors: Change.describe('The share of runs in which a tool call failed.'),
  stops: z.array(Change.extend({ reason: z.string() })).describe('The share of runs with a turn that ended this way.'),
})
export type RunsComparison = z.infer<typeof RunsComparison>

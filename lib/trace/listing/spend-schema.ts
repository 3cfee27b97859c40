import { z } from 'zod'
import { Money } from './rollup-schema'

const number = z.number()

/** A run is counted in each group and period in which it paid something. */
const Paid = Money.extend({
  runs: number,
  /** The runs that add to `usd`, and to `exampleUsd`. */
  realRuns: number,
  exampleRuns: number,
  /** The runs with tokens that no provider reported. */
  estimated: number,
  /** Those whose estimates are part of `usd`. */
  realEstimated: number,
})
export type Paid = z.infer<typeof Paid>

const Mean = z.object({ runs: number, usd: number })

/** From `at` on, runs cost clearly more or less than before. */
const CostShift = z.object({ at: number, before: Mean, after: Mean })
export type CostShift = z.infer<typeof CostShift>

export const Spend = z.object({
  version: number.describe('The version of the list of runs that it was made at.'),
  by: z.string(),
  total: Paid,
  groups: z
    .array(Paid.extend({ key: z.string() }))
    .describe('The costliest first. The key of the runs that lack the label is empty.'),
  others: Paid.nullable().describe('All the groups that are not listed, together.'),
  periods: z.array(
    Paid.extend({
      from: number,
      to: number,
      groups: z
        .array(Money.omit({ unpriced: true }))
        .describe('The parts of the first few groups, and then of all the others together.'),
    }),
  ),
  untimed: Paid.describe('In no period, since its trace kept no times.'),
  shift: CostShift.nullable(),
  shiftAmong: number.nullable().describe('Set where a shift was looked for only among that many of the newest runs.'),
})
export type Spend = z.infer<typeof Spend>

import { z } from 'zod'
import { ADVICE_KINDS } from './advice-rollup'

const number = z.number()

const Place = z.object({
  run: z.string(),
  title: z.string(),
  steps: z.array(number).describe('The sequence number of the first step that shows it in each quarter of an hour.'),
  count: number,
  savesUsd: number,
})

export const AdviceItem = z.object({
  key: z.string().describe('The same whenever the cause is.'),
  kind: z.enum(ADVICE_KINDS),
  title: z.string().describe('What to change.'),
  why: z.string().describe('What the runs show.'),
  guess: z.string().nullable().describe('What the saving assumes of the model. Null where it is only arithmetic.'),
  savesUsd: number.nullable().describe('Real money. Null where none of its runs has a price.'),
  savesExampleUsd: number.describe("At the scripted model's example price."),
  savesTokens: number,
  count: number.describe('How often its cause was seen.'),
  runs: z.array(z.string()).describe('Their ids, the largest saving first. The API gives the first 100.'),
  runCount: number,
  places: z.array(Place).describe('The first few of `runs`, with their steps.'),
  paste: z.array(z.object({ into: z.string(), text: z.string() })),
  experiment: z
    .object({ run: z.string(), seq: number })
    .nullable()
    .describe('An observation to try a slimmer version of.'),
})
export type AdviceItem = z.infer<typeof AdviceItem>

export const Advice = z.object({
  version: number.describe('The version of the list of runs that it was made at.'),
  among: number.nullable().describe('Set where more runs match, and only that many of the newest were read.'),
  items: z.array(AdviceItem).describe('The largest saving first. No dollar is in two of them.'),
})
export type Advice = z.infer<typeof Advice>

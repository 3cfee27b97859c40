// What the documented routes answer. Kept apart from the use cases, so that the table of routes loads none of them.
import { z } from 'zod'
import { OwnPrice } from '../cost/prices/own-price'
import { AttemptItem, Cost, Failure } from '../experiments/attempt'
import { Json } from '../base/content-schema'
import { LabelKind } from '../trace/listing/run-filter-schema'
import { CountedTool } from '../scenario/tool'
import { ExperimentHead } from '../experiments/experiment-schema'
import { CapRise, RollupSum } from '../trace/listing/rollup-schema'

const number = z.number()
const text = z.string()

const { runs, tools, observations, ...overTime } = RollupSum.shape

/** A turn is counted once it has stopped or paused, in the period in which its run started. */
export const Overview = z.object({
  version: number.describe('The version of the list of runs that it was made at.'),
  runs,
  experimentRuns: number.describe(
    "Experiments' runs that match the rest of the filter, counted in the figures or not.",
  ),
  ...overTime,
  capRise: CapRise.nullable(),
  tools,
  observations,
  labels: z.array(z.tuple([LabelKind, text])).describe('Of all runs, matching or not.'),
})
export type Overview = z.infer<typeof Overview>

export const Hit = z.object({
  kind: z.enum(['message', 'context', 'model', 'call', 'result', 'observation']),
  tool: text.optional(),
  step: text,
  standsIn: z.literal(true).optional(),
  snippet: z.object({ before: text, match: text, after: text }),
})
export type Hit = z.infer<typeof Hit>

export const Found = z.object({
  hits: z.array(Hit).describe('The first steps that hold every word, in order.'),
  total: number,
  best: Hit.nullable().describe('The first step that holds the most words, whole ones counting double.'),
})
export type Found = z.infer<typeof Found>

export const RawRequest = z.object({ url: text.nullable().describe('Null for a model with no provider.'), body: Json })
export type RawRequest = z.infer<typeof RawRequest>

export const Replay = z.object({
  steps: number,
  difference: z
    .object({ seq: number, step: text, kind: z.enum(['hash', 'step']), recorded: text, replayed: text })
    .nullable(),
  note: text.optional(),
})

/** A reply that used text which the model would no longer have had. */
export const Loss = z.object({
  seq: number.describe("Of its decision's `model-started` event."),
  usedBy: text.optional().describe('The tool in whose arguments it stands. Absent for an answer.'),
  from: text.describe('The tool whose observation held it.'),
  quotes: z.array(text),
  asked: z.literal(true).optional().describe("The turn's message asked about the quotes. `seq` is its last decision."),
})
export type Loss = z.infer<typeof Loss>

export const UnderPolicy = z.object({
  observations: z.object({
    sizes: z.array(z.object({ seq: number, was: number, tokens: number, pages: number.optional() })),
    maskAfter: number.optional(),
    added: CountedTool.optional(),
  }),
  losses: z.array(Loss).describe('In the order of the run.'),
})
export type UnderPolicy = z.infer<typeof UnderPolicy>

/** The model calls of one kind of price, as they were and as they would have been. */
export const WhatIfRow = z.object({
  price: z.enum(['real', 'example', 'none']),
  runs: number,
  tokens: number,
  usd: number,
  newTokens: number.describe('Under a window, with no page fetched.'),
  newUsd: number,
  oneFetchTokens: number.describe('Under a window, with one fetch for each paged result. Otherwise `newTokens`.'),
  oneFetchUsd: number,
  allPagesTokens: number.describe('Under a window, with every page fetched. Otherwise `newTokens`.'),
  allPagesUsd: number,
  newUnpriced: number.describe('The runs that would have no price, and so are not in `newUsd`.'),
})
export type WhatIfRow = z.infer<typeof WhatIfRow>

export const WhatIfRuns = z.object({
  matching: number,
  counted: number.describe('Fewer than `matching` in a sample. The rows are the plain sums over these.'),
  rows: z.array(WhatIfRow),
  lossy: number.describe('How many of the counted runs used text that the policy would have removed.'),
  losses: z.array(Loss.extend({ id: text })).describe('The first loss of a few of those.'),
})
export type WhatIfRuns = z.infer<typeof WhatIfRuns>

export const ImportReport = z.object({
  format: text,
  label: text,
  runs: z.array(z.object({ id: text, outcome: z.enum(['added', 'replaced', 'unchanged']) })),
  notes: z.array(text).describe('What was left unread, assumed or not stored.'),
})
export type ImportReport = z.infer<typeof ImportReport>

export const PriceStatus = z.object({
  date: text.describe('The day on which the list in use was published.'),
  stale: z.boolean().describe('It is over a month old.'),
  models: number,
  own: z.array(OwnPrice).readonly(),
  version: number.describe('Grows with each change to the list or an own price.'),
})
export type PriceStatus = z.infer<typeof PriceStatus>

export const PriceChange = PriceStatus.extend({
  pricedRuns: number.describe('How many stored runs gained a price.'),
  message: text,
})
export type PriceChange = z.infer<typeof PriceChange>

const Attempt = AttemptItem.extend({ cost: Cost })

export const Experiment = ExperimentHead.extend({
  spec: z.unknown().optional().describe('All that its attempts need, in the form of its kind.'),
  trials: z.array(z.union([Attempt.extend({ result: z.unknown() }), Attempt.extend({ failure: Failure })])),
})

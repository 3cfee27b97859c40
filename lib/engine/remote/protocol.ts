import { z } from 'zod'
import { OwnPrice } from '../../cost/prices/own-price'
import type { PriceList } from '../../cost/prices/price-list'
import { RunEvent } from '../../trace/events'
import { Annotations } from '../../trace/labels/labels-schema'
import { Named } from '../team/project-schemas'

/* What a command on another machine and the server send each other. An upload is gzipped JSON Lines. */

export const UPLOAD_TYPE = 'application/gzip'

/** Both are null on a lone user's server. `prices` is absent if the command has that version. */
export const Connection = z.object({
  person: Named.nullable(),
  project: Named.nullable(),
  prices: z
    .object({ version: z.int(), own: z.array(OwnPrice).readonly(), fetched: z.custom<PriceList>().optional() })
    .optional(),
})
export type Connection = z.infer<typeof Connection>

/** Of a run or an experiment that was made on the other machine. No imported trace has such an id. */
export const SentId = z.string().regex(/^[\da-f]{12}$/, 'expected 12 hexadecimal digits')

/** What is new in a run, which is all of it where `from` is 0. */
export const RunUpdate = z.strictObject({
  id: SentId,
  from: z.int().nonnegative(),
  events: z.array(RunEvent),
  requestLines: z.array(z.string().regex(/^[^\n]+$/)),
  replaces: z.array(SentId),
  running: z.boolean(),
  ofExperiment: z.boolean(),
  draft: z.strictObject({ seq: z.int(), text: z.string(), reasoning: z.string() }).optional(),
})
export type RunUpdate = z.infer<typeof RunUpdate>

export const RunsReceipt = z.object({
  /** The server holds something other than the first `from` events of these, and needs them whole. */
  resend: z.array(z.string()),
  refused: z.array(z.object({ id: z.string(), why: z.string() })),
})
export type RunsReceipt = z.infer<typeof RunsReceipt>

const RunId = z.string().regex(/^\w{1,100}$/)
const texts = z.array(z.string())

/** A line of an import: one thing that reading the file gave. A whole file ends with its notes. */
export const ImportLine = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('image'), digest: z.hex().length(32), base64: z.base64() }),
  z.strictObject({
    type: z.literal('run'),
    format: z.string(),
    run: z.object({
      id: RunId,
      revision: z.string().max(200),
      formerIds: z.array(RunId),
      sharedId: RunId.optional(),
      isNamed: z.boolean().optional(),
      links: texts.optional(),
      annotations: Annotations.optional(),
      events: z.array(RunEvent).readonly(),
    }),
  }),
  /** One conversation's records, as `pack` writes them. */
  z.strictObject({ type: z.literal('traces'), format: z.string(), lines: texts }),
  z.strictObject({ type: z.literal('end'), format: z.string(), notes: texts }),
])
export type ImportLine = z.infer<typeof ImportLine>

export const MOST_IDS = 10_000
export const Ids = z.array(z.string()).max(MOST_IDS)

export const Heads = z.object({
  heads: z.record(
    z.string(),
    z.object({
      eventCount: z.int(),
      leaseUntil: z.number().nullable(),
      revision: z.string().nullable(),
      digest: z.string().nullable(),
      owner: z.string(),
    }),
  ),
})

/** Someone has cancelled or deleted it on the server. */
export const ExperimentReceipt = z.object({ cancelled: z.boolean() })

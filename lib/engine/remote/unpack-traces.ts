import { z } from 'zod'
import { Content, Json } from '../../base/content-schema'
import { parseJson } from '../../base/json-path'
import { parseWith } from '../../base/parse-with'
import { groupBy, sumOf } from '../../base/sum'
import { newDictionary, unpack } from '../../import/assembler/pack'
import { type Trace, traceOf } from '../../import/assembler/trace'
import { RunLabels } from '../../trace/labels/labels-schema'
import { CallPart, ReplyPart, Usage } from '../../trace/reply-schema'

/** Far above the messages of any request. */
const MOST_MESSAGES = 200_000

const text = z.string().optional()
const flag = z.boolean().optional()
const time = z.number().nullish()
const placed = { at: time, copied: flag }
const index = z.int().nonnegative()

const Result = z.object({
  ...placed,
  role: z.literal('tool'),
  id: z.string(),
  name: z.string(),
  content: Content.optional(),
  whole: Content.optional(),
  startedAt: time,
  failed: flag,
  error: text,
})

const Reply = z.object({
  ...placed,
  role: z.literal('model'),
  parts: z.array(
    z.union([CallPart.extend({ at: time, ran: Result.optional() }), ReplyPart.refine(({ type }) => type !== 'call')]),
  ),
  startedAt: time,
  model: text,
  usage: Usage.nullish(),
  costUsd: z.number().nullish(),
  chargedUsd: z.number().nullish(),
  tier: text,
  finish: text,
  id: text,
  error: text,
})

const Message = z.discriminatedUnion('role', [
  z.object({ ...placed, role: z.enum(['user', 'system']), content: Content }),
  Reply,
  Result,
])

const Exchange = z.object({
  setup: index,
  context: z
    .array(z.tuple([index, index]))
    .refine((ranges) => sumOf(ranges, ([, count]) => count) <= MOST_MESSAGES, 'too many messages')
    .optional(),
  continues: text,
  reply: Reply,
  before: z.array(Message).optional(),
  after: z.array(Message).optional(),
})

const SpanRecord = z.object({
  traceId: z.string(),
  id: z.string(),
  parentId: z.string(),
  name: z.string(),
  start: z.number().nullable(),
  end: z.number().nullable(),
  service: z.string(),
  log: z.object({ keys: z.array(z.string()), times: z.array(z.number()).optional(), place: time }).optional(),
  kind: z.enum(['model', 'tool', 'agent', 'other']).optional(),
  session: text,
  labels: RunLabels.optional(),
  exchange: Exchange.optional(),
  ran: Result.optional(),
  prompt: text,
  requestId: text,
  capture: text,
  notes: z.array(z.string()).optional(),
})

const Line = z.union([
  z.strictObject({ message: Message }),
  z.strictObject({ setup: z.object({ system: text, tools: Json.optional() }) }),
  z.strictObject({ record: SpanRecord }),
])

/** Checks packed lines, and reads them as they were written, since a message is known by the digest of its text. */
export function unpackTraces(lines: string[]): Promise<Trace[]> {
  const dictionary = newDictionary()
  const records = lines.flatMap((line) => {
    parseWith(Line, parseJson(line), 'A span')
    return unpack(dictionary, line) ?? []
  })
  return Promise.all(
    Array.from(
      groupBy(records, ({ traceId }) => traceId),
      ([id, own]) => traceOf(id, own),
    ),
  )
}

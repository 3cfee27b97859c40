import { z } from 'zod'
import { Content, JsonObject } from '../../base/content-schema'
import { ReplyPart } from '../../trace/reply-schema'

export const MAX_CASES = 10_000
/** How many cases a model may be asked to write at once. */
export const WrittenCount = z.int().positive().max(100)

/** All that a model is sent of a tool. */
export const Wording = z.object({
  name: z.string().min(1),
  description: z.string().default(''),
  parameters: JsonObject,
})
export type Wording = z.infer<typeof Wording>

const place = { seq: z.int().nonnegative(), tokens: z.number().nonnegative() }
const Item = z.union([
  z.object({ ...place, kind: z.enum(['user', 'memory', 'note']), content: Content }),
  z.object({ ...place, kind: z.literal('model'), parts: z.array(ReplyPart), signedFor: z.string() }),
  z.object({
    ...place,
    kind: z.literal('observation'),
    call: z.string(),
    name: z.string(),
    content: Content,
    isError: z.boolean(),
  }),
])

export const Case = z.strictObject({
  id: z.string().optional(),
  prompt: z.string('expected a prompt').regex(/\S/, 'expected a prompt'),
  /** `a` is one call, `a + b` both at once, `a | b` either, and nothing or `none` no call. */
  tool: z.string().default(''),
  /** Checks on the arguments: one for every call, or a list with one for each name in `tool`. */
  args: z.union([JsonObject, z.array(JsonObject)], 'expected an object, or a list of objects').optional(),
  source: z.enum(['model', 'run']).optional(),
  /** In place of the scenario's. */
  system: z.string().optional(),
  /** A frozen context, sent in place of the prompt. */
  context: z.array(Item).min(1).optional(),
  /** The case's own tools, sent in place of the catalog. */
  catalog: z.array(Wording).optional(),
})
export type Case = z.infer<typeof Case>

export interface ExpectedCall {
  name: string
  args?: JsonObject
}

/** Each right answer, as the calls that make it up. */
export function answersOf({ tool, args }: Pick<Case, 'tool' | 'args'>): ExpectedCall[][] {
  let place = 0
  return tool.split('|').map((answer) =>
    answer
      .split('+')
      .map((name) => name.trim())
      .filter((name) => name !== '' && name.toLowerCase() !== 'none')
      .map((name) => ({ name, args: Array.isArray(args) ? args[place++] : args })),
  )
}

export const NO_TOOL = 'no tool'

export const callsLabel = (calls: readonly { name: string }[]): string =>
  calls
    .map(({ name }) => name)
    .toSorted()
    .join(' + ') || NO_TOOL

export const expectedLabel = (given: Pick<Case, 'tool'>): string => answersOf(given).map(callsLabel).join(' or ')

import { z } from 'zod'
import { preview } from '../base/format'
import { messageOf } from '../base/input-error'
import { Pattern } from '../base/pattern'
import { parseWording } from './wording'
import { Json, JsonObject } from '../base/content-schema'

/**
 * Every condition reads only the model's own context, and all but `knows` only this turn's part of it. A pattern's named
 * groups can be used in the reply as `{{name}}`.
 */
const When = z.strictObject({
  /** Any retrieved memory or successful observation, latest first. */
  knows: Pattern.optional(),
  /** Tool → what its latest observation says, if that was a success. */
  saw: z.record(z.string(), Pattern).optional(),
  /** Tool → what its latest observation says, if that was an error. */
  failed: z.record(z.string(), Pattern).optional(),
  /** Tool → exactly how often it has been asked for. */
  calls: z.record(z.string(), z.int().nonnegative()).optional(),
  /** Tool → whether the model was sent it. */
  offered: z.record(z.string(), z.boolean()).optional(),
  /** What the system prompt says. */
  system: Pattern.optional(),
  /** Of the tools that were sent, this one's description shares the most words with the message. */
  fits: z.string().optional(),
  /** A comparison of values, such as `price >= target`. */
  if: z.string().optional(),
})

export const ScriptRule = z.strictObject({
  when: When.default({}),
  /** Stand-ins for tools that a provider runs. Nothing is run: the result is written here, and is labelled so. */
  hosted: z.array(z.strictObject({ tool: z.string(), args: JsonObject.default({}), result: Json })).optional(),
  say: z.string().optional(),
  /** Arguments given as a string are sent as they stand, so that a script can send broken JSON. */
  call: z.array(z.strictObject({ tool: z.string(), args: z.union([JsonObject, z.string()]).default({}) })).default([]),
})
export type ScriptRule = z.infer<typeof ScriptRule>

const Topic = z
  .strictObject({
    /** Sentence templates, one of which must account for the whole message. */
    asks: z.array(z.string()).optional(),
    /** More templates, for a message that follows an answer which matches `after`. */
    followUp: z.strictObject({ after: Pattern, asks: z.array(z.string()) }).optional(),
    /** Parts of templates, which stand in them as `<name>`. */
    phrases: z.record(z.string(), z.string()).optional(),
    /** Matches anywhere in the message, whatever else it says. */
    message: Pattern.optional(),
    /** Words that `fits` counts as if the message had them. */
    related: z.string().optional(),
    rules: z.array(ScriptRule),
  })
  .superRefine(({ asks, followUp, phrases, message }, context) => {
    if ((asks ?? followUp ?? message) === undefined) context.addIssue('expected "asks" or "message"')
    for (const source of [...(asks ?? []), ...(followUp?.asks ?? []), ...Object.values(phrases ?? {})])
      try {
        parseWording(source, phrases)
      } catch (error) {
        context.addIssue(`in "${preview(source)}", ${messageOf(error)}`)
      }
  })

/** The first topic that matches the message is used, and within it the first rule that holds. */
export const Script = z.array(Topic)
export type Script = z.infer<typeof Script>

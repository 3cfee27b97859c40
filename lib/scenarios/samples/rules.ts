import type { z } from 'zod'
import type { JsonObject } from '../../trace/content'
import type { Scenario } from '../../trace/setup/scenario'
import type { Script, ScriptRule } from '../../trace/setup/script'

export type Sample = z.input<typeof Scenario>
export type Topic = z.input<typeof Script>[number]
export type Rule = z.input<typeof ScriptRule>

/** The first sentence of an error's message. */
export const reason = '"message":"(?<reason>.+?\\.)[" ]'
export const price = String.raw`"price":(?<price>[\d.]+)`

/** Asks for a tool that has not been asked for yet, if the other conditions hold. */
export const once = (tool: string, args: JsonObject = {}, when: Rule['when'] = {}): Rule => ({
  when: { ...when, calls: { ...when.calls, [tool]: 0 } },
  call: [{ tool, args }],
})

/** Passes on why a tool failed. */
export const excuse = (tool: string, words: string): Rule => ({
  when: { failed: { [tool]: String.raw`"message":"(?<reason>.+?)(?:\.[" ]|"\})` } },
  say: `${words} {{reason}}.`,
})

import type { z } from 'zod'
import type { JsonObject } from '../../base/content'
import type { Scenario } from '../../scenario/scenario'
import type { Script, ScriptRule } from '../../scenario/script'

export type Sample = z.input<typeof Scenario>
export type Topic = z.input<typeof Script>[number]
export type SampleRule = z.input<typeof ScriptRule>

/** The first sentence of an error's message. */
export const reason = '"message":"(?<reason>.+?\\.)[" ]'
export const price = String.raw`"price":(?<price>[\d.]+)`

/** Asks for a tool that has not been asked for yet, if the other conditions hold. */
export const once = (tool: string, args: JsonObject = {}, when: SampleRule['when'] = {}): SampleRule => ({
  when: { ...when, calls: { ...when.calls, [tool]: 0 } },
  call: [{ tool, args }],
})

/** Passes on why a tool failed. */
export const excuse = (tool: string, words: string): SampleRule => ({
  when: { failed: { [tool]: String.raw`"message":"(?<reason>.+?)(?:\.[" ]|"\})` } },
  say: `${words} {{reason}}.`,
})

/** Like `once`, if the model was sent the tool. */
export const use = (tool: string, args: JsonObject = {}, when: SampleRule['when'] = {}): SampleRule =>
  once(tool, args, { ...when, offered: { [tool]: true } })

/** Answers from a tool's latest observation. */
export const report = (tool: string, pattern: string, say: string): SampleRule => ({
  when: { saw: { [tool]: pattern } },
  say,
})

/** A call that timed out or was interrupted may have taken effect. */
export const unsure = (tool: string, what: string): SampleRule => ({
  when: { failed: { [tool]: 'may or may not' } },
  say: `I cannot tell whether ${what} went through.`,
})

/** The wording of an amount. All sample money is in dollars, so any other unit is not understood. */
export const dollars = (name: string): string => `[$|usd] {${name}:money} [dollars|dollar|usd|bucks|$]`

/** The wording of one of these values, in any letter case. */
export const oneOf = (name: string, values: string[]): string =>
  `(${values.map((value) => `${value} {${name}=${value}}`).join('|')})`

/** The wording of one of these names, or of any other that has a capital. */
export const nameAmong = (name: string, known: string[]): string => `(${oneOf(name, known)}|{${name}:name})`

import { literal, patternOf } from '../../base/pattern'
import { textOf } from '../../base/content'
import type { Context } from '../../trace/context'
import type { ContextItem } from '../../trace/run'
import type { ScriptRule } from '../../scenario/script'
import { bestFit } from './best-fit'
import { compute } from './reply-parts'
import type { Values } from './understand'

type Observation = Extract<ContextItem, { kind: 'observation' }>

/** The message as its topic read it. */
export interface Asked {
  /** The context from the message on. */
  turn: ContextItem[]
  values: Values
  /** What `fits` holds the descriptions against. */
  words: string
}

/** The message's values and the rule's named groups, if all its conditions hold. */
export function valuesIf(
  { when, call }: ScriptRule,
  context: Context,
  { turn, words, ...asked }: Asked,
): Values | null {
  const { system, items, tools, closing } = context
  const values: Values = { ...asked.values }
  const given = new Map(Object.entries(asked.values))
  const says = (pattern: string, text: string) => {
    const filled = pattern.replace(/\{\{(\w+)\}\}/g, (whole, name: string) => literal(given.get(name) ?? whole))
    const found = patternOf(filled).exec(text)
    return found && Object.assign(values, found.groups)
  }
  const matches = (pattern: string, item: ContextItem | undefined) =>
    item && item.kind !== 'model' && says(pattern, textOf(item.content))
  const from = (tool: string) =>
    turn.filter((item): item is Observation => item.kind === 'observation' && item.name === tool)
  const latest = (wanted: Record<string, string> = {}, isError: boolean) =>
    Object.entries(wanted).every(([tool, pattern]) => {
      const observation = from(tool).at(-1)
      return observation?.isError === isError && matches(pattern, observation)
    })
  const isKnowledge = (item: ContextItem) => item.kind === 'memory' || (item.kind === 'observation' && !item.isError)
  const isOffered = (name: string) => !closing && tools.some((tool) => tool.name === name)
  const { knows, fits, calls = {}, offered = {} } = when

  const holds =
    !(closing && call.length > 0) &&
    Object.entries(calls).every(([tool, count]) => from(tool).length === count) &&
    Object.entries(offered).every(([tool, wanted]) => isOffered(tool) === wanted) &&
    (when.system === undefined || says(when.system, system.text)) &&
    (fits === undefined || fits === bestFit(tools, words)) &&
    latest(when.saw, false) &&
    latest(when.failed, true) &&
    (knows === undefined || items.findLast((item) => isKnowledge(item) && matches(knows, item))) &&
    (when.if === undefined || compute(`(${when.if}) ? 1 : 0`, values) === 1)
  return holds ? values : null
}

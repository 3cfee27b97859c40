import { evaluate } from '../text/arithmetic'
import { messageOf } from '../text/input-error'
import { patternOf } from '../text/pattern'
import { withDeadline } from '../text/with-deadline'
import { textOf } from '../trace/content'
import type { Context } from '../trace/context'
import type { ReplyPart } from '../trace/reply'
import type { ContextItem } from '../trace/run'
import type { Script, ScriptRule } from '../trace/setup/script'
import type { Model } from './model'

const NO_RULE =
  'I am the scripted model: I follow a few rules written in this scenario, and none of them covers that message. ' +
  'Try one of the sample messages, or choose a real model in the model picker (`--model` on the command line).'
const OUT_OF_ITERATIONS = 'I used up my iterations before I could finish, so I have no complete answer.'

type Captures = Record<string, string>
type Observation = Extract<ContextItem, { kind: 'observation' }>

/** The first five letters of each word of four or more, which drops most filler words and endings. */
const stemsOf = (text: string) => new Set(text.toLowerCase().match(/(?<!\p{L})\p{L}{4,5}/gu))

/** Of two that fit equally, the first. */
export function bestFit(tools: Context['tools'], message: string): string | undefined {
  const wanted = stemsOf(message)
  const shared = tools.map(({ description }) => [...stemsOf(description)].filter((stem) => wanted.has(stem)).length)
  return tools[shared.indexOf(Math.max(1, ...shared))]?.name
}

const messageIn = ([first]: ContextItem[]): string => (first?.kind === 'user' ? textOf(first.content) : '')

/** The rule's named groups if all its conditions hold. */
function capturesIf(
  { when, call }: ScriptRule,
  { system, items, tools, closing }: Context,
  turn: ContextItem[],
): Captures | null {
  const captures: Captures = {}
  const says = (pattern: string, text: string) => {
    const found = patternOf(pattern).exec(text)
    return found && Object.assign(captures, found.groups)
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
    (fits === undefined || fits === bestFit(tools, messageIn(turn))) &&
    latest(when.saw, false) &&
    latest(when.failed, true) &&
    (knows === undefined || items.findLast((item) => isKnowledge(item) && matches(knows, item)))
  return holds ? captures : null
}

/** Fills `{{name}}` with a captured text, and `{{= a / b}}` with arithmetic on captured numbers. Other braces stay. */
function fill(template: string, captures: Captures): string {
  const numbers = Object.entries(captures).map(([name, text]) => [name, Number(text?.replaceAll(',', ''))] as const)
  return template.replace(/\{\{(=?)([^{}]+)\}\}/g, (whole, isSum: string, inner: string) =>
    isSum
      ? String(evaluate(inner, Object.fromEntries(numbers)))
      : (new Map(Object.entries(captures)).get(inner) ?? whole),
  )
}

function partsOf({ hosted = [], say, call }: ScriptRule, captures: Captures, idPrefix: string): ReplyPart[] {
  // A value that is nothing but arithmetic becomes a JSON number.
  const fillValue = (_: string, value: unknown) =>
    typeof value !== 'string'
      ? value
      : /^\{\{=[^{}]+\}\}$/.test(value)
        ? Number(fill(value, captures))
        : fill(value, captures)
  const calls = call.map(({ tool, args }, index): ReplyPart => {
    const rawArgs = typeof args === 'string' ? fill(args, captures) : JSON.stringify(args, fillValue)
    return { type: 'call', id: `${idPrefix}_${index}`, name: tool, rawArgs }
  })
  const standIns = hosted.map(({ tool, args, result }, index): ReplyPart => ({
    type: 'hosted',
    id: `${idPrefix}_hosted_${index}`,
    name: `stand-in ${tool}`,
    rawArgs: JSON.stringify(args, fillValue),
    result: { standIn: 'No provider ran this. The result is written in the script.', result },
    isError: false,
  }))
  const text: ReplyPart[] = say === undefined ? [] : [{ type: 'text', text: fill(say, captures) }]
  return [...standIns, ...text, ...calls]
}

function reply(script: Script, context: Context): { parts: ReplyPart[]; rule: string | null } {
  const turn = context.items.slice(context.items.findLastIndex((item) => item.kind === 'user'))
  const message = messageIn(turn)
  for (const [topicIndex, topic] of script.entries()) {
    const asked = patternOf(topic.message).exec(message)
    if (!asked) continue
    for (const [index, rule] of topic.rules.entries()) {
      const captures = capturesIf(rule, context, turn)
      if (!captures) continue
      const parts = partsOf(rule, { ...asked.groups, ...captures }, `call_${context.items.length}`)
      return { parts, rule: `script[${topicIndex}].rules[${index}]` }
    }
    break
  }
  return { parts: [{ type: 'text', text: context.closing ? OUT_OF_ITERATIONS : NO_RULE }], rule: null }
}

/** A stand-in for a model that follows the scenario's rules. Like a real one, it knows only its context. */
export const scriptedModel =
  (script: Script, count: (parts: ReplyPart[]) => number): Model =>
  async ({ context, maxOutputTokens = Infinity }) => {
    try {
      const { parts, rule } = withDeadline('A pattern', () => reply(script, context))
      const raw = { model: 'scripted', rule }
      if (count(parts) <= maxOutputTokens) return { parts, finish: 'stop', usage: null, raw }
      const words = textOf(parts).split(/(?= )/)
      const cut = (): ReplyPart[] => [{ type: 'text', text: words.join('') }]
      words.splice(maxOutputTokens)
      while (count(cut()) > maxOutputTokens) words.pop()
      return { parts: cut(), finish: 'length', usage: null, raw }
    } catch (error) {
      const message = `A rule of the scripted model failed (${messageOf(error)}). Check the scenario's script.`
      return { parts: [], usage: null, raw: {}, error: { kind: 'request', message, retryable: false } }
    }
  }

import { messageOf } from '../../base/input-error'
import { literal, patternOf } from '../../base/pattern'
import { withDeadline } from '../../base/with-deadline'
import { textOf } from '../../base/content'
import type { Context } from '../../trace/context'
import type { ReplyPart } from '../../trace/reply'
import type { ContextItem } from '../../trace/run'
import type { Script, ScriptRule } from '../../scenario/script'
import type { Model } from '../model'
import { bestFit, describeFit } from './best-fit'
import { compute, replyPartsOf } from './reply-parts'
import { understand, type Values } from './understand'
import { searchFirst } from './search-first'

type Observation = Extract<ContextItem, { kind: 'observation' }>

/** The message as its topic read it. */
interface Asked {
  /** The context from the message on. */
  turn: ContextItem[]
  values: Values
  /** What `fits` holds the descriptions against. */
  words: string
}

/** The message's values and the rule's named groups, if all its conditions hold. */
function valuesIf({ when, call }: ScriptRule, context: Context, { turn, words, ...asked }: Asked): Values | null {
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

const NO_RULE =
  'I am the scripted model, not an AI. I follow a few rules written in this scenario, and none of them covers that message as a whole, so I will not guess.'
const OUT_OF_ITERATIONS = 'I used up my iterations before I could finish, so I have no complete answer.'

/** The values in a message that belongs to this topic. */
function valuesFor(topic: Script[number], message: string, lastAnswer: string): Values | undefined {
  const { asks = [], followUp } = topic
  const found = topic.message === undefined ? null : patternOf(topic.message).exec(message)
  if (found) return { ...found.groups }
  const wordings = followUp && patternOf(followUp.after).test(lastAnswer) ? [...asks, ...followUp.asks] : asks
  return wordings.length > 0 ? understand(message, wordings, topic.phrases) : undefined
}

/** The first topic that fits, with its place in the script and the message's values. */
function topicFor(script: Script, message: string, lastAnswer: string) {
  for (const [place, topic] of script.entries()) {
    const given = valuesFor(topic, message, lastAnswer)
    if (given) return { place, topic, given }
  }
  return undefined
}

/** A turn's message is read once, however many model calls follow it. */
const readings = new WeakMap<ContextItem, { script: Script; found: ReturnType<typeof topicFor> }>()

function reply(script: Script, context: Context): { parts: ReplyPart[]; rule: string | null } {
  const { items, tools, closing } = context
  const start = items.findLastIndex((item) => item.kind === 'user')
  const before = items[start - 1]
  const first = items[start]
  const message = first?.kind === 'user' ? textOf(first.content) : ''
  const known = first && readings.get(first)
  const found =
    known?.script === script
      ? known.found
      : topicFor(script, message, before?.kind === 'model' ? textOf(before.parts) : '')
  if (first) readings.set(first, { script, found })
  const search = searchFirst(context, found?.topic)
  if (search) return { parts: replyPartsOf(search, { message }, `call_${items.length}`), rule: 'search first' }
  if (found) {
    const { place, topic, given } = found
    const words = `${message} ${topic.related ?? ''}`
    const always = topic.asks && { message, shared: describeFit(tools, words) }
    const asked = { turn: items.slice(start), values: { ...always, ...given }, words }
    for (const [index, rule] of topic.rules.entries()) {
      const values = valuesIf(rule, context, asked)
      if (values)
        return { parts: replyPartsOf(rule, values, `call_${items.length}`), rule: `script[${place}].rules[${index}]` }
    }
  }
  return { parts: [{ type: 'text', text: closing ? OUT_OF_ITERATIONS : NO_RULE }], rule: null }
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

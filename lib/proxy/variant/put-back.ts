import { z } from 'zod'
import { type JsonObject, objectsOf } from '../../base/content'
import { JsonObject as JsonObjectSchema } from '../../base/content-schema'
import { memoize } from '../../base/memoize'
import { objectOf } from '../../import/json'
import type { Wire } from '../send'
import type { EditLog } from '../wires/edit-log'
import { FORMATS, itemsIn, resultItems, withItems } from '../wires/formats'
import { historyOf } from '../wires/history'
import { without } from '../wires/wire-format'
import { mapCalls, mapParts, nameOfCall, partsIn, renamed } from './calls'
import { addResult, type Context, HiddenCall } from './context'
import type { Plan } from './plan'
import { hasThinking, withoutThinking } from './thinking'

/** One reply of the model's, as it goes back to the model. */
export const Round = z.object({ items: z.array(JsonObjectSchema), hidden: z.array(HiddenCall) })
export type Round = z.infer<typeof Round>

/** The replies that the client got as one. */
const Kept = z.object({
  rounds: z.array(Round),
  /** How many messages of the model's the request ended with. They count as part of the same reply. */
  begun: z.int(),
  showedThinking: z.boolean(),
})
type Kept = z.infer<typeof Kept>

const keptIn = memoize((value: JsonObject) => Kept.parse(value))

const unsigned = (part: JsonObject) => without(part, 'thoughtSignature', 'thought_signature')

/** A client may send a reply back without Gemini's signatures, or as the ids of the items that OpenAI has stored. */
function otherForms(wire: Wire, body: JsonObject, shown: JsonObject[]): JsonObject[][] {
  if (wire === 'gemini') return [mapCalls(shown, unsigned)]
  const references = shown.map((item) => (item.call_id ? item : { type: 'item_reference', id: item.id ?? null }))
  return wire === 'responses' && body.store !== false ? [references] : []
}

/** Keeps the rounds under the key that the reply which the client is `shown` will have in its next request. */
export async function keepRounds(log: EditLog, wire: Wire, body: JsonObject, shown: JsonObject[], rounds: Round[]) {
  const items = itemsIn(wire, body)
  const forms = [shown, ...otherForms(wire, body, shown)]
  const replies = forms.flatMap(
    (form) => historyOf(wire, withItems(wire, body, [...items, ...form])).replies.at(-1) ?? [],
  )
  const begun = items.length - (replies[0]?.start ?? 0)
  const kept: Kept = { rounds, begun, showedThinking: hasThinking(shown) }
  await Promise.all([...new Set(replies.map(({ key }) => key))].map((key) => log.write(key, kept)))
}

/** The last round, with the client's own copies of the calls that it saw, since it may have changed or dropped some. */
function lastRound({ items, hidden }: Round, theirs: JsonObject[]): JsonObject[] {
  const calls = partsIn(theirs, (part) => nameOfCall(part) !== undefined)
  return mapCalls(items, (call, place) => {
    if (hidden.some((each) => each.place === place)) return call
    const own = calls.shift()
    if (!own) return []
    const { thoughtSignature, call_id, id } = call
    // OpenAI ties a reasoning item to the id of the item after it.
    return { ...unsigned(own), ...(thoughtSignature && { thoughtSignature }), ...(call_id && id && { id }) }
  })
}

/** Puts the results of hidden calls among those that `after` begins with, in the order of the calls. */
function addResults(wire: Wire, context: Context, calls: HiddenCall[], after: JsonObject[], holders: Set<JsonObject>) {
  const { partsKey } = FORMATS[wire]
  const given = partsKey ? objectsOf(after[0]?.[partsKey]) : after
  const count = given.findLastIndex((part) => holders.has(part)) + 1
  const results = given.slice(0, count)
  for (const call of calls) results.splice(call.place, 0, addResult(wire, context, call))
  if (count === 0 || !partsKey) return [...resultItems(wire, results), ...after.slice(count)]
  return after.with(0, { ...after[0], [partsKey]: [...results, ...given.slice(count)] })
}

function expanded(wire: Wire, context: Context, { rounds, showedThinking }: Kept, theirs: JsonObject[]): JsonObject[] {
  const items = rounds.flatMap((round, index) => {
    if (index === rounds.length - 1) return lastRound(round, theirs)
    return [
      ...round.items,
      ...resultItems(
        wire,
        round.hidden.map((call) => addResult(wire, context, call)),
      ),
    ]
  })
  // A client takes thinking out when it has changed what came before.
  return showedThinking && !hasThinking(theirs) ? withoutThinking(items) : items
}

/** The client's request with every reply that stood for several, or lacked a call, as the model gave it. */
export async function putBack(log: EditLog, wire: Wire, context: Context, { sentNames }: Plan): Promise<Context> {
  const { items: given, replies, observations } = historyOf(wire, context.body)
  const found = await log.read(replies.map(({ key }) => key))
  if (found.size === 0 && sentNames.size === 0) return context
  const holders = new Set(observations.map(({ holder }) => holder))
  const items =
    sentNames.size === 0
      ? given
      : mapParts(given, (part) => {
          const named = renamed(part, sentNames)
          if (holders.has(part)) holders.add(named)
          return named
        })

  const pieces = [items.slice(0, replies[0]?.start)]
  for (const [index, { key, start, end }] of replies.entries()) {
    const after = items.slice(end, replies[index + 1]?.start)
    const kept = found.has(key) ? keptIn(objectOf(found.get(key))) : undefined
    if (kept && start + kept.begun < end) {
      const own = start + kept.begun
      const unanswered = kept.rounds.at(-1)?.hidden ?? []
      pieces.push(items.slice(start, own), expanded(wire, context, kept, items.slice(own, end)))
      pieces.push(unanswered.length > 0 ? addResults(wire, context, unanswered, after, holders) : after)
    } else pieces.push(items.slice(start, end), after)
  }
  return { ...context, body: withItems(wire, context.body, pieces.flat()) }
}

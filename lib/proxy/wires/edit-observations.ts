import { type Json, type JsonObject, listOf } from '../../base/content'
import { objectOf } from '../../import/json'
import { STUB } from '../../policies/policy'
import type { Edit, ModelRequest, Wire } from '../send'
import type { EditLog } from './edit-log'
import { FORMATS, itemsIn, withItems } from './formats'
import { historyOf, type Observation } from './history'
import { keepWritten } from './json-source'
import { mapped, without } from './wire-format'
import { noteBody, withBody } from './with-body'

/** Of each message: the texts that it was last given, and what it became. */
const lastEdits = new WeakMap<JsonObject, { texts: (string | undefined)[]; edited: JsonObject }>()

/** The request with these texts in place of those of its observations. Media stay, except beside the stub of `mask`. */
export function withObservations(wire: Wire, body: JsonObject, given: Map<Observation, string>): JsonObject {
  if (given.size === 0) return body
  const format = FORMATS[wire]
  const { partsKey } = format
  const byHolder = new Map<Json, string>(Array.from(given, ([{ holder }, text]) => [holder, text]))

  function replaced(holder: JsonObject): JsonObject {
    const text = byHolder.get(holder)
    return text === undefined
      ? holder
      : format.withText(text === STUB ? without(holder, 'content', 'output') : holder, text)
  }

  function edited(item: JsonObject): JsonObject {
    const holders = partsKey ? listOf(item[partsKey]) : [item]
    const texts = holders.map((holder) => byHolder.get(holder))
    if (texts.every((text) => text === undefined)) return item
    const last = lastEdits.get(item)
    if (last?.texts.every((text, place) => text === texts[place])) return last.edited
    const made = keepWritten(partsKey ? { ...item, [partsKey]: mapped(holders, replaced) } : replaced(item))
    lastEdits.set(item, { texts, edited: made })
    return made
  }

  return withItems(wire, body, itemsIn(wire, body).map(edited))
}

/** The request with `body`, in which observations have these texts. Each that differs is marked for the record. */
export function withEdits(
  request: ModelRequest,
  body: JsonObject,
  texts: Map<Observation, string>,
  by: Edit['by'],
): ModelRequest {
  // An edited message is written at once, from the bytes of its parts.
  noteBody(request)
  const changed = new Map([...texts].filter(([observation, text]) => text !== observation.text))
  const edits = [...changed.keys()].map(({ id, index, recorded }) => ({ call: id || index, result: recorded, by }))
  return { ...withBody(request, withObservations(request.wire, body, changed)), edits: [...request.edits, ...edits] }
}

/** From now on the model is shown `text` for this observation, which must be of a request as the client sent it. */
export const keepEdit = (log: EditLog, { key }: Pick<Observation, 'key'>, text: string): Promise<void> =>
  log.write(key, { text })

/** The request with every edit that a person has made to its observations. With none, it is the same request. */
export async function withKeptEdits(request: ModelRequest, log: EditLog): Promise<ModelRequest> {
  const body = request.json()
  if (!body) return request
  const { observations } = historyOf(request.wire, body)
  const kept = await log.read(observations.map(({ key }) => key))
  const texts = new Map<Observation, string>()
  for (const observation of observations) {
    const { text } = objectOf(kept.get(observation.key))
    if (typeof text === 'string') texts.set(observation, text)
  }
  return texts.size > 0 ? withEdits(request, body, texts, 'person') : request
}

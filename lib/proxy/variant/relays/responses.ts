import { type Json, type JsonObject, objectsOf } from '../../../base/content'
import { objectOf, stringOf } from '../../../import/json'
import { withField } from '../../wires/wire-format'
import { callShower, mapCalls, nameOfCall, renamed } from '../calls'
import { newNumbering, type NewRelay } from './relay'

const isClosing = ({ type }: JsonObject) => /^response\.(?:completed|incomplete|failed|done)$/.test(stringOf(type))

export const responsesRelay: NewRelay = (filter) => {
  const items = newNumbering()
  /** The closing event repeats the whole output. */
  const output: JsonObject[] = []
  let isFirstRound = true
  /** OpenAI's SDK refuses a stream whose response changes its id, so the first round's stands for all. */
  let id: Json | undefined
  let sequence = 0

  function shown(chunk: JsonObject): JsonObject | undefined {
    id ??= objectOf(chunk.response).id
    if (isClosing(chunk)) {
      const response = objectOf(chunk.response)
      const given = objectsOf(response.output)
      output.push(...mapCalls(given, callShower(filter)))
      const isSame =
        isFirstRound && output.length === given.length && output.every((item, index) => item === given[index])
      return isSame ? chunk : { ...chunk, response: { ...response, id: id ?? null, output: [...output] } }
    }
    if (chunk.response) return isFirstRound ? chunk : undefined
    const item = objectOf(chunk.item)
    const index = chunk.output_index ?? chunk.item_id ?? item.id ?? item.call_id
    if (index === undefined) return chunk
    const place = items.placeOf(index, filter.isHidden(nameOfCall(item) ?? ''))
    if (place === null) return undefined
    const placed = chunk.output_index === undefined ? chunk : withField(chunk, 'output_index', place)
    const name = filter.ownNames.get(stringOf(chunk.name))
    return chunk.item ? withField(placed, 'item', renamed(item, filter.ownNames)) : name ? { ...placed, name } : placed
  }

  return {
    pass(given) {
      const chunk = shown(given)
      if (chunk?.sequence_number === undefined) return chunk ? [chunk] : []
      return [withField(chunk, 'sequence_number', sequence++)]
    },
    isClosing,
    unclosed(chunk) {
      if (chunk.sequence_number !== undefined) sequence--
      return []
    },
    withUsage: (chunk, usage) =>
      isClosing(chunk) ? { ...chunk, response: { ...objectOf(chunk.response), usage } } : chunk,
    nextRound() {
      isFirstRound = false
      items.nextRound()
    },
  }
}

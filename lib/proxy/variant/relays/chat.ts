import { type Json, type JsonObject, listOf, objectsOf } from '../../../base/content'
import { objectOf } from '../../../import/json'
import { mapped, withField, without } from '../../wires/wire-format'
import { nameOfCall, renamed } from '../calls'
import { newNumbering, type NewRelay, newSpacer } from './relay'

export const chatRelay: NewRelay = ({ isHidden, ownNames }) => {
  const calls = newNumbering()
  const spacer = newSpacer()
  /** The id of the call that is open at each index. Some servers give every call the same index, or none. */
  const open = new Map<Json | undefined, Json | undefined>()
  let isFirstRound = true
  let id: Json | undefined

  function shownCall(delta: JsonObject, choice: Json | undefined): JsonObject[] {
    const name = nameOfCall(delta) ?? ''
    // With several choices nothing is hidden, and each numbers its own calls.
    if (choice) return [renamed(delta, ownNames)]
    if (name && (!delta.id || open.get(delta.index) !== delta.id)) {
      calls.forget(delta.index)
      open.set(delta.index, delta.id)
    }
    const place = calls.placeOf(delta.index, isHidden(name))
    return place === null ? [] : [withField(renamed(delta, ownNames), 'index', place)]
  }

  function shownChoice(choice: JsonObject): JsonObject {
    if (!choice.delta) return choice
    // Clients join the texts of all deltas, the role included.
    let delta = isFirstRound ? objectOf(choice.delta) : without(objectOf(choice.delta), 'role')
    if (typeof delta.content === 'string') delta = withField(delta, 'content', spacer.spaced(delta.content))
    if (listOf(delta.tool_calls).length > 0) {
      const shown = mapped(listOf(delta.tool_calls), (call) => shownCall(call, choice.index))
      delta = shown.length > 0 ? withField(delta, 'tool_calls', shown) : without(delta, 'tool_calls')
    }
    return withField(choice, 'delta', delta)
  }

  return {
    pass(chunk) {
      if (!Array.isArray(chunk.choices)) return [chunk]
      id ||= chunk.id
      const shown = withField(chunk, 'choices', mapped(chunk.choices, shownChoice))
      return [isFirstRound || !id ? shown : { ...shown, id }]
    },
    isClosing: ({ choices }) => objectsOf(choices).some((choice) => choice.finish_reason),
    unclosed({ choices, ...chunk }) {
      const going = objectsOf(choices).map((choice) => ({ ...without(choice, 'usage'), finish_reason: null }))
      return going.length > 0 ? [{ ...without(chunk, 'usage', 'x_groq'), choices: going }] : []
    },
    withUsage(chunk, usage) {
      if (objectOf(chunk.x_groq).usage) return { ...chunk, usage, x_groq: { ...objectOf(chunk.x_groq), usage } }
      return chunk.usage ? { ...chunk, usage } : chunk
    },
    nextRound() {
      isFirstRound = false
      open.clear()
      calls.nextRound()
      spacer.nextRound()
    },
  }
}

import { type Json, type JsonObject, listOf, objectsOf } from '../../../base/content'
import { objectOf } from '../../../import/json'
import { withField, without } from '../../wires/wire-format'
import { callShower, mapParts, nameOfCall } from '../calls'
import { type NewRelay, newSpacer } from './relay'

const isClosing = ({ candidates }: JsonObject) => objectsOf(candidates).some(({ finishReason }) => finishReason)
const saysSomething = ({ content }: JsonObject) => objectsOf(objectOf(content).parts).some(({ text }) => text !== '')

export const geminiRelay: NewRelay = (filter) => {
  const spacer = newSpacer()
  let showCall = callShower(filter)
  /** Clients take a new id for a stream that was begun again, so the first round's stands for all. */
  let id: Json | undefined

  function shown(part: JsonObject): JsonObject | JsonObject[] {
    if (nameOfCall(part) !== undefined) return showCall(part)
    return typeof part.text === 'string' && !part.thought ? withField(part, 'text', spacer.spaced(part.text)) : part
  }

  return {
    pass(given) {
      id ??= given.responseId
      const [chunk = given] = mapParts([id && given.responseId ? withField(given, 'responseId', id) : given], shown)
      const [candidate = {}] = objectsOf(chunk.candidates)
      if (chunk === given || !candidate.content || listOf(objectOf(candidate.content).parts).length > 0) return [chunk]
      // The SDKs' chats forget a reply if one of its chunks has no parts. Gemini itself ends with an empty text.
      const content = { role: 'model', parts: [{ text: '' }] }
      return isClosing(chunk) ? [{ ...chunk, candidates: [{ ...candidate, content }] }] : []
    },
    isClosing,
    unclosed(chunk) {
      const going = objectsOf(chunk.candidates).filter(saysSomething)
      const candidates = going.map((candidate) => without(candidate, 'finishReason', 'finishMessage'))
      return going.length > 0 ? [{ ...without(chunk, 'usageMetadata'), candidates }] : []
    },
    withUsage: (chunk, usageMetadata) => ({ ...chunk, usageMetadata }),
    nextRound() {
      showCall = callShower(filter)
      spacer.nextRound()
    },
  }
}

import { type JsonObject, listOf, objectsOf } from '../../../base/content'
import { objectOf } from '../../../import/json'
import { withField, without } from '../../wires/wire-format'
import { callShower, mapParts, nameOfCall } from '../calls'
import { type NewRelay, newSpacer } from './relay'

const isClosing = ({ candidates }: JsonObject) => objectsOf(candidates).some(({ finishReason }) => finishReason)
const saysSomething = ({ content }: JsonObject) => objectsOf(objectOf(content).parts).some(({ text }) => text !== '')

export const geminiRelay: NewRelay = (filter) => {
  const spacer = newSpacer()
  let showCall = callShower(filter)

  function shown(part: JsonObject): JsonObject | JsonObject[] {
    if (nameOfCall(part) !== undefined) return showCall(part)
    return typeof part.text === 'string' && !part.thought ? withField(part, 'text', spacer.spaced(part.text)) : part
  }

  return {
    pass(given) {
      const [chunk = given] = mapParts([given], shown)
      const [candidate = {}] = objectsOf(chunk.candidates)
      if (chunk === given || listOf(objectOf(candidate.content).parts).length > 0) return [chunk]
      // Clients put each chunk's content in their history, where one with no parts is refused.
      return isClosing(chunk) ? [{ ...chunk, candidates: [without(candidate, 'content')] }] : []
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

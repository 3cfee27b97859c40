import { objectOf } from '../../../import/json'
import { withField } from '../../wires/wire-format'
import { nameOfCall, renamed } from '../calls'
import { newNumbering, type NewRelay } from './relay'

export const anthropicRelay: NewRelay = ({ isHidden, ownNames }) => {
  const blocks = newNumbering()
  let isFirstRound = true
  return {
    pass(chunk) {
      if (chunk.type === 'message_start') return isFirstRound ? [chunk] : []
      if (chunk.index === undefined) return [chunk]
      const block = objectOf(chunk.content_block)
      const place = blocks.placeOf(chunk.index, isHidden(nameOfCall(block) ?? ''))
      if (place === null) return []
      const placed = withField(chunk, 'index', place)
      return [chunk.content_block ? withField(placed, 'content_block', renamed(block, ownNames)) : placed]
    },
    isClosing: ({ type }) => type === 'message_delta',
    unclosed: () => [],
    withUsage: (chunk, usage) => (chunk.type === 'message_delta' ? { ...chunk, usage } : chunk),
    nextRound() {
      isFirstRound = false
      blocks.nextRound()
    },
  }
}

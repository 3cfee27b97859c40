import { countParts, countTokens } from '../../cost/count-tokens'
import type { Part } from '../../trace/content'
import type { ReplyPart } from '../../trace/reply'

/** In characters. A file's first texts are counted in full, and the rest from a share of each. */
const EXACT_BUDGET = 2e6
const SHARE = 1 / 16
const WINDOW = 128
const MOST_WINDOWS = 32

export type Counter = (parts: readonly (Part | ReplyPart)[]) => number

/** Counts the tokens of one file's context items. Tokenizing all of a large file would take most of the time. */
export function newCounter(): Counter {
  const exact = { characters: 0, tokens: 0 }

  function count(text: string): number {
    if (exact.characters < EXACT_BUDGET) {
      const tokens = countTokens(text)
      exact.characters += text.length
      exact.tokens += tokens
      return tokens
    }
    if (text.length < WINDOW * 4) return Math.ceil((text.length * exact.tokens) / exact.characters)
    const windows = Math.min(MOST_WINDOWS, Math.ceil((text.length * SHARE) / WINDOW))
    let tokens = 0
    for (let index = 0; index < windows; index++) {
      const start = Math.floor(((index + 0.5) * text.length) / windows - WINDOW / 2)
      // Cutting a window out splits about one token.
      tokens += Math.max(1, countTokens(text.slice(start, start + WINDOW)) - 1)
    }
    return Math.round((tokens * text.length) / (windows * WINDOW))
  }

  return (parts) =>
    parts.reduce((sum, part) => {
      if ('text' in part) return sum + count(part.text)
      return sum + ('rawArgs' in part ? count(part.name) + count(part.rawArgs) : countParts([part]))
    }, 0)
}

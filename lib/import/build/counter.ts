import { countParts, countTokens } from '../../cost/count-tokens'
import { memoize } from '../../base/memoize'
import type { Part } from '../../base/content'
import type { ReplyPart } from '../../trace/reply'
import { roughTokens } from './rough-tokens'

/** In characters. A file's first texts are counted in full, and the rest are estimated. */
const EXACT_BUDGET = 2e6
const SHARE = 1 / 16
const WINDOW = 128
const MOST_WINDOWS = 32

export type Counter = (parts: readonly (Part | ReplyPart)[]) => number

function countSampled(text: string, countExactly: (text: string) => number): number {
  if (text.length < WINDOW * 2) return countExactly(text)
  const windows = Math.min(MOST_WINDOWS, Math.ceil((text.length * SHARE) / WINDOW))
  let tokens = 0
  for (let index = 0; index < windows; index++) {
    const start = Math.floor(((index + 0.5) * text.length) / windows - WINDOW / 2)
    // Cutting a window out splits about one token.
    tokens += Math.max(1, countExactly(text.slice(start, start + WINDOW)) - 1)
  }
  return Math.round((tokens * text.length) / (windows * WINDOW))
}

/**
 * Counts the tokens of one file's context items. Tokenizing all of a large file would take most of the time. A run
 * that is built again as it grows keeps its counts in `known`, by part, or in `knownTexts`.
 */
export function newCounter(known?: WeakMap<Part | ReplyPart, number>, knownTexts?: Map<string, number>): Counter {
  const countExactly = knownTexts ? memoize(countTokens, knownTexts) : countTokens
  let characters = 0
  // The texts that were counted both ways scale the later rough counts. The sums start high so that a few texts cannot.
  const both = { exact: 1000, rough: 1000 }

  function count(text: string): number {
    const rough = roughTokens(text)
    if (characters >= EXACT_BUDGET)
      return rough === undefined
        ? countSampled(text, countExactly)
        : Math.max(Math.sign(rough), Math.round((rough * both.exact) / both.rough))
    characters += text.length
    const exact = countExactly(text)
    if (rough !== undefined) {
      both.exact += exact
      both.rough += rough
    }
    return exact
  }

  function countPart(part: Part | ReplyPart): number {
    if ('text' in part) return count(part.text)
    return 'rawArgs' in part ? count(part.name) + count(part.rawArgs) : countParts([part])
  }

  return (parts) =>
    parts.reduce((sum, part) => {
      const tokens = known?.get(part) ?? countPart(part)
      known?.set(part, tokens)
      return sum + tokens
    }, 0)
}

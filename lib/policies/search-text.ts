import { cutPoint } from './head'
import { literal } from '../base/pattern'

const LINES_AROUND = 2
const CHARACTERS_AROUND = 200
const MOST_WORDS = 12
/** Matches of one word or phrase past this many are not looked for. */
export const MOST_MATCHES = 1000

/** A match with what surrounds it. */
export interface Excerpt {
  at: number
  start: number
  end: number
}

function offsetsOf(text: string, phrase: string, from: number): number[] {
  const pattern = new RegExp(literal(phrase), 'giu')
  pattern.lastIndex = from
  const offsets: number[] = []
  for (const { index } of text.matchAll(pattern)) if (offsets.push(index) === MOST_MATCHES) break
  return offsets
}

function around(text: string, at: number, length: number): Excerpt {
  const whole = (offset: number) => {
    const from = Math.max(0, offset - 16)
    return offset >= text.length ? text.length : from + cutPoint(text.slice(from, offset + 2), offset - from)
  }
  const lead = text.slice(whole(at - CHARACTERS_AROUND), at).split('\n')
  const tail = text.slice(at + length, whole(at + length + CHARACTERS_AROUND)).split('\n')
  return {
    at,
    start: at - lead.slice(-LINES_AROUND - 1).join('\n').length,
    end: at + length + tail.slice(0, LINES_AROUND + 1).join('\n').length,
  }
}

/** Finds a phrase in any letter case. Failing that it finds the phrase's words, and those that come together or are rare lead. */
export function searchText(text: string, phrase: string, from = 0): { excerpts: Excerpt[]; exact: boolean } {
  const excerpts = offsetsOf(text, phrase, from).map((at) => around(text, at, phrase.length))
  if (excerpts.length > 0) return { excerpts, exact: true }

  const words = [...new Set(phrase.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu))]
    .slice(0, MOST_WORDS)
    .map((word) => ({ word, offsets: offsetsOf(text, word, from) }))
  const scored = words.flatMap(({ word, offsets }) =>
    offsets.map((at) => {
      const excerpt = around(text, at, word.length)
      const seen = text.slice(excerpt.start, excerpt.end).toLowerCase()
      const held = words.filter((other) => seen.includes(other.word))
      return {
        excerpt,
        score: held.reduce((sum, other) => sum + Math.log(2 + MOST_MATCHES / (other.offsets.length + 1)), 0),
      }
    }),
  )
  return { excerpts: scored.toSorted((a, b) => b.score - a.score).map(({ excerpt }) => excerpt), exact: false }
}

import { memoize } from '../../base/memoize'

/** Scripts written without spaces, and emoji: each character is a word, and a query finds them side by side. */
const ALONE = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{So}ー`
const STANDS_ALONE = new RegExp(`[${ALONE}]`, 'u')
const IN_WORD = /[\p{L}\p{N}\p{M}]/u
const GAP = String.raw`[^\p{L}\p{N}\p{So}]{0,200}`
const NOT_ASCII = /[^\p{ASCII}]/gu

/** Of a term's words together. A shorter prefix would match too much of the index to be quick. */
const SHORTEST_PREFIX = 3

/** Lower case and without accents, where that keeps its length, so that a place in folded text is one in the original. */
const fold = memoize((character: string) => {
  const bare = character.normalize('NFKD').replace(/[\u0300-\u036f]/g, '')
  const same = (form: string) => form.length === character.length
  return [bare.toUpperCase().toLowerCase(), bare.toLowerCase()].find(same) ?? character
}, new Map())

const spaced = memoize((character: string) => {
  if (STANDS_ALONE.test(character)) return ` ${fold(character)} `
  return IN_WORD.test(character) && !/\p{Variation_Selector}/u.test(character) ? fold(character) : ' '
}, new Map())

export const folded = (text: string): string => text.replace(NOT_ASCII, fold)

/** Text in which only ASCII spaces and punctuation part the words, for an index that knows no more than that. */
export const indexable = (text: string): string => text.replace(NOT_ASCII, spaced).replaceAll('\0', ' ')

/** The words of `indexable` text. */
export const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z\d\u0080-\uffff]+/g) ?? []

/** Words that must stand side by side, as the two of `get_weather`. The last may be only a `prefix`. */
export interface Term {
  words: string[]
  prefix: boolean
}

/** What was typed between spaces, each once. The last word may be unfinished. No character has a special meaning. */
export function termsOf(query: string): Term[] {
  const phrases = query
    .normalize()
    .split(/\s+/)
    .map((piece) => wordsOf(indexable(piece)).join(' '))
    .filter(Boolean)
  return [...new Set(phrases)].map((phrase) => {
    const words = phrase.split(' ')
    return {
      words,
      prefix:
        phrase === phrases.at(-1) && words.join('').length >= SHORTEST_PREFIX && !STANDS_ALONE.test(words.at(-1) ?? ''),
    }
  })
}

/** Find a term in `folded` text: `anywhere`, or `whole` as the index does. */
export function patternsOf({ words, prefix }: Term): Record<'anywhere' | 'whole', RegExp> {
  const source = words.join(GAP)
  const edge = (word = '', look: string) => (STANDS_ALONE.test(word) ? '' : String.raw`(?${look}![\p{L}\p{N}])`)
  return {
    anywhere: new RegExp(source, 'iu'),
    whole: new RegExp(edge(words[0], '<') + source + (prefix ? '' : edge(words.at(-1), '')), 'iu'),
  }
}

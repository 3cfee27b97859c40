import { stemmer } from 'stemmer'

/** Rules that read wording stop here. A longer text is reported as heavy anyway. */
export const MOST_READ = 5000

const FILLER = new Set(
  `a an the of to for in on at by from with and or as is are be it its this that given specified specific single new
  existing one tool function use used using will can allows you`.split(/\s+/),
)

const SAME_VERB = new Map(
  Object.entries({
    get: 'gets fetch fetches retrieve retrieves return returns read reads show shows',
    search: 'searches find finds lookup',
    create: 'creates make makes',
    delete: 'deletes remove removes',
    update: 'updates edit edits modify modifies',
    run: 'runs execute executes perform performs',
  }).flatMap(([verb, others]) => others.split(' ').map((other) => [other, verb] as const)),
)

/** In lower case, with camelCase and snake_case split. Chinese and Japanese have no spaces, so each character is a word. */
export const wordsOf = (text: string): string[] =>
  text
    .slice(0, MOST_READ)
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/[\u3040-\u30ff\u3400-\u9fff]/g, ' $& ')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? []

/** What words mean, roughly: stems, with no filler and one verb for each action. */
export const meaningOf = (words: readonly string[]): Set<string> =>
  new Set(words.filter((word) => !FILLER.has(word)).map((word) => stemmer(SAME_VERB.get(word) ?? word)))

/** The absence of an English phrase proves nothing about a text in another script. */
export function isLatin(text: string): boolean {
  const start = text.slice(0, 500)
  return start.replace(/[^a-z]+/gi, '').length > 10 * (start.match(/[\p{Lo}\u0370-\u052f]/gu)?.length ?? 0)
}

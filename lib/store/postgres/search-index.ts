import { indexable, wordsOf } from '../../trace/listing/search-words'
import type { SearchIndex } from '../sql/database'

/** PostgreSQL refuses a word of over 2 kB, and a row whose different words come to over 1 MB. */
const LONGEST_WORD = 300
const WORDS_PER_ROW = { characters: 200_000, overlap: 150 }

const cut = (word: string) => word.slice(0, LONGEST_WORD)

/** Each row repeats the last words of the one before, so that no phrase falls between two. */
function* rowTexts(words: string[]): Generator<string> {
  for (let start = 0, end = 0; end < words.length; start = Math.max(start + 1, end - WORDS_PER_ROW.overlap)) {
    for (let size = 0; end < words.length && size < WORDS_PER_ROW.characters; end++)
      size += (words[end]?.length ?? 0) + 1
    yield words.slice(start, end).join(' ')
  }
}

/**
 * The index knows which words a row has, and the row's own text whether they stand side by side. PostgreSQL's own phrases
 * would not do: it keeps no position past the 16,383rd word.
 */
const WORDS = "array_to_tsvector(string_to_array(words, ' '))"

export const SEARCH_TABLES = [
  'CREATE TABLE search (run BIGINT NOT NULL, seq BIGINT NOT NULL, words TEXT NOT NULL)',
  'CREATE INDEX search_by_run ON search (run, seq)',
  `CREATE INDEX search_by_word ON search USING gin (${WORDS})`,
]

export const searchIndex: SearchIndex = {
  into: 'search',
  rowsOf: (run, from, texts) =>
    Array.from(rowTexts(wordsOf(indexable(texts.join('\n'))).map(cut)), (words) => [run, from, words]),
  remove: (run, from) => ['DELETE FROM search WHERE run = ? AND seq >= ?', run, from],
  matches({ words, prefix }) {
    // A word holds no ASCII punctuation, so it cannot leave its quotes.
    const query = words.map((word) => `'${cut(word)}'`).join(' & ') + (prefix ? ':*' : '')
    const phrase = ` ${words.map(cut).join(' ')}${prefix ? '' : ' '}`
    // A common word is found by trying the newest runs in turn. The text's test is the quicker there, so it comes first.
    return [
      `run IN (SELECT run FROM search WHERE strpos(concat(' ', words, ' '), ?) > 0 AND ${WORDS} @@ CAST(? AS tsquery))`,
      phrase,
      query,
    ]
  },
}

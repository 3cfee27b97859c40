import { z } from 'zod'
import type { SampleData } from '../../scenario/sample-data'
import { memoize } from '../../base/memoize'
import { builtin } from '../builtin'
import { splitDocument } from './passages'
import { errorResult, jsonResult } from '../tool'
import { pause } from '../../base/pause'

/** Words; in scripts that put no spaces between them, overlapping pairs of characters. */
const tokenize = (text: string): string[] =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu, (run) =>
      [...run].map((character, at, all) => ` ${character}${all[at + 1] ?? ''} `).join(''),
    )
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []

const FILLER = /^(a|an|and|are|at|be|can|do|does|for|how|i|in|is|it|my|of|on|or|the|to|what|when|where|which|who)$/

async function buildIndex(documents: SampleData['documents']) {
  const [{ default: MiniSearch }, { stemmer }] = await Promise.all([import('minisearch'), import('stemmer')])
  const passages = documents.flatMap(splitDocument)
  const stems = new Map<string, string | null>()
  const index = new MiniSearch({
    fields: ['text', 'section', 'source'],
    tokenize,
    processTerm(word) {
      if (!stems.has(word)) stems.set(word, FILLER.test(word.toLowerCase()) ? null : stemmer(word))
      return stems.get(word)
    },
    searchOptions: { prefix: (term) => term.length > 3, fuzzy: (term) => term.length > 4 && !/\d/.test(term) && 1 },
  })
  for (const [id, passage] of passages.entries()) {
    index.add({ id, ...passage })
    await pause()
  }
  return (query: string) => index.search(query).flatMap(({ id }) => passages[Number(id)] ?? [])
}

const indexOf = memoize(buildIndex)

export const searchDocuments = builtin(
  {
    name: 'search_documents',
    description:
      "Searches the user's documents by keyword, and returns the best passages, each with its source and line. Use it " +
      'before answering a question that the documents may cover, and name the source in the answer.',
    args: {
      query: z
        .string()
        .min(1)
        .max(1000)
        .describe('Words that the passage is likely to hold, such as "refund deadline"'),
      limit: z.int().min(1).max(20).default(5).describe('The most passages to return'),
    },
    returns: '{matches, passages: [{source, line, section, text}]}',
    errors: 'no_documents',
    timeoutSeconds: 30,
    retries: 0,
    untrusted: true,
  },
  async ({ query, limit }, { scenario }) => {
    const { documents } = scenario.data
    if (!documents.length) return errorResult('no_documents', 'No documents have been added to this scenario.')
    const found = (await indexOf(documents))(query)
    return jsonResult({ matches: found.length, passages: found.slice(0, limit).map((passage) => ({ ...passage })) })
  },
)

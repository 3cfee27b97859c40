import { z } from 'zod'
import type { SampleData } from '../../scenario/sample-data'
import { memoize } from '../../base/memoize'
import { builtin } from '../builtin'
import { errorResult, jsonResult } from '../tool'
import { pause } from '../../base/pause'
import { tokenize } from './tokenize'

export interface DocumentPassage {
  source: string
  /** Where it starts, counting from 1. */
  line: number
  /** The Markdown heading that it falls under. */
  section?: string
  text: string
}

const MAX_CHARACTERS = 1000
/** A long line breaks after a sentence, or else after a word, or else anywhere. */
const PIECE = /.{1,1000}$|.{200,999}[.!?。](?!\w)|.{200,999}\s|.{1,1000}/gsu

/** Cuts a document at its headings, and between paragraphs or lines, into passages of up to 1,000 characters. */
export function splitDocument({ name, text }: SampleData['documents'][number]): DocumentPassage[] {
  const passages: DocumentPassage[] = []
  let section: string | undefined
  let open: DocumentPassage | undefined
  let inCode = false
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (line.startsWith('```')) inCode = !inCode
    const heading = inCode ? undefined : /^\uFEFF?#{1,6} +(.{1,200})/.exec(line)?.[1]
    if (heading) section = heading.trim()
    if (heading || (!line.trim() && open && open.text.length > MAX_CHARACTERS / 2)) open = undefined
    for (const piece of line.length > MAX_CHARACTERS ? (line.match(PIECE) ?? []) : [line]) {
      if (open && open.text.length + piece.length < MAX_CHARACTERS) open.text += `\n${piece}`
      else if (piece.trim())
        passages.push((open = { source: name, line: index + 1, ...(section && { section }), text: piece }))
    }
  }
  return passages.map((passage) => ({ ...passage, text: passage.text.trim() }))
}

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

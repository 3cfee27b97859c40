import { isJsonObject, type JsonObject } from '../../base/content'
import { memoize } from '../../base/memoize'
import { pause } from '../../base/pause'
import { isAddedTool, MOST_FOUND } from '../../scenario/deferral'
import type { ToolContract } from '../../scenario/tool'
import { offeredArguments } from '../catalog'
import { COMMON_WORDS } from '../documents/rank'
import { tokenize } from '../documents/tokenize'
import { errorResult, jsonResult, type ToolResult } from '../tool'
import { spacedName } from './search-tool'

/** In characters: of a query, and of each of a tool's fields. */
const MOST_ASKED = 1000
const MOST_INDEXED = 5000

/** The names, descriptions and allowed values of a tool's arguments. */
const argumentWords = (tool: ToolContract): string =>
  Object.entries(offeredArguments(tool))
    .flatMap(([name, schema]) => [spacedName(name), ...(isJsonObject(schema) ? [schema.description, schema.enum] : [])])
    .flat()
    .filter((word) => typeof word === 'string')
    .join(' ')

async function buildIndex(all: readonly ToolContract[]) {
  const [{ default: MiniSearch }, { stemmer }] = await Promise.all([import('minisearch'), import('stemmer')])
  const tools = all.filter((tool) => !isAddedTool(tool))
  const index = new MiniSearch({
    fields: ['name', 'server', 'description', 'arguments'],
    tokenize: (text) => tokenize(text.slice(0, MOST_INDEXED)),
    processTerm: (word) => (COMMON_WORDS.has(word.toLowerCase()) ? null : stemmer(word)),
    searchOptions: { boost: { name: 1.5, arguments: 0.4 }, prefix: (term) => term.length > 3 },
  })
  for (const [id, tool] of tools.entries()) {
    const { name, description, source } = tool
    index.add({ id, name: spacedName(name), server: source.server, description, arguments: argumentWords(tool) })
    await pause()
  }
  return {
    names: new Set(tools.map(({ name }) => name)),
    search: (query: string) => index.search(query).flatMap(({ id }) => tools[Number(id)]?.name ?? []),
  }
}

const indexOf = memoize(buildIndex)

export interface Found {
  /** Every tool that matches, best first. */
  ranked: string[]
  /** Those of them that the search loads. */
  found: string[]
}

/** Ranks tools by BM25. A query of exact names finds just those. The index is kept for as long as the list is. */
export async function findTools(tools: readonly ToolContract[], query: string, limit: number): Promise<Found> {
  const { names, search } = await indexOf(tools)
  const asked = query.slice(0, MOST_ASKED)
  const words = [...new Set(asked.split(/[\s,"'`]+/).filter(Boolean))]
  const isAllNames = words.every((word) => names.has(word))
  // Among other words, `search` or `echo` is no more than a word.
  const named = words.filter((word) => names.has(word) && (isAllNames || spacedName(word) !== word))
  const ranked = isAllNames ? named : [...new Set([...named, ...search(asked)])]
  return { ranked, found: ranked.slice(0, Math.min(MOST_FOUND, Math.max(limit, named.length))) }
}

export type SearchAnswer = ToolResult & Found & { query: string }

/** Answers a call of the search tool. Whoever asks then loads `found`. */
export async function answerSearch(
  tools: readonly ToolContract[],
  { query }: JsonObject,
  limit: number,
): Promise<SearchAnswer> {
  if (typeof query !== 'string' || !query.trim()) {
    const refusal = errorResult('no_query', 'Give a query: a few keywords for what the tool should do.')
    return { ...refusal, query: '', ranked: [], found: [] }
  }
  const { ranked, found } = await findTools(tools, query, limit)
  const note =
    found.length > 0
      ? 'These are loaded, best match first. If none fits, search with other words.'
      : 'No tool matches. Search with other words, or answer without a tool.'
  return { ...jsonResult({ found, note }), query, ranked, found }
}

import { isJsonObject, type Json, listOf } from '../../base/content'
import type { ReplyPart } from '../../trace/reply'

const SEARCHES = [
  { name: 'web_search', asked: 'webSearchQueries', source: 'web' },
  { name: 'document_search', asked: 'retrievalQueries', source: 'retrievedContext' },
]

/** On Vertex AI, and before Gemini 3, a search shows only as a note on the finished reply. */
export function groundingParts(grounding: Json): ReplyPart[] {
  if (!isJsonObject(grounding)) return []
  return SEARCHES.flatMap(({ name, asked, source }) => {
    const queries = listOf(grounding[asked])
    const result = listOf(grounding.groundingChunks).filter((chunk) => isJsonObject(chunk) && chunk[source])
    if (queries.length + result.length === 0) return []
    return { type: 'hosted', id: '', name, rawArgs: JSON.stringify({ queries }), result, isError: false }
  })
}

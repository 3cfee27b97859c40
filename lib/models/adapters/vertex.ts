import { createGoogle } from '@ai-sdk/google'
import type { LanguageModelV4, LanguageModelV4ProviderTool } from '@ai-sdk/provider'
import { textAt } from '../../base/json-path'
import type { ProviderConnection } from './adapter'

/** Google's package has no tool for Vertex AI Search. Its other retrieval tool stands in until the request is sent. */
export const documentSearch = (dataStore: string): LanguageModelV4ProviderTool => ({
  type: 'provider',
  id: 'google.vertex_rag_store',
  name: 'document_search',
  args: { ragCorpus: dataStore },
})

function sentTool(tool: unknown): unknown {
  const name = textAt(tool, 'retrieval', 'vertex_rag_store', 'rag_resources', 'rag_corpus')
  if (!name) return tool
  return { retrieval: { vertexAiSearch: name.includes('/engines/') ? { engine: name } : { datastore: name } } }
}

function withDocumentSearch(json: string): string {
  if (!json.includes('"vertex_rag_store"')) return json
  const body: { tools?: unknown[] } = JSON.parse(json)
  return JSON.stringify({ ...body, tools: body.tools?.map(sentTool) })
}

export function vertexModel(id: string, connection: ProviderConnection): LanguageModelV4 {
  const send: typeof fetch = (url, init) =>
    connection.fetch(url, { ...init, body: typeof init?.body === 'string' ? withDocumentSearch(init.body) : undefined })
  const baseURL = `${connection.baseURL.replace(/\/publishers\/google$/, '')}/publishers/google`
  // The name is how the package knows to leave out what Vertex AI refuses, such as call ids.
  return createGoogle({ ...connection, name: 'google.vertex.chat', baseURL, fetch: send }).languageModel(id)
}

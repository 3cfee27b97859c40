import { createGoogle } from '@ai-sdk/google'
import { getGoogleLanguageModelEntry } from '@ai-sdk/google/internal'
import { InputError } from '../../base/input-error'
import { dataStoresOf } from '../../scenario/model'
import { type Adapter, outputLimit, type ProviderConnection, withHosted } from './adapter'
import type { LanguageModelV4, LanguageModelV4ProviderTool } from '@ai-sdk/provider'
import { textAt } from '../../base/json-path'

/** Google's package has no tool for Vertex AI Search. Its other retrieval tool stands in until the request is sent. */
const documentSearch = (dataStore: string): LanguageModelV4ProviderTool => ({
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

function vertexModel(id: string, connection: ProviderConnection): LanguageModelV4 {
  const send: typeof fetch = (url, init) =>
    connection.fetch(url, { ...init, body: typeof init?.body === 'string' ? withDocumentSearch(init.body) : undefined })
  const baseURL = `${connection.baseURL.replace(/\/publishers\/google$/, '')}/publishers/google`
  // The name is how the package knows to leave out what Vertex AI refuses, such as call ids.
  return createGoogle({ ...connection, name: 'google.vertex.chat', baseURL, fetch: send }).languageModel(id)
}

const OUTPUT_LIMITS = { thinking: 65_536, earlier: 8192 }

export const gemini: Adapter = ({ choice, connection, options, budget }) => {
  const id = choice.id.replace(/^(publishers\/google\/)?models\//, '')
  const { tools, reasoning } = getGoogleLanguageModelEntry(id).capabilities.language
  // The package would drop the catalog without a word.
  if (choice.hostedTools?.length && options.tools?.length && !tools.mixed)
    throw new InputError(
      `${id} cannot use provider-run tools together with other tools. Turn one kind off, or pick Gemini 3 or later.`,
    )
  const canThink = Boolean(reasoning.efforts?.length)
  // Asking for thoughts is an error where thinking is off, which is how the lite models start.
  const thinks = canThink && (choice.reasoning ? choice.reasoning !== 'none' : !id.includes('lite'))
  return {
    model: choice.provider === 'vertex' ? vertexModel(id, connection) : createGoogle(connection).languageModel(id),
    options: {
      ...options,
      maxOutputTokens: outputLimit(choice, budget, canThink ? OUTPUT_LIMITS.thinking : OUTPUT_LIMITS.earlier),
      reasoning: canThink ? options.reasoning : undefined,
      providerOptions: thinks ? { google: { thinkingConfig: { includeThoughts: true } } } : undefined,
      tools: withHosted(options, choice, {
        'web-search': { id: 'google.google_search', name: 'web_search', args: {} },
        'code-execution': { id: 'google.code_execution', name: 'code_execution', args: {} },
      }).concat(dataStoresOf(choice).map(documentSearch)),
    },
  }
}

import { expect, test } from 'vitest'
import { sse } from '../../../e2e/support/mock-provider'
import { priceOf } from '../../cost/prices/price-of'
import { parseWith } from '../../base/parse-with'
import { ModelChoice } from '../../scenario/model-schema'
import { listModels } from '../list-models'
import { bodyOf, CHOICES, context, mocked, observed, user } from '../provider.test-support'
import { rawRequest } from '../open-stream'

const COLLECTION = 'projects/shop/locations/global/collections/default_collection'
const dataStore = `${COLLECTION}/dataStores/policies`
const vertex = { provider: 'vertex', id: 'gemini-3.8-flash' }
const searching = { ...vertex, hostedTools: [{ dataStore }] }

test('the key goes in a header, and the address names the publisher once', async () => {
  const path = '/publishers/google/models/gemini-3.8-flash:streamGenerateContent?alt=sse'
  const { ask, mock } = await mocked(vertex, { text: 'Hello.' })
  expect(await ask()).toMatchObject({ parts: [{ text: 'Hello.' }], usage: { inputTokens: 100, outputTokens: 20 } })
  expect(mock.requests[0]).toMatchObject({ path: `/v1${path}`, headers: { 'x-goog-api-key': 'test-key' } })
  for (const baseUrl of [undefined, 'https://aiplatform.googleapis.com/v1/publishers/google/'])
    expect((await rawRequest({ ...vertex, baseUrl }, context())).url).toBe(
      `https://aiplatform.googleapis.com/v1${path}`,
    )
})

test('a call goes back with its signature and without an id, which Vertex AI refuses', async () => {
  const asked = { functionCall: { name: 'add', args: { a: 1 } }, thoughtSignature: 'sealed' }
  const { ask } = await mocked(vertex, {
    body: sse([{ candidates: [{ content: { parts: [asked] }, finishReason: 'STOP' }] }]),
  })
  const { parts } = await ask()
  expect(parts[0].meta).toEqual({ google: { thoughtSignature: 'sealed' } })
  const { contents } = await bodyOf(vertex, context([user('Hello'), ...observed(1, parts)]))
  expect(contents[1].parts).toEqual([asked])
  expect(contents[2].parts[0].functionResponse).not.toHaveProperty('id')
})

test('data stores and search apps are sent beside the catalog, but not in a closing call', async () => {
  const engine = `${COLLECTION}/engines/help`
  const choice = { ...vertex, hostedTools: ['web-search', { dataStore }, { dataStore: engine }] }
  const { tools, toolConfig } = await bodyOf(choice)
  expect(tools).toEqual([
    { googleSearch: {} },
    { retrieval: { vertexAiSearch: { datastore: dataStore } } },
    { retrieval: { vertexAiSearch: { engine } } },
    { functionDeclarations: [expect.objectContaining({ name: 'add' })] },
  ])
  expect(toolConfig).not.toHaveProperty('includeServerSideToolInvocations')
  expect((await bodyOf(choice, { ...context(), closing: true })).tools).toEqual(tools.slice(-1))
})

test.each([[['refund window']], [undefined]])('a search is a step of the reply (queries: %j)', async (queries) => {
  const passage = { retrievedContext: { uri: 'gs://shop/refunds.pdf', title: 'Refunds', text: 'Within 45 days.' } }
  const page = { web: { uri: 'https://example.com' } }
  const groundingMetadata = { retrievalQueries: queries, webSearchQueries: ['law'], groundingChunks: [passage, page] }
  const candidates = [{ content: { parts: [{ text: '45 days.' }] }, finishReason: 'STOP', groundingMetadata }]
  const { ask } = await mocked(searching, { body: sse([{ candidates }]) })
  expect((await ask()).parts).toMatchObject([
    { type: 'hosted', name: 'web_search', result: [page] },
    { type: 'hosted', name: 'document_search', rawArgs: JSON.stringify({ queries: queries ?? [] }), result: [passage] },
    { text: '45 days.' },
  ])
})

test('a data store that cannot be used gets a next step', async () => {
  expect(() => parseWith(ModelChoice, { ...vertex, hostedTools: [{ dataStore: 'policies' }] }, 'It')).toThrow(
    'expected a full name, as in projects/PROJECT',
  )
  await expect(bodyOf({ ...searching, ...CHOICES.gemini })).rejects.toThrow('Google cannot search a data store')
  const error = { code: 403, message: "Permission 'discoveryengine.servingConfigs.search' denied on resource." }
  const { ask } = await mocked(searching, { status: 403, body: { error } })
  expect((await ask()).error.message).toContain('Discovery Engine Viewer')
})

test('its models are offered without a request, and are priced as Google’s', async () => {
  expect((await listModels(vertex, undefined, AbortSignal.abort())).models).toContain(vertex.id)
  const now = Date.parse('2026-12-01')
  expect(priceOf(vertex, now)?.input).toBe(0.75)
  expect(priceOf({ provider: 'azure-responses', id: 'gpt-4o' }, now)?.input).toBe(2.5)
})

import { expect, onTestFinished, test } from 'vitest'
import { startMockProvider } from '../../e2e/support/mock-provider'
import { listModels } from './list-models'

async function list(provider, respond?) {
  const mock = await startMockProvider(() => ({}), respond)
  onTestFinished(mock.close)
  const result = await listModels({ provider, baseUrl: `${mock.url}/` }, 'key', new AbortController().signal)
  return { result, requests: mock.listRequests }
}

test.for(['openai', 'anthropic', 'google', 'ollama'])('lists the models of %s', async (provider) => {
  expect((await list(provider)).result).toEqual({ models: ['mock-large', 'mock-small'] })
})

test('follows pages until a cursor repeats, and leaves out what cannot chat', async () => {
  const pages = [
    ['b', 'text-embedding-3'],
    ['a', 'gpt-4o-mini-tts'],
  ]
  const { result, requests } = await list('anthropic', (_, index) => ({
    body: { data: pages[index].map((id) => ({ id })), has_more: true, last_id: 'b' },
  }))
  expect(result).toEqual({ models: ['a', 'b'] })
  expect(requests.map(({ path }) => path)).toEqual(['/v1/models', '/v1/models?after_id=b'])
  expect(requests[0].headers).toMatchObject({ 'x-api-key': 'key', 'anthropic-version': '2023-06-01' })
})

test("follows Google's pages, and keeps the models that generate content", async () => {
  const pages = [
    { models: [{ name: 'models/aqa', supportedGenerationMethods: ['generateAnswer'] }], nextPageToken: 'a/b' },
    { models: [{ name: 'models/gemini', supportedGenerationMethods: ['generateContent'] }] },
  ]
  const { result, requests } = await list('google', (_, index) => ({ body: pages[index] }))
  expect([result, requests[1].path]).toEqual([{ models: ['gemini'] }, '/v1/models?pageToken=a%2Fb'])
})

test('explains a bad key, and an address that is no model server', async () => {
  expect((await list('groq', () => ({ status: 401 }))).result).toMatchObject({ error: { kind: 'key' } })
  expect((await list('compatible', () => ({ body: '<html>' }))).result).toMatchObject({ error: { kind: 'reply' } })
})

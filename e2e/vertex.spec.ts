import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, expectAccessible, test } from './support/fixtures'
import { sse } from './support/mock-provider'
import { runCli } from './support/server'

const KEY = 'a-made-up-key-of-no-known-shape'
const datastore = 'projects/shop/locations/global/collections/default_collection/dataStores/policies'
const search = { retrieval: { vertexAiSearch: { datastore } } }

const groundingMetadata = {
  retrievalQueries: ['refund window'],
  groundingChunks: [{ retrievedContext: { title: 'Refunds', text: 'Refunds are given within 45 days.' } }],
}
const content = { role: 'model', parts: [{ text: 'You have 45 days.' }] }
const usageMetadata = { promptTokenCount: 1000, candidatesTokenCount: 10 }
const body = sse([{ candidates: [{ content, finishReason: 'STOP', groundingMetadata }], usageMetadata }])

test('a data store that is named in the picker is searched', async ({ page, workbench, mockProvider }) => {
  const mock = await mockProvider(() => ({ body }))
  await workbench.button(/^Model:/).click()
  await page.getByRole('combobox', { name: 'Provider' }).selectOption('Vertex AI')
  await page.getByLabel('Address').fill(mock.url)
  await page.getByLabel('Key', { exact: true }).fill(KEY)
  await workbench.button('gemini-3.8-flash').click()
  await page.getByLabel('Data store to search').fill('policies')
  await expect(workbench.button('Use this model')).toBeDisabled()
  await page.getByLabel('Data store to search').fill(` ${datastore} `)
  await expectAccessible(page)
  await workbench.button('Use this model').click()

  await workbench.send('How long do I have for a refund?')
  await workbench.stopped('answered')
  expect(mock.requests[0].headers['x-goog-api-key']).toBe(KEY)
  expect(mock.requests[0].body.tools).toContainEqual(search)
  await workbench.step(/document_search/).click()
  await expect(workbench.inspector).toContainText('within 45 days')
})

test('a data store is searched from a flag and from a scenario file', async ({ server, mockProvider }) => {
  const mock = await mockProvider(() => ({ body }))
  const file = join(server.home, 'refunds.yaml')
  writeFileSync(
    file,
    `model:\n  provider: vertex\n  id: gemini-3.8-flash\n  hostedTools:\n    - dataStore: ${datastore}\n`,
  )
  for (const args of [[file], ['--model', 'vertex:gemini-3.8-flash', '--data-store', datastore]]) {
    const { stdout } = await runCli(['run', ...args, '--base-url', mock.url, '--message', 'Refunds?', '--json'], {
      env: { GOOGLE_VERTEX_API_KEY: KEY },
    })
    expect(JSON.parse(stdout)).toMatchObject({ answer: 'You have 45 days.', toolCalls: [{ name: 'document_search' }] })
    expect(mock.requests.at(-1)).toMatchObject({ headers: { 'x-goog-api-key': KEY }, body: { tools: [search] } })
  }
})

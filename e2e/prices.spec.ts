import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, expectAccessible, gate, test, Workbench } from './support/fixtures'
import { runCli, startServer, temporaryFolder } from './support/server'

function logOf(model: string) {
  const response = {
    id: `chatcmpl-0000000000000-${model}`,
    model,
    choices: [{ message: { role: 'assistant', content: 'ok' }, finish_reason: 'stop' }],
    usage: { prompt_tokens: 100_000, completion_tokens: 1000 },
  }
  const path = join(temporaryFolder(), 'log.jsonl')
  writeFileSync(path, JSON.stringify({ request: { messages: [{ role: 'user', content: `Hi, ${model}` }] }, response }))
  return path
}

function sendSpan({ url, token }, model: string) {
  const attributes = [
    { key: 'gen_ai.operation.name', value: { stringValue: 'chat' } },
    { key: 'gen_ai.request.model', value: { stringValue: model } },
    { key: 'gen_ai.usage.input_tokens', value: { intValue: 1_000_000 } },
    { key: 'gen_ai.usage.output_tokens', value: { intValue: 0 } },
  ]
  const spans = [{ traceId: 'ab'.repeat(16), spanId: 'cd'.repeat(8), name: 'chat', attributes }]
  return fetch(`${url}/v1/traces`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] }),
  })
}

const json = async (home: string, ...args: string[]) => JSON.parse((await runCli([...args, '--json'], { home })).stdout)

const partsOf = (page) => {
  const dialog = page.getByRole('dialog', { name: 'Prices' })
  const rate = (name) => dialog.getByRole('textbox', { name })
  return {
    dialog,
    rate,
    save: dialog.getByRole('button', { name: 'Save price' }),
    total: page.getByRole('group', { name: 'Run total' }),
  }
}

test('the command line sets a price that a running server and inspect both use', async ({ server, api }) => {
  const { home } = server
  const [{ id }] = (await json(home, 'import', logOf('house-1'))).runs
  expect(await json(home, 'prices')).toMatchObject({ own: [], unpriced: [{ model: 'compatible:house-1', runs: 1 }] })
  for (const bad of [
    ['set', 'house-1', '3'],
    ['set', 'house-1', '-3,1'],
    ['set', 'openai:', '3,15'],
    ['unset', 'x'],
    ['x'],
  ])
    expect((await runCli(['prices', ...bad], { home })).status).toBe(2)

  expect(await json(home, 'prices', 'set', 'house-1', '3,15')).toMatchObject({ pricedRuns: 1 })
  expect((await (await api(`runs/${id}`)).json()).costUsd).toBe(0.315)
  expect((await (await api('prices', { provider: 'compatible', id: 'house-1' })).json()).price.input).toBe(3)
  expect((await json(home, 'inspect', logOf('house-1'))).runs[0].costUsd).toBe(0.315)
  await sendSpan(server, 'house-1')
  const costs = async () => (await (await api('runs')).json()).runs.map(({ costUsd }) => costUsd)
  await expect.poll(costs).toEqual(expect.arrayContaining([0.315, 3]))
  expect((await json(home, 'prices', 'unset', 'house-1')).own).toEqual([])
})

test('a price set on an open run prices it, and never overwrites another unseen', async ({
  page,
  server,
  workbench,
  mockProvider,
}) => {
  const mock = await mockProvider(() => ({ text: 'Noon.', usage: { inputTokens: 1000, outputTokens: 50 } }))
  const { dialog, rate, save, total } = partsOf(page)
  await workbench.useModel(mock.url, { model: 'house-1' })
  await workbench.send('What time is it?')
  await expect(total).toContainText('No price is known for house-1')
  await workbench.button('Set a price').last().click()
  await rate('Input').fill('10')
  await save.click()
  await expect(dialog.getByRole('alert')).toHaveText('Enter the input and the output rate.')
  await rate('Output').fill('20')
  await rate('Cache read').fill('1x')
  await save.click()
  await expect(dialog.getByRole('alert')).toHaveText('Correct the marked rate first.')
  await rate('Cache read').fill('')
  await save.dblclick()
  await expect(dialog.getByRole('status')).toContainText('is saved')
  await expect(total).toHaveText('1,000 in · 50 out · $0.011$10 in, $20 out per million · your price')
  await expectAccessible(page)

  await json(server.home, 'prices', 'set', 'compatible:house-1', '7,7', '--base-url', mock.url)
  await rate('Input').fill('11')
  await save.click()
  await expect(dialog.getByRole('alert')).toContainText('It is now $7 in, $7 out.')
  await save.click()
  await expect(dialog.getByRole('status')).toContainText('is saved')
  await expect(total).toContainText('$0.011')
})

test('Update fetches the list only when pressed, and prices the Runs page', async ({ page }) => {
  const { vendors } = JSON.parse(readFileSync('lib/cost/prices/shipped.json', 'utf8'))
  const prices = [
    { constraint: { start_date: new Date().toISOString().slice(0, 10) }, prices: { input_mtok: 3, output_mtok: 15 } },
  ]
  const published = vendors.map(({ id, address, models }) => ({
    id,
    api_pattern: address,
    model_match: id === 'meta' ? { starts_with: 'house' } : undefined,
    models: [...models.map((model) => model.id), 'house-1'].map((name) => ({
      id: name,
      match: { equals: name },
      prices,
    })),
  }))
  let asked = 0
  const publisher = createServer((_, response) =>
    asked++ ? response.end(JSON.stringify(published)) : response.writeHead(503).end(),
  )
  await once(publisher.listen(0, '127.0.0.1'), 'listening')
  const server = await startServer({ env: { TURNSCOPE_PRICES_URL: `http://127.0.0.1:${publisher.address().port}` } })
  await json(server.home, 'import', logOf('house-1'))
  await new Workbench(page).open(server, '/runs')
  const totals = page.getByRole('region', { name: 'Total cost' })
  await expect(totals).toContainText('1 run of unknown cost')
  expect(asked).toBe(0)

  await totals.getByRole('button', { name: 'Update prices' }).click()
  const { dialog } = partsOf(page)
  await expect(dialog.getByRole('alert')).toContainText('It answered 503. Prices are unchanged.')
  await dialog.getByRole('button', { name: 'Update' }).click()
  await expect(dialog).toContainText('That priced 1 stored run.')
  await expect(totals).toContainText('$0.315 total cost')
  await server.stop()
  publisher.close()
})

test('an old list is offered an update', async ({ page, server, workbench }) => {
  const status = { date: '2020-01-01', stale: true, models: 1, own: [], version: 0 }
  await page.route('**/api/prices/status', (route) => route.fulfill({ json: status }))
  await workbench.open(server, '/calculator?model=openai:gpt-4o')
  await expect(workbench.button('Update prices')).toHaveAttribute('title', 'The price list is from 2020-01-01')
})

test('prices that the browser held move to the server', async ({ page, api, server, workbench }) => {
  const state = {
    'openai:gpt-4o ': { input: 1, output: 2 },
    'compatible:house-1 http://127.0.0.1:9/v1': { input: 3, output: 4 },
  }
  await page.evaluate((held) => localStorage.setItem('turnscope.prices', held), JSON.stringify({ state, version: 0 }))
  await workbench.open(server, '/runs')
  await expect.poll(() => page.evaluate(() => localStorage.getItem('turnscope.prices'))).toBeNull()
  expect((await (await api('prices/status')).json()).own).toMatchObject([
    { model: 'compatible:house-1', baseUrl: 'http://127.0.0.1:9/v1', price: { input: 3 } },
    { model: 'openai:gpt-4o', price: { input: 1 } },
  ])
})

test('a stopped call is unknown on the page', async ({ page, server, workbench, mockProvider }) => {
  const held = gate()
  const first = { calls: [{ name: 'current_time', args: {} }], usage: { inputTokens: 1000, outputTokens: 50 } }
  const mock = await mockProvider((_, index) => (index === 0 ? first : held.closed.then(() => ({ text: 'Noon.' }))))
  await workbench.useModel(mock.url, { model: 'gpt-4o' })
  await workbench.send('What time is it?')
  await expect.poll(() => mock.requests.length).toBe(2)
  await workbench.button('Stop').click()
  await expect(partsOf(page).total).toContainText('≥ $0.003')
  held.open()
  await workbench.open(server, '/runs')
  await expect(page.getByRole('table', { name: 'Runs' }).getByRole('cell', { name: '≥ $0.003' })).toBeVisible()
})

import { readFileSync } from 'node:fs'
import { expect, expectAccessible, gate, test } from './support/fixtures'
import { runCli, startServer } from './support/server'
import { storedText } from '../lib/store/sqlite/stored-text.test-support'

const KEY = 'a-made-up-key-of-no-known-shape'
const search = { calls: [{ name: 'search_memory', args: { query: 'cabin', user: 'u_2002' } }] }

test('a pasted key runs a turn against a provider, and is stored nowhere', async ({
  page,
  server,
  workbench,
  mockProvider,
}) => {
  const replies = [{ text: 'OK' }, { status: 429, headers: { 'retry-after': '0' } }, search, { text: 'It was 1,840.' }]
  const mock = await mockProvider((_, index) => replies[index])

  await workbench.button(/^Model:/).click()
  await page.getByRole('combobox', { name: 'Provider' }).selectOption('Anthropic')
  await page.getByLabel('Address').fill(mock.url)
  await page.getByLabel('Key', { exact: true }).fill(KEY)
  await workbench.button('List models').click()
  await workbench.button('mock-small').click()
  await workbench.button('Test connection').click()
  await expect(page.getByText('mock-small answered in')).toBeVisible()
  await expectAccessible(page)
  await workbench.button('Use this model').click()
  await expect(page.getByText('the cost cap cannot apply. Tokens are capped at 500,000.')).toBeVisible()

  await workbench.send(`What did the cabin cost? By the way, ${KEY}`)
  await workbench.stopped('answered')
  await expect(workbench.step(/Model failed/)).toBeVisible()
  await expect(workbench.step(/identity replaced/)).toBeVisible()
  expect(mock.requests.map(({ headers }) => headers['x-api-key'])).toEqual([KEY, KEY, KEY, KEY])
  expect(JSON.stringify(mock.requests.map(({ body }) => body))).not.toContain(KEY)

  await workbench.step(/^Answers/).click()
  await workbench.tab('Context')
  const { system, messages } = mock.requests[3].body
  const [memory, asked, call, result] = messages.flatMap(({ content }) => content)
  await expect(workbench.inspector.locator('pre')).toHaveText([
    system[0].text,
    memory.text,
    asked.text,
    `${call.name}(${JSON.stringify(call.input)})`,
    result.content,
  ])
  await workbench.tab('Raw')
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    workbench.button('Download the request').click(),
  ])
  expect(JSON.parse(readFileSync(await download.path(), 'utf8'))).toEqual(mock.requests[3].body)

  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(KEY)
  const { stderr } = await server.stop()
  expect(stderr + storedText(server.home)).not.toContain(KEY)
})

test('a bad key says so in plain words, and the turn can be tried again', async ({ workbench, mockProvider }) => {
  const mock = await mockProvider(({ headers }) =>
    headers.authorization === `Bearer ${KEY}` ? { text: 'Hello.' } : { status: 401 },
  )
  await workbench.useModel(mock.url, { key: 'the-wrong-key' })
  await workbench.send('Hi')
  await workbench.stopped('model-error')
  await expect(workbench.chat).toContainText(/key/)
  expect(mock.requests).toHaveLength(1)

  await workbench.useModel(mock.url, { key: KEY })
  await workbench.button('Try again').click()
  await workbench.stopped('answered')
})

test('text streams, and a reload in mid-run misses nothing', async ({ page, workbench, mockProvider }) => {
  const rest = gate()
  const mock = await mockProvider((_, index) =>
    index === 0
      ? search
      : { reasoning: 'Thinking it over now. ', text: 'The cabin was part of 1,840. ', hold: rest.closed },
  )
  await workbench.useModel(mock.url)
  await workbench.send()
  await expect(workbench.chat).toContainText('The cabin was part')
  await page.reload()
  await expect(workbench.chat).toContainText('Thinking it over')
  await expect(workbench.chat).toContainText('The cabin was part')
  await expect(workbench.step(/Booked the/)).toBeVisible()
  rest.open()
  await workbench.stopped('answered')
  await expect(workbench.graph).toContainText('Step 9 of 9')
})

test('a turn can be cancelled and continued', async ({ workbench, mockProvider }) => {
  const mock = await mockProvider((_, index) =>
    index === 0 ? { text: 'Let me think ', hold: gate().closed } : { text: 'Done.' },
  )
  await workbench.useModel(mock.url)
  await workbench.send()
  await expect(workbench.chat).toContainText('Let me')
  await workbench.button('Stop').click()
  await workbench.stopped('cancelled')
  await workbench.button('Continue').click()
  await workbench.stopped('answered')
})

test('a turn that a shutdown cut short is interrupted, and goes on after a restart', async ({
  server,
  workbench,
  mockProvider,
}) => {
  const mock = await mockProvider(
    (_, index) => [search, { text: 'Let me think ', hold: gate().closed }, { text: 'Done.' }][index],
  )
  await workbench.useModel(mock.url)
  await workbench.send()
  await expect(workbench.chat).toContainText('Let me')
  await server.stop()
  await expect(workbench.graph).toContainText('Reconnecting')
  const again = await startServer(server)
  await workbench.stopped('interrupted')
  await workbench.button('Continue').click()
  await workbench.stopped('answered')
  await expect(workbench.chat).toContainText('3 model calls · 1 tool call')
  await again.stop()
})

test("the page follows the command line's run, and can stop it", async ({ page, server, workbench, mockProvider }) => {
  const mock = await mockProvider((_, index) => (index === 0 ? search : { hold: gate().closed }))
  const cli = runCli(['run', 'trip-cost', '--json', '--model', 'compatible:m', '--base-url', mock.url], {
    home: server.home,
  })
  await page.getByRole('link', { name: 'Runs' }).click()
  await page.getByRole('link', { name: /one quarter/ }).click()
  await expect(workbench.step(/Booked the/)).toBeVisible()
  await workbench.button('Stop').click()
  await workbench.stopped('cancelled')
  expect(JSON.parse((await cli).stdout)).toMatchObject({ stopReason: 'cancelled', modelCalls: 2 })
})

test("a model's text stays text", async ({ page, workbench, mockProvider }) => {
  const text = '<img src=x onerror=alert(1)> ![pixel](http://127.0.0.1/pixel.png) [click](javascript:alert(1)) **bold**'
  await workbench.useModel((await mockProvider(() => ({ text }))).url)
  await workbench.send()
  await expect(workbench.chat.locator('strong')).toHaveText('bold')
  await expect(workbench.chat).toContainText('<img src=x')
  await expect(page.locator('main img, main a[href^=javascript]')).toHaveCount(0)
})

test('the chat says why it waits after a rate limit, and for how long', async ({ workbench, mockProvider }) => {
  await workbench.useModel((await mockProvider(() => ({ status: 429, headers: { 'retry-after': '25' } }))).url)
  await workbench.send('Hi')
  await expect(workbench.chat).toContainText(/The model call failed: .+Asking again in \d+ s/)
})

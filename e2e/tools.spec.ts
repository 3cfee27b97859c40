import { text } from 'node:stream/consumers'
import { listen } from '../lib/tools/mcp/http-servers.test-support'
import { expect, expectAccessible } from './support/fixtures'
import { sse } from './support/mock-provider'
import { frameReply } from './support/mock-wires'
import { test } from './support/tools'

test('a pasted catalog of 1,000 tools is searched, and exported in forms that can be dropped back in', async ({
  tools,
  page,
}) => {
  const input_schema = { type: 'object', properties: { city: { type: 'string' } } }
  const catalog = Array.from({ length: 1000 }, (_, index) => ({
    name: `tool_${index}`,
    description: `Does job ${index}.`,
    input_schema,
  }))
  await tools.button('Add Catalog').click()
  await tools.enter({ 'Tool JSON': '{"tools": [' })
  await expect(tools.dialog).toContainText('not valid JSON')
  await tools.enter({ 'Tool JSON': JSON.stringify(catalog) })
  await tools.button('Add the tools').click()
  await expect(page.getByRole('region', { name: 'Next turn' })).toContainText('sends 1,000 tools')
  expect(await tools.list.getByRole('listitem').count()).toBeLessThan(100)
  await tools.list.hover({ position: { x: 20, y: 20 } })
  await page.mouse.wheel(0, 50_000)
  await expect(tools.row('tool_999')).toBeInViewport()
  await tools.enter({ 'Search the catalog': 'JOB 777' })
  await expect(tools.list.getByRole('button')).toHaveText([/^tool_777≈ \d+ tokens/])
  await tools.call('tool_777', { city: 'Oslo' })
  await expect(tools.result).toContainText('A canned result')

  for (const form of ['MCP tools/list', 'OpenAI', 'Anthropic', 'Gemini']) {
    await tools.button('Export the catalog').click()
    await tools.field('Form').selectOption({ label: form })
    const [download] = await Promise.all([page.waitForEvent('download'), tools.button('Download').click()])
    await tools.button('Close').click()
    const dataTransfer = await page.evaluateHandle(
      (json) => {
        const transfer = new DataTransfer()
        transfer.items.add(new File([json], 'tools.json'))
        return transfer
      },
      await text(await download.createReadStream()),
    )
    await tools.list.dispatchEvent('drop', { dataTransfer })
    await expect(tools.dialog).toContainText('Replaces the description and schema of: tool_0, tool_1,')
    await tools.button('Cancel').click()
  }
})

test('a JavaScript tool, a hand-answered tool and an agent answer in a turn', async ({
  tools,
  workbench,
  page,
  mockProvider,
}) => {
  await tools.write('double', 'javascript', { Code: 'return args.n * 2' })
  await tools.button('Add an argument').click()
  await tools.button('Add the tool').click()
  await expect(tools.dialog.getByRole('alert')).toContainText('Argument 1 has no name')
  await tools.enter({ 'Argument name': 'n' })
  await tools.field('Type').selectOption('Number')
  await expectAccessible(page)
  await tools.add('double')
  await tools.write('ask_me', 'hand')
  await tools.add('ask_me')
  await tools.write('helper', 'agent', { 'Its system prompt': 'You double things.' })
  await tools.field('Use of double').selectOption('only')
  await tools.add('helper')
  await expect(tools.field('Timeout, seconds')).toHaveValue('300')

  const replies = [
    { calls: [{ name: 'helper', args: { task: 'Double 21.' } }] },
    { calls: [{ name: 'double', args: { n: 21 } }] },
    { text: 'It is 42.' },
    { calls: [{ name: 'ask_me', args: {} }] },
    { text: 'Confirmed.' },
  ]
  const mock = await mockProvider((_, index) => replies[index])
  await workbench.useModel(mock.url)
  await tools.button('Try in the playground').click()
  await workbench.send('Double 21, then ask me.')
  await tools.enter({ 'What the tool returns': 'Looks right.' })
  await tools.button('Return it').click()
  await workbench.stopped('answered')
  const sent = mock.requests.map(({ body }) => [
    body.tools.map((tool: any) => tool.function.name).join(),
    body.messages.at(-1).content,
  ])
  expect(sent.slice(1)).toEqual([
    ['double', 'Double 21.'],
    ['double', '42'],
    ['ask_me,helper', 'It is 42.'],
    ['ask_me,helper', 'Looks right.'],
  ])
  const inner = workbench.graph.locator('[data-kind=call]', { hasText: 'double', hasNotText: 'helper' })
  await expect(inner).toHaveCount(0)
  await workbench.step('Steps of the sub-agent helper').click()
  await expect(inner).toBeVisible()

  await workbench.tab('Faults')
  await tools.button('Add a fault').click()
  await (await workbench.setup('Tools')).getByRole('link', { name: 'Add your own tools' }).click()
  await tools.open('double', 'Contract')
  await tools.button('Edit').click()
  await tools.enter({ Name: 'twice' })
  await tools.button('Save the tool').click()
  await expect(tools.row('twice')).toContainText('agents only')
  await tools.button('Remove the tool').click()
  await tools.button('Remove').click()
  await tools.button('YAML').click()
  const yaml = await tools.copyCode('Scenario YAML')
  expect(yaml).toMatch(/name: helper/)
  expect(yaml).not.toMatch(/twice|faults|overrides/)
})

test('an HTTP tool keeps its key out of the scenario, and built-in tools search documents and run code', async ({
  tools,
  page,
}) => {
  const site = await listen((_: unknown, response: any) => response.end('Sunny'))
  try {
    await tools.write('weather', 'http', {
      Address: `${site.origin}/forecast/{city}`,
      Headers: 'Authorization: Bearer horse-battery',
    })
    await tools.field('Write JSON Schema').check()
    await tools.enter({ 'Argument schema': '{"type": "object", "properties": {"city": {"type": "string"}}}' })
    await tools.add('weather')
    await expect(page.getByRole('tabpanel', { name: 'Contract' })).toContainText('Bearer ${WEATHER_AUTHORIZATION}')
    await tools.open('weather', 'Call by hand')
    await tools.field('Write JSON').check()
    await tools.enter({ 'Arguments as JSON': '{"city": "São Paulo"}' })
    await tools.button('Call').click()
    await expect(tools.result).toContainText('Sunny')
    expect(site.requests).toMatchObject([
      { url: '/forecast/S%C3%A3o%20Paulo', headers: { authorization: 'Bearer horse-battery' } },
    ])
  } finally {
    site.stop()
  }

  await tools.button('Add Built-in').click()
  await tools.field('run_code').check()
  await tools.field('search_documents').check()
  const file = {
    name: 'policy.md',
    mimeType: 'text/markdown',
    buffer: Buffer.from('# Refunds\nRefunds take nine days.'),
  }
  await tools.dialog.locator('input[type=file]').setInputFiles(file)
  await expect(tools.button('Remove policy.md')).toBeVisible()
  await tools.button('Done').click()
  await tools.call('search_documents', { 'query (required)': 'refund' })
  await expect(tools.result).toContainText(/policy\.md.*nine days/)
  await tools.call('run_code', { 'code (required)': '2n ** 70n' })
  await expect(tools.result).toContainText('1180591620717411303424')
})

test('with no key, the person plays the model with a tool of their own', async ({ tools, workbench, page }) => {
  await tools.write('weather', 'canned', { Result: 'Sunny' })
  await tools.add('weather')
  await tools.button('Play the model').click()
  await workbench.send('How is the weather?')
  await tools.button('Write the reply').click()
  await tools.dialog.getByRole('button', { name: /^weather/ }).click()
  await tools.button('Ask for it').click()
  await expect(page.locator('[data-kind=observe]')).toContainText('Sunny')
})

test("a provider-run tool is off by default, and drawn on the model's side of the line", async ({
  workbench,
  page,
  mockProvider,
}) => {
  const searched = {
    type: 'web_search_call',
    id: 'ws_1',
    status: 'completed',
    action: { type: 'search', query: 'cabins' },
  }
  const events = ['added', 'done'].map((step) => ({
    type: `response.output_item.${step}`,
    output_index: 9,
    item: searched,
  }))
  const mock = await mockProvider((request, index) => {
    if (index > 0) return { text: 'Found it.' }
    const [first, ...rest] = frameReply(request, { calls: [{ name: 'current_time', args: {} }] }, 0).flat()
    return { body: sse([first, ...events, ...rest]) }
  })
  await workbench.useModel(mock.url, { provider: 'OpenAI', key: 'synthetic-key' })
  await workbench.setup('Model settings')
  const search = page.getByRole('switch', { name: 'Web search, run by the provider' })
  await expect(search).not.toBeChecked()
  await search.check()
  await workbench.send('Find a cabin.')
  await workbench.stopped('answered')
  expect(mock.requests[0].body.tools).toContainEqual(expect.objectContaining({ type: 'web_search' }))
  const boxOf = async (kind: string) => (await workbench.graph.locator(`[data-kind=${kind}]`).first().boundingBox())!
  const [hosted, decide, guard] = await Promise.all(['hosted', 'decide', 'guard'].map(boxOf))
  expect(hosted.x).toBeGreaterThanOrEqual(decide.x)
  expect(hosted.x + hosted.width).toBeLessThan(guard.x)
})

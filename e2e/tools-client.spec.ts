import { serveEverything } from '../lib/tools/mcp/everything.test-support'
import { expect, expectAccessible } from './support/fixtures'
import { test } from './support/tools'

test("a server's resources, prompts, instructions, forms and sampling are all tried in the page", async ({
  tools,
  workbench,
  page,
  mockProvider,
}) => {
  await page.setViewportSize({ width: 1280, height: 800 })
  const everything = await serveEverything('streamableHttp')
  try {
    await tools.addServer(everything.url)
    await expect(tools.connection).toHaveText('connected')
    await tools.field('Side effect of every tool').selectOption('read-only')

    await workbench.tab('Resources')
    await page.getByRole('button', { name: /^architecture.md/ }).click()
    await expect(page.getByRole('region', { name: 'architecture.md' })).toContainText('# Everything Server')
    await page.getByRole('button', { name: /^Dynamic Text Resource/ }).click()
    await tools.enter({ resourceId: '7' })
    await tools.button('Read').click()
    await expect(page.getByText(/^Resource 7: /)).toBeVisible()
    await workbench.tab('Prompts')
    await page.getByRole('button', { name: /args-prompt/ }).click()
    await tools.enter({ 'city (required)': '<b>Oslo</b>' })
    await tools.button('Get the prompt').click()
    await expect(page.getByText('weather in <b>Oslo</b>')).toBeVisible()
    await expectAccessible(page)
    await workbench.tab('About')
    await expect(page.getByRole('tabpanel', { name: 'About' }).getByText(/tokens on every model call/)).toBeVisible()

    await tools.call('trigger-elicitation-request')
    const form = page.getByRole('region', { name: /asks you$/ })
    await expect(form.getByLabel('Integer', { exact: true })).toHaveValue('42')
    await form.getByRole('button', { name: 'Send' }).click()
    await expect(form).toContainText('The form cannot be sent')
    await expectAccessible(page)
    await form.getByLabel('String (required)').fill('Ada')
    await form.getByRole('button', { name: 'Send' }).dblclick()
    await tools.outcome('ok')
    await expect(tools.result).toContainText('Name: Ada')

    await tools.call('trigger-long-running-operation', { duration: '30', steps: '300' })
    await expect(tools.result.getByRole('progressbar')).toBeVisible()
    await tools.button('Stop').click()

    const calls = [
      { name: 'trigger-url-elicitation', args: { url: `${everything.url}/pay` } },
      { name: 'trigger-sampling-request', args: { prompt: 'A poem' } },
    ]
    const mock = await mockProvider(
      (_, index) => [{ calls: [calls[0]] }, { calls: [calls[1]] }, { text: 'Roses.' }][index] ?? { text: 'Done.' },
    )
    await workbench.useModel(mock.url)
    await tools.button('Try in the playground').click()
    await workbench.send('Go.')
    await expect(page.getByRole('region', { name: /to open a link/ })).toContainText(`${everything.url}/pay`)
    await page.reload()
    await expect(tools.button('Decline')).toBeEnabled()
    await tools.button('Decline').click()
    await expect(page.getByRole('region', { name: /to use your model/ })).toContainText('A poem')
    expect([mock.requests.length, page.context().pages().length]).toEqual([2, 1])
    await tools.button('Allow').click()
    await workbench.stopped('answered')
    expect(mock.requests[0].system).toContain('# Instructions from the MCP server')
    expect(mock.requests[2]).toMatchObject({ system: 'You are a helpful test server.', tools: [] })
    expect(mock.requests[3].items.at(-1).text).toContain('Roses.')
    await workbench.tab('Observations')
    await workbench.tab('By kind')
    await expect(page.getByText(/^Instructions of /)).toBeAttached()
  } finally {
    await everything.stop()
  }
})

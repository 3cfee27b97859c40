import { expect, test } from '../../e2e/support/fixtures'
import { script } from '../../e2e/support/mock-provider'
import { runCli } from '../../e2e/support/server'

test('step', async ({ page, server, workbench, mockProvider }) => {
  await page.setViewportSize({ width: 1280, height: 720 })
  const asking = (city) => ({ calls: [{ name: 'get_weather', args: { city } }] })
  const { env } = await mockProvider(script(asking('Oslo'), asking('Rome'), { text: 'Done.' }))
  const agent = [process.execPath, 'e2e/clients/sdk-agent.js', 'anthropic']
  const recorded = runCli(['record', '--step', '--no-open', '--', ...agent], { home: server.home, env })
  await page.getByRole('link', { name: 'Runs' }).click()
  await page.getByRole('link', { name: 'Step through it' }).click()
  const held = page.getByRole('region', { name: 'Held exchange' })
  for (const text of ['weather in Oslo', 'Asks for', 'Snow in Oslo', 'Asks for']) {
    await expect(held).toContainText(text)
    await workbench.button('Step').click()
  }
  await held.getByRole('textbox').fill('Error: the weather service is down.')
  await expect(workbench.graph).toContainText('Rome')
  await page.screenshot({ path: 'docs/images/step.png', animations: 'disabled' })
  await workbench.button('Stop').click()
  await recorded
})

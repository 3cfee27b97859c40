import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, expectAccessible, test } from './support/fixtures'
import { runCli, temporaryFolder } from './support/server'

test('tools are deferred in Setup, found by a search, and shown with what that cost', async ({ workbench, page }) => {
  await workbench.scenario('Trip cost')
  const fold = await workbench.setup('Tool search')
  await expect(fold).toContainText('Every call carries 5 tools')
  await fold.getByRole('switch', { name: 'Defer tools behind a search' }).click()
  await fold.getByLabel('Keep a tool loaded').selectOption('calculate')
  await expect(fold).toContainText('The first call carries')
  await expectAccessible(page)

  await workbench.send('How much is one quarter of what my trip cost?')
  await workbench.stopped('answered')
  await expect(workbench.chat).toContainText('460')
  await workbench.step(/Loaded 1 tool/).click()
  await expect(workbench.inspector.getByRole('list', { name: 'Tools found' })).toContainText(/search_memory.*loaded/)
  await expect(workbench.inspector).toContainText('2 of 5 tools')
  await expect(page.getByText(/^Deferring .* Searching took 1 more call/)).toBeVisible()
  await expectAccessible(page)
})

test('a trial tells a tool that is not found from one that is picked', async ({ server, workbench, page }) => {
  const folder = temporaryFolder()
  const [catalog, cases] = [join(folder, 'tools.json'), join(folder, 'cases.csv')]
  const tools = { get_forecast: 'Tells the weather.', post_note: 'Posts data.' }
  writeFileSync(catalog, JSON.stringify(Object.entries(tools).map(([name, description]) => ({ name, description }))))
  writeFileSync(cases, 'prompt,tool\nWeather in Oslo,get_forecast\nEmail my landlord,post_note\n')
  const { stdout } = await runCli(['trial', cases, '--catalog', catalog, '--defer', '--json'], { home: server.home })
  const { id, variants } = JSON.parse(stdout)
  expect(variants).toMatchObject([{ passed: 1, found: { count: 1, of: 2 } }])

  await workbench.open(server, `/experiments?id=${id}`)
  await page.getByRole('table', { name: 'Pass rate' }).getByRole('button', { name: '1 of 2' }).click()
  await expect(page.getByRole('list', { name: 'Decisions' })).toContainText(/“Email my landlord” → nothing.*matched no/)
})

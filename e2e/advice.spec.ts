import { expect, expectAccessible, test } from './support/fixtures'
import { runCli } from './support/server'
import { importWastefulSessions } from './support/wasteful-sessions'

test('advice says what to change, with the text to paste and the step that shows it', async ({
  page,
  server,
  workbench,
}) => {
  const cli = async (...args: string[]) => (await runCli(args, { home: server.home })).stdout
  await importWastefulSessions(server)
  const { advice, costUsd } = JSON.parse(await cli('report', '--json'))
  expect(advice).toHaveLength(3)
  expect(advice.reduce((sum, { savesUsd }) => sum + savesUsd, 0)).toBeLessThan(costUsd)
  expect(await cli('report')).toContain('Paste into CLAUDE.md:')

  await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
  await page.setViewportSize({ width: 1280, height: 800 })
  await workbench.open(server, '/runs')
  await page.getByRole('tab', { name: 'Advice 3' }).click()
  const items = page.getByRole('list', { name: 'Advice' }).getByRole('button')
  await expect(items).toContainText(advice.map(({ title }) => title))
  await items.last().click()
  const chosen = page.getByRole('region', { name: 'Chosen advice' })
  await expect(chosen).toContainText('Edit failed 4 times with “File has not been read yet')
  await expect(chosen).toContainText('This is a guess')
  await chosen.getByRole('button', { name: 'Copy' }).click()
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(advice[2].paste[0].text)
  await expectAccessible(page)

  await expect(chosen.getByRole('link', { name: 'Mend the feed' })).toBeInViewport()
  await chosen.getByRole('link', { name: 'Mend the feed' }).click()
  await expect(workbench.inspector).toContainText('File has not been read yet')
  await page.goBack()
  await expect(chosen).toContainText('Edit failed 4 times')

  await page.getByRole('searchbox').fill('feed')
  await expect(items).toHaveCount(2)
  await items.last().click()
  await chosen.getByRole('link', { name: 'Try a slimmer version' }).click()
  await expect(page).toHaveURL(/\/experiments/)
})

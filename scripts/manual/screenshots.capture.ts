import { readFileSync } from 'node:fs'
import type { Locator, Page } from '@playwright/test'
import { SESSION } from '../../components/run/table/session.test-support'
import { expect } from '../../e2e/support/fixtures'
import { script } from '../../e2e/support/mock-provider'
import { runCli, type TestServer } from '../../e2e/support/server'
import { test } from '../../e2e/support/tools'
import { storeTrace } from '../../e2e/support/turns'
import { EVERYTHING } from '../../lib/tools/mcp/everything.test-support'

async function shoot(target: Page | Locator, name: string) {
  await target.screenshot({ path: `docs/images/${name}.png`, animations: 'disabled' })
}

async function storeRun({ home }: TestServer, ...args: string[]): Promise<string> {
  return JSON.parse((await runCli(['run', ...args, '--json'], { home })).stdout).id
}

test('playground', async ({ page, workbench }) => {
  await page.setViewportSize({ width: 1440, height: 900 })
  await workbench.send()
  await workbench.stopped('answered')
  await workbench.step(/^search_memory/).click()
  await expect(workbench.inspector).toContainText('Booked the flights')
  await page.mouse.move(0, 0)
  await shoot(page, 'playground')
})

test('bill', async ({ page, server, workbench }) => {
  // Only the bill is shot, and it has more room in a larger window.
  await page.setViewportSize({ width: 1680, height: 1050 })
  await workbench.open(server, `/?run=${await storeRun(server, 'fat-vs-sliced')}`)
  await expect(page.getByRole('list', { name: 'Findings' })).toBeVisible()
  await page.mouse.move(0, 0)
  await shoot(page.getByRole('region', { name: 'Totals' }), 'bill')
})

test('recorded', async ({ page, server, workbench, mockProvider }) => {
  const asks = { calls: [{ name: 'get_weather', args: { city: 'Oslo' } }] }
  const { env } = await mockProvider(script(asks, { text: 'It is snowing in Oslo.' }))
  const agent = [process.execPath, 'e2e/clients/sdk-agent.js', 'anthropic']
  const { stdout } = await runCli(['record', '--json', '--', ...agent], { home: server.home, env })
  await page.setViewportSize({ width: 1280, height: 800 })
  await workbench.open(server, `/?run=${JSON.parse(stdout).runs[0].id}`)
  await workbench.step(/^Answers/).click()
  await workbench.tab('Raw')
  await expect(workbench.inspector).toContainText('max_tokens')
  await page.mouse.move(0, 0)
  await shoot(page, 'recorded')
})

test('table', async ({ page, server, workbench }) => {
  await page.setViewportSize({ width: 1440, height: 900 })
  await workbench.open(server, `/?run=${await storeTrace(server, SESSION)}`)
  await workbench.tab('Flame')
  await page.getByRole('row', { name: /^Edit/ }).last().click()
  await expect(workbench.inspector).toContainText('Updated.')
  await page.mouse.move(0, 0)
  await shoot(page, 'table')
})

test('diff', async ({ page, server, workbench }) => {
  const [a, b] = [
    await storeRun(server, 'trip-cost'),
    await storeRun(server, 'trip-cost', '--fault', 'calculate:throw'),
  ]
  await workbench.open(server, `/diff?a=${a}&b=${b}`)
  await expect(page.getByRole('main')).toContainText('calculate')
  await shoot(page, 'diff')
})

test('lint', async ({ page, tools }) => {
  await tools.button('Add Catalog').click()
  await tools.field('Tool JSON').fill(readFileSync('docs/examples/tools.json', 'utf8'))
  await tools.button('Add the tools').click()
  await tools.open('get_forecast', 'Wording')
  await expect(page.getByRole('list', { name: 'Findings on Description' })).toBeVisible()
  await shoot(page, 'lint')
})

test('elicitation', async ({ page, tools }) => {
  await tools.addServer([EVERYTHING.command, ...EVERYTHING.args].map((word) => `"${word}"`).join(' '))
  await tools.field('Side effect of every tool').selectOption('read-only')
  await tools.call('trigger-elicitation-request')
  await expect(tools.button('Send')).toBeEnabled()
  await shoot(page, 'elicitation')
})

test('experiment', async ({ page, workbench }) => {
  await page.getByRole('link', { name: 'Experiments' }).click()
  await workbench.button('Run the ready experiment').click()
  await expect(page.getByRole('status', { name: 'Status' })).toHaveText('Finished', { timeout: 50_000 })
  await expect(page.getByRole('status', { name: 'Verdict' })).toContainText('more tasks')
  await shoot(page, 'experiment')
})

test('slices', async ({ page, server, workbench }) => {
  await runCli(['record', '--scripted', 'sample-agent', '--', 'node', 'dist/sample-agent.mjs'], { home: server.home })
  await workbench.open(server, '/runs?tab=Tools')
  await workbench.button('Find a slice of list_orders').click()
  await page.getByLabel('Command').fill('node dist/sample-agent.mjs {message}')
  await page.getByLabel('Command').blur()
  await page.mouse.move(0, 0)
  await shoot(page.getByRole('dialog'), 'slices')
})

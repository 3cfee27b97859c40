import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Locator, Page } from '@playwright/test'
import { SESSION } from '../components/run/table/session.test-support'
import { expect, expectAccessible, gate, test } from './support/fixtures'
import { runCli, temporaryFolder } from './support/server'
import { begin, eventsOf, modelAt, reading, storeTrace } from './support/turns'

test.use({ viewport: { width: 1280, height: 800 } })

const gridOf = (page: Page) => page.getByRole('treegrid', { name: 'Calls' })
const lineOf = (page: Page, name: RegExp) => gridOf(page).getByRole('row', { name })
const currentOf = (page: Page) => gridOf(page).getByRole('row', { selected: true })

/** The texts that an ellipsis cuts short. */
const cutShort = (texts: Locator) =>
  texts.evaluateAll((all) => all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.textContent))

test('a long run opens in the table, which folds, sorts and filters by keyboard and keeps its address', async ({
  page,
  server,
  workbench,
}) => {
  await workbench.open(server, `/?run=${await storeTrace(server, SESSION)}`)
  await expect(currentOf(page)).toContainText('Edit')
  await expect(workbench.inspector).toContainText('- rate = 4+ rate = 5')
  await expect(workbench.inspector.locator('.code-box .text-guard')).toHaveText(['4', '5'])
  await expect(workbench.chat).toContainText('/fix shipping rates')
  await page.keyboard.press('Home')
  await expect(gridOf(page).getByRole('row').nth(31)).toBeInViewport({ ratio: 1 })
  await expectAccessible(page)

  for (const key of ['ArrowDown', 'ArrowLeft']) await page.keyboard.press(key)
  await expect(currentOf(page)).toHaveAccessibleName(/^Task Find the rates 30 calls ok .*\$1\.\d{4}/)
  await expect(workbench.inspector).toContainText('What the sub-agent cost')
  await expect(gridOf(page).getByRole('row')).toHaveCount(10)
  await lineOf(page, /^Bash/).locator('[data-fold]').click()
  await expect(gridOf(page).getByRole('row')).toHaveCount(13)
  await workbench.button('Fold sub-agents and repeats').click()
  await expect(gridOf(page).getByRole('row')).toHaveCount(10)
  await lineOf(page, /^Read \/shop ?\/page.png/).click()
  await expect(workbench.inspector.getByRole('img', { name: 'What the tool returned' })).toBeVisible()

  await workbench.button('Size').press('Enter')
  await page.getByRole('searchbox', { name: 'Filter the calls' }).fill('read rates')
  await expect(page.getByRole('status', { name: 'Calls shown' })).toContainText('3 of 39 calls')
  await expect(page).toHaveURL(/step=\d+.*view=table.*sort=-size.*find=read\+rates/)
  const before = page.url()
  await gridOf(page).getByRole('row').last().click()
  await expect(page).not.toHaveURL(before)
  await page.reload()
  await expect(gridOf(page).getByRole('row')).toHaveCount(4)
  await expect(gridOf(page).getByRole('row').last()).toHaveAttribute('aria-selected', 'true')

  await workbench.button('Graph').click()
  await expect(page.locator('[data-step][aria-current]')).toContainText('Read rates.ts')
  await expect(workbench.graph).not.toContainText('Guard')
  await page.getByRole('slider', { name: 'Jump to a row' }).press('End')
  await expect(workbench.step(/It does\./)).toBeInViewport()
  await expect(page).toHaveURL(/view=graph/)
})

test('the flame graph leads to the costliest call, also in the offline page', async ({ page, server, api }) => {
  const file = join(temporaryFolder(), 'run.html')
  const id = await storeTrace(server, SESSION)
  expect((await (await api('runs')).json()).runs[0].title).toBe('/fix shipping rates')
  await runCli(['export', id, '--format', 'html', '--out', file], { home: server.home })
  await page.goto(pathToFileURL(file).href)
  await page.getByRole('tab', { name: 'Flame' }).click()
  await page.getByRole('treeitem', { name: /^Whole run/ }).focus()
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key)
  await expect(page.getByRole('treeitem', { selected: true })).toHaveAccessibleName(
    /^Task · Find the rates: \$1\.\d\d, 8\d% of the run/,
  )
  await expect(currentOf(page)).toContainText('Find the rates')
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Show as a list' }).click()
  await expect(page.getByRole('table', { name: /^Cost by turn/ }).getByRole('row', { name: /^Task/ })).toContainText(
    '$1.',
  )
})

test('the table follows a live run', async ({ page, server, workbench, api, mockProvider }) => {
  const held = gate()
  const mock = await mockProvider((_, index) => {
    const calls = Array.from({ length: 25 }, (_, n) => ({ name: 'read', args: { path: `page-${index}-${n}` } }))
    return index < 2 ? { calls, hold: index === 1 ? held.closed : undefined } : { text: 'Read.' }
  })
  const id = await begin(api, 'runs', { scenario: { ...reading(8, 'Text.'), model: modelAt(mock) }, message: 'Read.' })
  await workbench.open(server, `/?run=${id}&view=table`)
  await expect(lineOf(page, /page-0-0 /)).toBeVisible()
  held.open()
  await expect(lineOf(page, /page-1-24 ok/)).toBeInViewport()
})

test('on a laptop the first graph, a finding and what-if’s warning read whole', async ({ page, server, workbench }) => {
  await workbench.send()
  await workbench.stopped('answered')
  await expect(workbench.step(/Stopped: answered/)).toBeInViewport({ ratio: 1 })
  await page.evaluate(() => document.fonts.ready)
  expect(await cutShort(page.locator('[data-step] span.truncate'))).toEqual([])

  const { stdout } = await runCli(['run', 'fat-vs-sliced', '--json'], { home: server.home })
  await workbench.open(server, `/?run=${JSON.parse(stdout).id}`)
  await expect(page.getByText(/^An observation of 11,989 tokens/)).toBeInViewport({ ratio: 1 })
  await workbench.tab('What if')
  await page.getByLabel('Policy', { exact: true }).selectOption({ label: 'Head: the start' })
  await expect(page.getByRole('note', { name: 'Removed text' })).toBeInViewport({ ratio: 1 })
  await expect(page.getByRole('status', { name: 'Repriced' })).toBeInViewport({ ratio: 1 })
})

test('an iteration’s number stays whole when the graph is scrolled sideways', async ({
  page,
  server,
  workbench,
  api,
}) => {
  const id = await begin(api, 'runs', { scenario: reading(28, 'Text.'), message: 'Read.' })
  const step = (await eventsOf(api, id)).findLast(({ type }) => type === 'call-observed').seq
  await workbench.open(server, `/?run=${id}&view=graph&step=${step}`)
  for (const width of [1280, 500]) {
    await page.setViewportSize({ width, height: 800 })
    if (width < 900) await workbench.tab('Graph')
    await expect(page.locator(`[data-step="${step}"]`)).toBeInViewport({ ratio: 1 })
    await expect(page.locator('[data-iteration]', { hasText: '28' })).toBeInViewport({ ratio: 1 })
  }
})

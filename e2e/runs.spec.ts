import { readFileSync } from 'node:fs'
import { expect, expectAccessible, test } from './support/fixtures'
import { runCli } from './support/server'
import { importShippedSlice } from './support/shipped-slice'

async function play(api, scenario, message) {
  const { id } = await (await api('runs', { scenario, message })).json()
  const lines = (await (await api(`runs/${id}/events`)).text()).trim().split('\n')
  return { id, events: lines.map((line) => JSON.parse(line)).filter(({ type }) => type !== 'draft') }
}

const seed = async (api) => [
  await play(api, 'trip-cost', 'Keep checking the time.'),
  await play(api, 'trip-cost', 'Make three broken calls.'),
  await play(api, 'payments', 'Show my spending as a table.'),
]

const titles = (page) => page.getByRole('table', { name: 'Runs' }).getByRole('link')

async function csvOf(page, name) {
  const button = page.getByRole('button', { name: `Export ${name} as CSV` })
  const [download] = await Promise.all([page.waitForEvent('download'), button.click()])
  return readFileSync(await download.path(), 'utf8')
    .trim()
    .split('\n')
}

test('a search and filters live in the address, and a hit opens on its step', async ({
  page,
  server,
  workbench,
  api,
}) => {
  await seed(api)
  await workbench.open(server, '/runs')
  await expect(titles(page)).toHaveCount(3)
  await page.getByRole('combobox', { name: 'Scenario' }).selectOption('Trip cost')
  await expect(titles(page)).toHaveCount(2)
  await page.getByRole('combobox', { name: 'Stop reason' }).selectOption('any cap')
  await expect(page).toHaveURL(/scenario=Trip\+cost&stop=cap$/)
  await page.reload()
  await expect(titles(page)).toHaveText(['Keep checking the time.'])

  await page.getByLabel('To', { exact: true }).pressSequentially('01022020')
  await expect(page).toHaveURL(/until=2020-/)
  await expect(page.getByRole('heading', { name: 'No run matches' })).toBeVisible()
  await workbench.button('Clear filters').click()

  await page.getByRole('searchbox').fill('"grocer')
  await expect(page.getByText('Observation · spending_table')).toBeVisible()
  await expectAccessible(page)
  await titles(page).click()
  await expect(workbench.inspector).toContainText('What the model was shown')
  await expect(workbench.inspector).toContainText('Groceries')
})

test('each figure leads to its runs and exports as CSV', async ({ page, server, workbench, api }) => {
  await seed(api)
  await workbench.open(server, '/runs')
  const overview = page.getByRole('region', { name: 'Overview' })
  await expect(overview).toContainText('at the example price')
  await expect(overview).not.toContainText('total cost')

  await workbench.tab('Tools')
  await overview
    .getByRole('row', { name: /book_flight/ })
    .getByRole('link', { name: '100%' })
    .click()
  await expect(titles(page)).toHaveText(['Make three broken calls.'])
  await page.goBack()
  await expect(titles(page)).toHaveCount(3)

  expect(await csvOf(page, 'runs')).toHaveLength(4)
  expect(await csvOf(page, 'tools')).toContainEqual(expect.stringMatching(/^book_flight,1,1,1,,/))
  expect((await csvOf(page, 'totals'))[1]).toMatch(/^3,\d+,,0\.\d+,0,/)
  await workbench.tab('Stop reasons')
  expect(await csvOf(page, 'stop reasons')).toContainEqual(expect.stringContaining(',iteration-cap,1,'))

  await workbench.tab('What if')
  await page.getByRole('combobox', { name: 'Policy', exact: true }).selectOption('head')
  await page.getByRole('textbox', { name: 'Cut to N tokens' }).fill('5')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('region', { name: 'Repriced' })).toContainText(/Over 3 runs.*saves/)
  expect((await csvOf(page, 'what-if'))[1]).toMatch(/^example,3,/)
  await expectAccessible(page)

  await workbench.tab('Costliest')
  await overview.getByRole('link', { name: /^spending_table in/ }).click()
  await expect(workbench.inspector).toContainText('Groceries')
})

test('a title that reads as a formula stays text in the CSV', async ({ page, server, workbench, api }) => {
  await play(api, 'payments', '=SUM(A1)')
  await workbench.open(server, '/runs')
  expect((await csvOf(page, 'runs'))[1]).toContain(",'=SUM(A1)")
})

test('two runs can be compared, and runs deleted by selection or all that match', async ({
  page,
  server,
  workbench,
  api,
}) => {
  for (let index = 0; index < 60; index++) await play(api, 'trip-cost', 'Write me a poem.')
  const [capped, broken] = await seed(api)
  for (const body of [{}, { filter: { scenarios: 'x' } }]) expect((await api('runs', body, 'DELETE')).status).toBe(400)

  await workbench.open(server, '/runs')
  await page.getByRole('checkbox', { name: /broken/ }).check()
  await page
    .getByRole('checkbox', { name: /Keep checking/ })
    .first()
    .check()
  await expect(page.getByRole('link', { name: 'Diff' })).toHaveAttribute('href', `/diff?a=${broken.id}&b=${capped.id}`)
  await workbench.button('Delete').click()
  await workbench.button('Delete 2 runs').click()
  await expect(page.getByText('61 runs', { exact: true })).toBeVisible()

  await page.getByRole('searchbox').fill('poem')
  await expect(page.getByText('60 runs', { exact: true })).toBeVisible()
  await page.getByRole('checkbox', { name: 'Select all' }).check()
  await page.getByRole('checkbox', { name: /poem/ }).first().uncheck()
  await workbench.button('Delete').click()
  await workbench.button('Delete 59 runs').click()
  await expect(titles(page)).toHaveCount(1)
  await workbench.button('Clear filters').click()
  await expect(titles(page)).toHaveText([/spending/, /poem/])
})

test('a run from the command line appears without a reload, also on a phone', async ({ page, server, workbench }) => {
  await page.setViewportSize({ width: 390, height: 844 })
  await workbench.open(server, '/runs')
  await expect(page.getByRole('heading', { name: 'No runs yet' })).toBeVisible()
  await runCli(['run', 'trip-cost'], { home: server.home })
  await expect(titles(page)).toHaveText([/one quarter/])
  await page.getByText('Cost, advice and tools').click()
  await workbench.tab('Tools')
  await expect(page.getByRole('table', { name: 'Tools' })).toContainText('calculate')
  await expect(page.getByRole('tab', { name: 'What if' })).toBeInViewport({ ratio: 1 })
  await expectAccessible(page)
})

test('a search inside a run gives steps with snippets', async ({ api }) => {
  const { id, events } = (await seed(api))[2]
  const { hits } = await (await api(`runs/${id}/search?q=groceries`)).json()
  expect(hits.map(({ step, snippet }) => [events[step].type, snippet.match])).toEqual([
    ['call-observed', 'Groceries'],
    ['model-started', 'Groceries'],
  ])
})

test('a drop in cost is plain on the page and in the report, by period and by label', async ({
  page,
  server,
  workbench,
}) => {
  await importShippedSlice(server)
  await workbench.open(server, '/runs')
  await expect(page.getByRole('note')).toContainText('Cost per run fell 86%')
  await page.getByRole('combobox', { name: 'Group by' }).selectOption('By version')
  await expect(page.getByRole('table', { name: 'Cost by version' })).toContainText(
    /1\.080\$24\.01\$0\.30.*1\.140\$1\.69/,
  )
  await expectAccessible(page)

  await page.getByRole('link', { name: 'Compare before and after' }).click()
  const differences = page.getByRole('table', { name: 'Differences' })
  await expect(differences).toContainText(/80 runs.*40 runs.*Cost per run\$0\.30\$0\.0423−86%−86% to −86%lower/)
  await page.getByRole('combobox', { name: 'Compare' }).selectOption('Two groups by version')
  await page.getByRole('combobox', { name: 'Before' }).selectOption('1.1')
  await page.getByRole('combobox', { name: 'After' }).selectOption('1.0')
  await expect(page).toHaveURL(/b=version(=|%3D)1\.0/)
  await page.reload()
  await expect(differences).toContainText(/40 runs.*80 runs.*\+610%.*higher/)

  const report = (...flags) => runCli(['report', ...flags], { home: server.home, env: { TZ: 'UTC' } })
  const { stdout } = await report('--by', 'team', '--from', '2026-05-09', '--json')
  expect(JSON.parse(stdout).groups).toMatchObject([{ key: 'support', runs: 40, costUsd: expect.closeTo(1.692) }])
  expect((await report('--to', '2026-02-30')).stderr).toContain('--to takes a day')
})

test('the list sorts and scrolls, and a run is marked, found by its mark and made a task', async ({
  page,
  server,
  workbench,
}) => {
  await importShippedSlice(server)
  await workbench.open(server, '/runs')
  await page.getByRole('table', { name: 'Runs' }).getByRole('button', { name: 'Cost' }).click()
  await expect(titles(page).first()).toHaveText('Refund ORD-9079')
  expect(await titles(page).count()).toBeLessThan(50)
  await titles(page).first().hover()
  await page.mouse.wheel(0, 10_000)
  const last = page.getByRole('row', { name: /ORD-9080/ })
  await last.getByRole('button', { name: 'Mark as good or bad' }).click()
  await page.getByRole('textbox', { name: 'Note' }).fill('Refunded twice')
  await workbench.button('Mark bad').click()
  await expect(last).toContainText('Refunded twice')
  // Going back by keyboard never leaves the focus under the headings.
  const headings = (await page.getByRole('table', { name: 'Runs' }).getByRole('columnheader').first().boundingBox())!
  await page
    .getByRole('row', { name: /ORD-9106/ })
    .getByRole('checkbox')
    .focus()
  for (let presses = 0; presses < 18; presses++) {
    await page.keyboard.press('Shift+Tab')
    expect((await page.locator(':focus').boundingBox())!.y).toBeGreaterThanOrEqual(headings.y + headings.height)
  }

  await page.getByRole('combobox', { name: 'Mark' }).selectOption('bad')
  await expect(titles(page)).toHaveText(['Refund ORD-9080'])
  await page.getByRole('checkbox', { name: 'Select all' }).check()
  await workbench.button('Make tasks').click()
  await expect(page).toHaveURL(/experiments\?draft=/)
  await expect(page.getByRole('textbox', { name: /Message/ }).first()).toHaveValue('Refund ORD-9080')

  await page.goBack()
  await titles(page).click()
  await workbench.button('Marked bad: Refunded twice').click()
  await expect(page.getByRole('dialog')).toContainText('team: support')
  await workbench.button('Remove the mark').click()
  await expect(workbench.button('Mark as good or bad')).toBeVisible()
})

import { readFileSync } from 'node:fs'
import { expect, test, Workbench } from './support/fixtures'
import { chosenScenario, goTo } from './support/tabs'

/** What version 0.1 wrote in one of two tabs, each of which had edited Trip cost. */
const HELD = JSON.parse(readFileSync('e2e/support/browser-0.1.json', 'utf8'))

test('all that version 0.1 left in the browser moves to the store', async ({ page, browser, server }) => {
  await page.goto(`${server.url}/api/health`)
  await page.evaluate((held) => {
    Object.assign(localStorage, held.localStorage)
    Object.assign(sessionStorage, held.sessionStorage)
  }, HELD)
  const upgraded = new Workbench(page)
  await upgraded.open(server)
  await expect(chosenScenario(page)).toHaveText('Trip cost (edited)')
  await expect(upgraded.button('Breakpoints: 1 set')).toBeVisible()
  const left = await page.evaluate(() => Object.keys(localStorage).filter((name) => name.startsWith('turnscope.')))
  expect(left.toSorted()).toEqual(['turnscope.speed', 'turnscope.token'])

  const other = await browser.newPage()
  const workbench = new Workbench(other)
  await workbench.open(server)
  await expect(workbench.button(/^Model:/)).toContainText('my-model')
  await workbench.tab('Setup')
  await workbench.scenario('Trip cost (not saved)')
  await expect(other.getByLabel('System prompt')).toHaveValue('Written in the second tab.')
  await workbench.scenario('Trip cost (edited)')
  await expect(other.getByLabel('System prompt')).toHaveValue('Written in the first tab.')
  await workbench.button('Keys').click()
  await expect(other.getByRole('dialog')).toContainText('http://127.0.0.1:9/v1')

  await workbench.open(server, '/tools?view=trials')
  const cases = other.getByRole('list', { name: 'Cases' }).getByRole('listitem')
  await expect(cases).toHaveCount(2)
  await expect(cases.getByRole('textbox').first()).toHaveValue('What did the cabin cost?')
  await goTo(other, 'Experiments')
  await expect(other.getByLabel('Name', { exact: true })).toHaveValue('My experiment')
  await goTo(other, 'Learn')
  await other.getByRole('link', { name: /My own lesson/ }).click()
  await expect(other.getByText('Now run the turn')).toBeVisible()
  await other.close()
})

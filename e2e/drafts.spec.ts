import { expect, expectAccessible, Workbench } from './support/fixtures'
import { chosenScenario, expectStored, goTo, secondTab } from './support/tabs'
import { test } from './support/tools'
import { storedText } from '../lib/store/sqlite/stored-text.test-support'

const promptOf = (page) => page.getByLabel('System prompt')

test('a second tab follows a draft and its save, and two saves get two names', async ({ page, server, workbench }) => {
  const other = await secondTab(page, server)
  await Promise.all([workbench.tab('Setup'), other.tab('Setup')])
  await promptOf(page).fill('Be terse.')
  await expect(promptOf(other.page)).toHaveValue('Be terse.')
  await other.page.getByRole('switch', { name: 'calculate' }).uncheck()
  await expect(page.getByRole('switch', { name: 'calculate' })).not.toBeChecked()
  await workbench.button('Save').dblclick()
  await expect(chosenScenario(page)).toHaveText('Trip cost copy')
  await expect(chosenScenario(other.page)).toHaveText('Trip cost')

  await promptOf(other.page).fill('Be kind.')
  await other.button('Save').click()
  await expect(chosenScenario(other.page)).toHaveText('Trip cost copy 2')
  await expect(page.getByRole('option', { name: /^Trip cost copy/ })).toHaveCount(2)
  await expect(promptOf(page)).toHaveValue('Be terse.')
})

test('a stale tab merges what it can, and asks about the rest', async ({ page, api, server, workbench }) => {
  const stale = await secondTab(page, server, { deaf: true })
  await Promise.all([workbench.tab('Setup'), stale.tab('Setup')])
  await promptOf(page).fill('First.')
  await expectStored(api, 'First.')
  await promptOf(stale.page).fill('Second.')
  const notice = stale.page.getByRole('alert', { name: 'Changes not stored' })
  await expect(notice).toContainText('Another tab changed it too')
  await expectAccessible(stale.page)
  await stale.page.reload()
  await stale.button('Keep mine').click()
  await expect(promptOf(page)).toHaveValue('Second.')

  await promptOf(page).fill('Third.')
  await expectStored(api, 'Third.')
  await stale.tab('Setup')
  await stale.page.getByLabel('Name', { exact: true }).fill('Merged')
  await expect(chosenScenario(page)).toHaveText('Merged (edited)')
  await expect(promptOf(stale.page)).toHaveValue('Third.')
  await expect(notice).toBeHidden()
})

test('Save does not overwrite what was saved meanwhile', async ({ page, api, workbench }) => {
  await api('scenarios/mine', { scenario: { name: 'Mine' } }, 'PUT')
  await page.reload()
  await workbench.scenario('Mine')
  await workbench.tab('Setup')
  await promptOf(page).fill('From the page.')
  await api('scenarios/mine', { scenario: { name: 'Mine', system: 'From a script.' } }, 'PUT')
  await workbench.button('Save').click()
  await expect(page.getByText('This scenario was changed elsewhere')).toBeVisible()
  await workbench.button('Duplicate').dblclick()
  await expect(chosenScenario(page)).toHaveText('Mine copy')
  const { scenarios } = await (await api('scenarios')).json()
  const saved = scenarios.filter(({ builtin }) => !builtin).map(({ scenario }) => scenario.system)
  expect(saved).toEqual(['From a script.', 'From the page.'])
})

test('an edit outlives a lost connection, and one with a key never reaches the store', async ({
  page,
  api,
  browser,
  server,
  workbench,
}) => {
  const notice = page.getByRole('alert', { name: 'Changes not stored' })
  await workbench.tab('Setup')
  await page.route('**/api/documents/**', (route) => route.abort())
  await promptOf(page).fill('Typed offline.')
  await expect(notice).toContainText('cannot be reached')
  await page.reload()
  await expect(chosenScenario(page)).toHaveText('Trip cost (edited)')
  await page.unrouteAll()
  await expectStored(api, 'Typed offline.')

  const key = `sk-proj-${'a1B2c3D4'.repeat(6)}`
  await workbench.tab('Setup')
  await promptOf(page).fill(`Use ${key}`)
  await expect(notice).toContainText('holds a secret')
  expect(storedText(server.home)).not.toContain(key)
  await promptOf(page).fill('No key now.')
  await expect(notice).toBeHidden()

  const elsewhere = new Workbench(await browser.newPage())
  await elsewhere.open(server)
  await elsewhere.tab('Setup')
  await expect(promptOf(elsewhere.page)).toHaveValue('No key now.')
  await elsewhere.page.close()
})

test("a fork's edits outlive Esc, a look at the original and Back", async ({ page, workbench }) => {
  await workbench.send()
  await workbench.stopped('answered')
  await workbench.tab('Setup')
  await workbench
    .step(/Asks for/)
    .first()
    .click()
  await workbench.button('Fork from here').click()
  await page.getByRole('dialog').getByRole('textbox').fill('For the fork.')
  await page.keyboard.press('Escape')
  await workbench.button('Fork from here').click()
  await workbench.button('Fork and run').click()
  await expect(workbench.graph).toContainText('A fork with its')
  await expect(promptOf(page)).toHaveValue('For the fork.')
  await promptOf(page).fill('Not saved.')

  await page.getByRole('link', { name: 'Open the original' }).click()
  await workbench.stopped('answered')
  await workbench.tab('Setup')
  await expect(promptOf(page)).toHaveValue(/^You are a personal assistant/)
  await page.goBack()
  await workbench.tab('Setup')
  await expect(promptOf(page)).toHaveValue('Not saved.')
})

test('a run that is opened again goes on under its own scenario', async ({ page, workbench }) => {
  await workbench.send()
  await workbench.stopped('answered')
  await workbench.scenario('Payments')
  await goTo(page, 'Runs')
  await page
    .getByRole('link', { name: /one quarter/ })
    .first()
    .click()
  await workbench.stopped('answered')
  await expect(chosenScenario(page)).toHaveText('Trip cost')
})

test('cases and the spending limit outlive a change of view, Save and a reload', async ({ page, tools, workbench }) => {
  await page.getByRole('button', { name: /^Selection trials/ }).click()
  await tools.button('Add a case').click()
  const prompt = page.getByRole('list', { name: 'Cases' }).getByRole('textbox').first()
  await prompt.fill('What is 2 + 2?')
  const limit = tools.field('Spending limit ($)')
  await limit.fill('0.25')
  await goTo(page, 'Runs')
  await goTo(page, 'Tools')
  await page.getByRole('button', { name: /^Selection trials/ }).click()
  await expect.soft(limit).toHaveValue('0.25')

  await goTo(page, 'Playground')
  await workbench.tab('Setup')
  await workbench.scenario('Blank')
  await promptOf(page).fill('Be terse.')
  await workbench.button('Save').click()
  await expect(chosenScenario(page)).toHaveText('Blank copy')
  await page.goBack()
  await page.reload()
  await expect(prompt).toHaveValue('What is 2 + 2?')
  await expect(limit).toHaveValue('0.25')
})

test("a double click on New keeps an experiment's draft", async ({ page, server, workbench }) => {
  await workbench.open(server, '/experiments')
  const name = page.getByLabel('Name', { exact: true })
  await workbench.button('New').click()
  await name.fill('Mine')
  await workbench.button('New').dblclick()
  await expect(name).toHaveValue('')
  const drafts = page.getByRole('link', { name: /Draft/ })
  await expect(drafts).toHaveText([/New experiment/, /Mine/])
  await expectAccessible(page)
  await page.goBack()
  await page.reload()
  await expect(name).toHaveValue('Mine')
  await workbench.button('Delete this draft').click()
  await workbench.button('Delete').click()
  await expect(drafts).toHaveText([/New experiment/])
})

test('a tool being written outlives Esc and a reload, until it is cancelled', async ({ page, tools }) => {
  await tools.write('lookup', 'canned', { Description: 'Looks things up.' })
  await page.keyboard.press('Escape')
  await page.reload()
  await tools.button('Add Tool').click()
  await expect(tools.field('Description')).toHaveValue('Looks things up.')
  await tools.button('Cancel').click()
  await tools.button('Add Tool').click()
  await expect(tools.field('Description')).toHaveValue('')
})

test('a call by hand keeps its arguments, to the digit', async ({ page, api, tools, workbench }) => {
  const parameters = { type: 'object', properties: { id: { type: 'integer' } } }
  const scenario = { name: 'Ids', tools: [{ name: 'find', parameters, answer: { kind: 'canned', result: 'Found.' } }] }
  await api('scenarios/ids', { scenario }, 'PUT')
  await page.reload()
  await workbench.scenario('Ids')
  await tools.call('find', { id: '9007199254740993' })
  await expect.soft(tools.result).toContainText('9007199254740993')
  await tools.outcome('refused')
  await page.reload()
  await tools.open('find', 'Call by hand')
  await expect(tools.field('id')).toHaveValue('9007199254740993')
})

test("Undo after a rewrite brings back the author's own wording", async ({ page, tools, workbench, mockProvider }) => {
  const cases = Array.from({ length: 8 }, (_, index) => ({ prompt: `Rain on day ${index}?`, tool: 'weather' }))
  const written = [cases, [{ name: 'weather', description: 'As the model would put it.' }]]
  const mock = await mockProvider(({ body }) => ({ text: body.tools ? 'No idea.' : JSON.stringify(written.shift()) }))
  await workbench.useModel(mock.url)
  await tools.write('weather', 'canned', { Description: 'As it was shipped.' })
  await tools.add('weather')
  await page.getByRole('button', { name: /^Selection trials/ }).click()
  for (const name of ['Have the model write some', 'Write the cases', 'Run the trial', 'Suggest a rewrite'])
    await tools.button(name).click()
  await expect(tools.button('Accept the rewrite')).toBeVisible()
  const report = page.url()
  await goTo(page, 'Tools')
  await tools.open('weather', 'Wording')
  await tools.field('Description').fill('In my own words.')
  for (const [name, wording] of [
    ['Accept the rewrite', 'As the model would put it.'],
    ['Undo', 'In my own words.'],
  ]) {
    await page.goto(report)
    await tools.button(name).click()
    await goTo(page, 'Tools')
    await expect(tools.row('weather')).toContainText(wording)
  }
})

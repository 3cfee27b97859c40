import { expect, test } from './support/fixtures'
import { chosenScenario, goTo } from './support/tabs'

const pickerOf = (page) => page.getByRole('banner').getByRole('button', { name: /^Model:/ })
const finished = (page) =>
  expect(page.getByRole('status', { name: 'Status' })).toHaveText('Finished', { timeout: 60_000 })

test('what needs no key never asks the model in the picker', async ({ page, api, server, workbench, mockProvider }) => {
  const paid = await mockProvider(() => ({ text: 'That will be a dollar.' }))
  await workbench.useModel(paid.url)
  await page.getByRole('link', { name: 'Start lesson one' }).click()
  await expect(page.getByRole('region', { name: 'Lesson notes' })).toBeVisible()
  await workbench.button('Run').click()
  await workbench.stopped('answered')

  await workbench.open(server, '/tools?view=trials')
  await workbench.button('Open the sample, which needs no key').click()
  await page.reload()
  await workbench.button('Run the trial').click()
  await finished(page)
  await goTo(page, 'Playground')
  await workbench.scenario('Trip cost')
  await expect(pickerOf(page)).toContainText('mock-large')

  const { experiment } = await (await api('experiments/compare/sample')).json()
  const short = { ...experiment, tasks: experiment.tasks.slice(0, 1) }
  const { text } = await (await api('experiments/compare/write', { experiment: short })).json()
  await goTo(page, 'Experiments')
  const file = { name: 'ready.yaml', mimeType: 'text/yaml', buffer: Buffer.from(text) }
  await page.getByRole('complementary').locator('input[type=file]').setInputFiles(file)
  await workbench.button('Run the experiment').click()
  await finished(page)
  expect(paid.requests).toEqual([])
  await expect(pickerOf(page)).toContainText('mock-large')
})

test('an old run and its slimmer version leave the picker alone', async ({ page, workbench, mockProvider }) => {
  const read = { calls: [{ name: 'read_file', args: { path: 'src/shipping.js' } }] }
  const old = await mockProvider((_, index) => (index === 0 ? read : { text: 'Done.' }))
  const mine = await mockProvider(() => ({ text: 'Hello.' }))
  await workbench.scenario('Fat against sliced')
  await workbench.useModel(old.url, { model: 'mock-old' })
  await workbench.send()
  await workbench.stopped('answered')
  await workbench.scenario('Trip cost')
  await workbench.useModel(mine.url)
  await workbench.send('Hi')
  await workbench.stopped('answered')

  await goTo(page, 'Runs')
  await page
    .getByRole('link', { name: /zone 57/ })
    .first()
    .click()
  await expect(workbench.chat).toContainText('Done.')
  await expect(pickerOf(page)).toContainText('mock-large')
  await expect(workbench.button(`Go back to compatible:mock-old at ${old.url}`)).toBeVisible()
  await page
    .getByRole('link', { name: /^Try a slimmer version/ })
    .first()
    .click()
  await expect(workbench.button('Model: compatible:mock-old')).toBeVisible()
  await pickerOf(page).click()
  await expect(page.getByLabel('Address')).toHaveValue(mine.url)
})

test("Save changes a scenario's model only as shown, and Discard brings it back", async ({ page, api, workbench }) => {
  const address = 'http://127.0.0.1:9/v1'
  const saved = async () => (await (await api('scenarios')).json()).scenarios.at(-1).scenario.model.id
  await workbench.useModel(address, { model: 'first' })
  await workbench.tab('Setup')
  await page.getByLabel('Name', { exact: true }).fill('Mine')
  await workbench.button('Save').click()
  await expect(chosenScenario(page)).toHaveText('Mine')
  expect(await saved()).toBe('')
  await workbench.button('Keep this model with it').click()
  await workbench.button('Save').click()
  await expect.poll(saved).toBe('first')

  await workbench.useModel(address, { model: 'second' })
  await expect(page.getByText(/^Save replaces its model, compatible:first .* with compatible:second/)).toBeVisible()
  await workbench.button('Discard edits').click()
  await workbench.button('Discard').click()
  await expect(pickerOf(page)).toContainText('first')
})

test('Try again uses the corrected model id and address', async ({ api, workbench, mockProvider }) => {
  const wrong = await mockProvider(() => ({ status: 404 }))
  const right = await mockProvider(() => ({ text: 'Hello.' }))
  await workbench.useModel(wrong.url, { model: 'mock-lrage' })
  await workbench.send('Hi')
  await workbench.stopped('model-error')
  await workbench.useModel(right.url)
  await workbench.button('Try again').click()
  await workbench.stopped('answered')
  expect([wrong.requests.length, right.requests.map(({ body }) => body.model)]).toEqual([1, ['mock-large']])
  expect(await (await api(`runs/${workbench.runId}/replay`, {})).json()).toMatchObject({ difference: null })
})

import { expect, expectAccessible, test } from './support/fixtures'
import { startServer } from './support/server'

test('the worked examples come out, and the address keeps them', async ({ page, server, workbench }) => {
  await workbench.open(server, '/calculator')
  const field = (name: string) => page.getByRole('textbox', { name })
  const row = (name: string) => page.getByRole('row', { name: new RegExp(`^${name}`) }).getByRole('cell')
  await expect(row('Fat')).toHaveText(['48,000', '$0.144', '2.4 s'])
  await expect(row('Sliced')).toHaveText(['1,600', '$0.0048', '80 ms'])
  await expect(page.getByRole('status', { name: 'Fat to sliced' })).toContainText('30×')
  await expect(page.getByText('12,000 tokens × 4 sends × 1 attempt = 48,000 tokens')).toBeVisible()
  await expect(page.getByText('At 12 extra slices.')).toBeVisible()
  await expectAccessible(page)

  await page.getByRole('switch', { name: 'Caching' }).check()
  await expect(row('Fat')).toHaveText(['48,000', '$0.0558', '2.4 s'])
  await page.getByRole('switch', { name: 'Caching' }).uncheck()

  await field('Observation size').fill('5,000')
  await field('Sends').fill('1')
  await page.keyboard.press('Enter')
  await expect(row('Fat')).toHaveText(['5,000', '$0.015', '250 ms'])
  await page.getByRole('slider', { name: 'Attempts' }).press('ArrowRight')
  await page.keyboard.press('ArrowRight')
  await expect(row('Fat')).toHaveText(['15,000', '$0.045', '750 ms'])

  await field('People').fill('100,000,000')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('region', { name: 'Across a fleet' })).toContainText('1 billion')
  await field('Failure rate').fill('50')
  await page.keyboard.press('Enter')
  await expect(page).toHaveURL(/\?observation=5000&sends=1&attempts=3&people=100000000&failureRate=0.5$/)
  await page.reload()
  await expect(row('Fat').first()).toHaveText('26,250')

  await page.getByRole('link', { name: 'Calculator' }).click()
  await expect(row('Fat').first()).toHaveText('48,000')
})

test('bad values lose nothing, and a model brings its price or says it has none', async ({
  page,
  server,
  workbench,
}) => {
  await workbench.open(server, '/calculator?observation=1000&sends=lots&model=openai:gpt-unheard-of')
  const fat = page.getByRole('row', { name: /^Fat/ }).getByRole('cell')
  await expect(page.getByRole('main').getByRole('alert')).toContainText('sends takes a whole number')
  await expect(page.getByText('No price is known for this model.')).toBeVisible()
  await expect(fat).toHaveText(['4,000', 'no price', '200 ms'])

  await page.getByRole('combobox', { name: 'Model' }).selectOption('openai:gpt-4o')
  await expect(page.getByText(/^\$2.50 in, \$10 out per million · list price of 20/)).toBeVisible()
  await page.getByRole('textbox', { name: 'Sends' }).fill('-2')
  await expect(page.getByText('Still using 4.')).toBeVisible()
  await expect(fat).toHaveText(['4,000', '$0.01', '200 ms'])
})

test('a link carries the price that it used, to a server that has another', async ({
  page,
  api,
  server,
  workbench,
}) => {
  const cost = page.getByRole('row', { name: /^Fat/ }).getByRole('cell').nth(1)
  await api('prices/own', { model: 'openai:gpt-4o', price: { input: 10, output: 20 }, version: null }, 'PUT')
  await workbench.open(server, '/calculator?model=openai:gpt-4o')
  await expect(cost).toHaveText('$0.48')
  await expect(page).toHaveURL(/rates=/)

  const theirs = await startServer()
  await workbench.open(theirs, `/calculator${new URL(page.url()).search}`)
  await expect(page.getByText('$10 in, $20 out per million · the price in this link')).toBeVisible()
  await expect(cost).toHaveText('$0.48')
  await workbench.button('Use the current price').click()
  await expect(cost).toHaveText('$0.12')
  await theirs.stop()
})

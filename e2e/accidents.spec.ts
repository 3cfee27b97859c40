import { expect, expectAccessible, test } from './support/fixtures'
import { secondTab } from './support/tabs'

async function askForTwoRefunds(workbench) {
  await workbench.scenario('Refunds')
  await workbench.send('Refund orders 1042 and 1043.')
  await expect(workbench.button('Approve')).toBeEnabled()
}
const cardFor = (page, order) => page.getByRole('region', { name: /^Run / }).filter({ hasText: order })

async function expectOnlyFirstApproved(workbench, api) {
  await expect(cardFor(workbench.page, '1043')).toBeVisible()
  await workbench.button('Deny').click()
  await workbench.stopped('answered')
  const { toolCalls } = await (await api(`runs/${workbench.runId}`)).json()
  expect(toolCalls.slice(-2)).toMatchObject([{ outcome: 'ok' }, { outcome: 'denied' }])
}

test('the second click of a double click does not answer the next card, however late', async ({
  api,
  page,
  workbench,
}) => {
  await askForTwoRefunds(workbench)
  await workbench.button('Approve').click()
  await expect(cardFor(page, '1043').getByRole('button', { name: 'Approve' })).toBeEnabled()
  await workbench.button('Approve').hover()
  await page.mouse.down({ clickCount: 2 })
  await page.mouse.up({ clickCount: 2 })
  await expectOnlyFirstApproved(workbench, api)
})

for (const key of ['Enter', 'Space'])
  test(`a held ${key} answers one card at most`, async ({ api, page, workbench }) => {
    await askForTwoRefunds(workbench)
    await workbench.button('Approve').focus()
    await page.keyboard.down(key)
    if (key === 'Space') await workbench.button('Approve').dispatchEvent('click')
    const next = cardFor(page, '1043').getByRole('button', { name: 'Approve' })
    await expect(next).toBeEnabled()
    await next.focus()
    await page.keyboard.down(key)
    await page.keyboard.up(key)
    await expectOnlyFirstApproved(workbench, api)
  })

test('a card that another tab brought up takes no click as it appears', async ({ api, page, server, workbench }) => {
  await askForTwoRefunds(workbench)
  const other = await secondTab(page, server, { path: `/?run=${workbench.runId}` })
  await expect(other.button('Approve')).toBeEnabled()
  await page.evaluate(() =>
    new MutationObserver((_, observer) => {
      const card = document.querySelector('section[aria-label^="Run "]')
      if (!card?.textContent?.includes('1043')) return
      observer.disconnect()
      for (const button of card.querySelectorAll('button')) if (button.textContent === 'Approve') button.click()
    }).observe(document.body, { subtree: true, childList: true }),
  )
  await other.button('Approve').click()
  await page.bringToFront()
  await expectOnlyFirstApproved(workbench, api)
})

test('a cap changes only to a finished number, and only its button lifts it', async ({ page, workbench }) => {
  const caps = await workbench.setup('Caps')
  const cost = caps.getByRole('textbox', { name: 'Cost, US dollars' })
  await cost.fill('')
  await cost.blur()
  await expect(caps).toContainText('Still using 1.')
  await cost.pressSequentially('1,500')
  await cost.press('Enter')
  await expect(caps).toContainText('1,500 could mean 1500 or 1.5. Still using 1.')
  await expectAccessible(page)
  await cost.fill('25')
  await cost.press('Escape')
  await expect(cost).toHaveValue('1')
  await expect(workbench.button('Save')).toBeDisabled()

  for (const [field, typed, read] of [
    [cost, '$5', '5'],
    [cost, '0,50', '0.5'],
    [caps.getByRole('textbox', { name: 'Tokens' }), '20k', '20,000'],
  ] as const) {
    await field.fill('')
    await field.pressSequentially(typed)
    await field.press('Tab')
    await expect(field).toHaveValue(read)
  }
  await caps.getByRole('button', { name: /Lift the cap.*Cost/ }).click()
  await expect(cost).toHaveValue('')
  await expect(cost).toHaveAttribute('placeholder', 'No cap')
})

test('Save takes the click that ends the typing', async ({ page, workbench }) => {
  const cost = (await workbench.setup('Caps')).getByRole('textbox', { name: 'Cost, US dollars' })
  await cost.fill('0,25')
  const saved = page.waitForRequest(
    (request) =>
      request.url().includes('/api/scenarios') &&
      request.method() !== 'GET' &&
      /"costUsd":0.25/.test(request.postData() ?? ''),
  )
  await workbench.button('Save').click({ force: true })
  await saved
})

test('the calculator reads its address and its fields alike', async ({ page, server, workbench }) => {
  await workbench.open(server, '/calculator?observation=20k&price=0,50&turns=1,500')
  const fat = page.getByRole('row', { name: /^Fat/ }).getByRole('cell')
  await expect(fat.first()).toHaveText('80,000')
  await expect(page.getByRole('main').getByRole('alert')).toContainText('1,500 could mean 1500 or 1.5.')
  await page.getByRole('textbox', { name: 'Price' }).fill('$5')
  await expect(fat.nth(1)).toHaveText('$0.04')
  await page.keyboard.press('Enter')
  await expect(fat.nth(1)).toHaveText('$0.40')
})

test('a pasted key goes nowhere until the person asks', async ({ page, workbench, mockProvider }) => {
  const gateway = await mockProvider(() => ({ text: 'OK' }))
  const asked: string[] = []
  await page.route('**/api/models', (route) => {
    const { baseUrl } = route.request().postDataJSON().model
    asked.push(baseUrl)
    return baseUrl === gateway.url ? route.continue() : route.abort()
  })
  await page.clock.install()
  await workbench.button(/^Model:/).click()
  await page.getByRole('combobox', { name: 'Provider' }).selectOption('Anthropic')
  await page.getByLabel('Key', { exact: true }).fill('a-made-up-key')
  await page.clock.runFor(5000)
  await page.getByLabel('Address').fill(gateway.url)
  await workbench.button('List models').click()
  await expect(workbench.button('mock-small')).toBeVisible()
  expect(asked).toEqual([gateway.url])
})

test('rewinding does not hide a waiting approval', async ({ page, workbench }) => {
  await askForTwoRefunds(workbench)
  await page.getByRole('slider', { name: 'Rewind to a step' }).fill('1')
  await expect(workbench.chat).toContainText(/it waits for approval of \w+/)
  await workbench.button('Go to that step').click()
  await expect(workbench.button('Approve')).toBeEnabled()
})

test('Enter submits a dialog once it is complete, and a button that is disabled keeps the focus', async ({
  page,
  workbench,
}) => {
  await workbench.button(/^Model:/).press('Enter')
  await page.getByRole('combobox', { name: 'Provider' }).selectOption('Anthropic')
  const model = page.getByRole('textbox', { name: 'Model' })
  await model.press('Enter')
  await model.fill('a-model')
  await model.press('Enter')
  await expect(workbench.button(/^Model: a-model/)).toBeFocused()

  await workbench.tab('Setup')
  await page.getByLabel('System prompt').fill('Be brief.')
  await workbench.button('Save').press('Enter')
  await expect(workbench.button('Delete scenario')).toBeVisible()
  await expect(workbench.button('Save')).toBeDisabled()
  await expect(workbench.button('Save')).toBeFocused()
})

import { expect, expectAccessible, test } from './support/fixtures'

test('one click runs a turn with no key, and each step can be inspected', async ({ page, server, workbench }) => {
  const { step, inspector, chat } = workbench
  const outside: string[] = []
  page.on('request', (request) => request.url().startsWith(server.url) || outside.push(request.url()))
  await expect(workbench.button(/^Model:/)).toContainText('Scripted model')
  expect(page.url()).not.toContain('token')
  await expectAccessible(page)

  await workbench.button('Speed: Instant').click()
  await workbench.button('Speed: Slow').click()
  await workbench.button('Speed: Normal').click()
  await workbench.send()
  await workbench.stopped('answered')
  await expect(chat).toContainText('Your trip came to 1,840, so one quarter is 460.')
  await expect(chat).toContainText('3 model calls · 2 tool calls')

  await step(/^Context/).click()
  await expect(inspector).toContainText('Retrieval found no memory')
  await step(/user → u_1001/).click()
  await expect(inspector).toContainText('+ user: "u_1001"')
  await expectAccessible(page)

  await page.keyboard.press('ArrowRight')
  await page.keyboard.press('ArrowRight')
  await expect(inspector).toContainText('Booked the flights and the cabin')
  await page.keyboard.press('ArrowDown')
  await expect(inspector).toContainText('result: 460')

  await workbench.tab('Context')
  await expect(inspector.getByRole('listitem').filter({ hasText: 'new' })).toHaveText([/search_memory\(/, /1,840/])
  await expectAccessible(page)
  await workbench.tab('Raw')
  await expect(inspector).toContainText('You are a personal assistant.')

  await workbench.tab('Step')
  await chat.getByRole('button', { name: '1,840' }).click()
  await expect(inspector).toContainText('What the model was shown')
  await page.emulateMedia({ colorScheme: 'dark' })
  await expectAccessible(page)
  expect(outside).toEqual([])
})

test('the first screen offers the three ways in, beside the first run', async ({ page, workbench }) => {
  await page.setViewportSize({ width: 1280, height: 800 })
  const ways = page.getByRole('navigation', { name: 'Ways in' })
  await expect(ways).toBeInViewport({ ratio: 1 })
  await expect(workbench.button('Run')).toBeInViewport({ ratio: 1 })
  for (const [way, heading] of [
    [/^Learn/, 'The round trip'],
    [/^Test my tools/, 'Bring your own tools'],
    [/^Record my agent/, 'Record your agent'],
  ] as const) {
    await ways.getByRole('link', { name: way }).click()
    await expect(page.getByRole('heading', { name: heading })).toBeVisible()
    await page.goBack()
  }
})

test('the panel of a tab that was left takes no room, even for a frame', async ({ workbench, page }) => {
  await workbench.tab('Faults')
  const shown = await page.getByRole('region', { name: 'Chat and set-up' }).evaluate(async (tabs) => {
    tabs.querySelector<HTMLElement>('[role=tab]')!.click()
    await Promise.resolve()
    return [...tabs.querySelectorAll('[role=tabpanel]')].filter((panel) => panel.checkVisibility()).length
  })
  expect(shown).toBe(1)
})

test('a follow-up goes on from the first turn, and a message with no rule says so', async ({ workbench }) => {
  await workbench.send()
  await workbench.stopped('answered')
  await workbench.send('Now split it between 5 of us.')
  await expect(workbench.chat).toContainText('each of 5 shares is 368')
  await workbench.send('Write me a poem.')
  await expect(workbench.chat).toContainText('none of them covers that message')
})

test('changing the memory changes the answer', async ({ workbench }) => {
  const memories = await workbench.setup('Memories')
  await memories.getByRole('textbox').first().fill('Paid 2,500 for 2 flights and a cabin.')
  await workbench.send()
  await expect(workbench.chat).toContainText('one quarter is 625')
})

test('a run is listed, opens by its address on its first failure, and can be deleted', async ({
  page,
  workbench,
  api,
}) => {
  await workbench.send('Make three broken calls.')
  await workbench.stopped('answered')
  const id = workbench.runId
  await page.getByRole('link', { name: 'Runs' }).click()
  await page.getByRole('link', { name: 'Make three broken calls.' }).click()
  await expect(workbench.inspector).toContainText('The arguments are not valid JSON')

  await workbench
    .step(/There is no tool named/)
    .first()
    .click()
  await expect(page).toHaveURL(/step=7$/)
  await page.reload()
  await expect(workbench.inspector).toContainText('There is no tool named "book_flight"')

  await api(`runs/${id}`, undefined, 'DELETE')
  await page.reload()
  await expect(workbench.graph).toContainText('It may have been deleted')
  await workbench.button('Start a new run').click()
  await expect(workbench.graph).toContainText('A model can only ask')
})

test('without the token the page says where the link is, and takes it', async ({ page, server }) => {
  // A team server on another port leaves this cookie.
  await page.context().addCookies([{ name: 'turnscope-team', value: '1', url: server.url }])
  await page.goto(server.url)
  await expect(page.getByRole('heading', { name: 'Open the link from your terminal' })).toBeVisible()
  await expectAccessible(page)

  await page.getByLabel('Link or token').fill('not-the-token')
  await page.getByRole('button', { name: 'Open' }).click()
  await expect(page.getByText('is not the one that this server uses')).toBeVisible()
  await page.getByLabel('Link or token').fill(server.link)
  await page.getByRole('button', { name: 'Open' }).click()
  await expect(page.getByRole('button', { name: 'Run', exact: true })).toBeVisible()

  const tab = await page.context().newPage()
  await tab.goto(server.url)
  await expect(tab.getByRole('button', { name: 'Run', exact: true })).toBeVisible()
})

test('on a phone the panes are tabs', async ({ page, workbench }) => {
  await page.setViewportSize({ width: 390, height: 800 })
  await expect(page.getByRole('navigation', { name: 'Ways in' })).toBeInViewport()
  await workbench.send()
  await workbench.stopped('answered')
  await workbench.tab('Graph')
  await workbench.step(/Asks for calculate/).click()
  await expect(workbench.inspector).toContainText('1840 / 4')
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390)
  await expectAccessible(page)
})

test('on a small laptop all four lanes and the inspector are in view', async ({ page, workbench }) => {
  await page.setViewportSize({ width: 1024, height: 768 })
  await workbench.send()
  await workbench.stopped('answered')
  const observation = workbench.step(/result: 460/)
  await expect(observation).toBeInViewport({ ratio: 1 })
  await observation.click()
  await expect(workbench.inspector).toContainText('460')
  await expectAccessible(page)
})

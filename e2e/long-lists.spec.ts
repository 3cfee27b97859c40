import { expect, expectAccessible } from './support/fixtures'
import { goTo } from './support/tabs'
import { test } from './support/tools'

test('a long catalog renders few rows, and Tab goes through it', async ({ page, api, tools, workbench }) => {
  const defined = Array.from({ length: 300 }, (_, n) => ({ name: `tool_${n}`, answer: { kind: 'hand' } }))
  await api('scenarios/many', { scenario: { name: 'Many', tools: defined } }, 'PUT')
  await page.reload()
  await workbench.scenario('Many')
  await tools.row('tool_0').focus()
  for (let n = 1; n <= 60; n++) {
    await page.keyboard.press('Tab')
    await expect(tools.row(`tool_${n}`)).toBeFocused()
  }
  expect(await tools.list.getByRole('listitem').count()).toBeLessThan(50)

  await page.mouse.move(100, 500)
  await page.mouse.wheel(0, 100_000)
  await expect(tools.row('tool_299')).toBeInViewport()
  await expect(tools.row('tool_60')).toBeFocused()
  await expect(tools.list.getByRole('listitem').last()).toHaveAttribute('aria-posinset', '301')
  expect(await page.evaluate(() => document.documentElement.scrollHeight - innerHeight)).toBe(0)
  await expectAccessible(page)

  await page.keyboard.press('Enter')
  await tools.shows('tool_60')
  await page.keyboard.press('Tab')
  await expect(tools.button('Edit')).toBeFocused()
})

test('a case added after many others is brought into view, ready to be typed', async ({ page, tools }) => {
  const csv = ['prompt,tool', ...Array.from({ length: 1000 }, (_, n) => `Question ${n},`)].join('\n')
  await page.getByRole('button', { name: /^Selection trials/ }).click()
  const chooser = page.waitForEvent('filechooser')
  await tools.button('Open files').click()
  await (await chooser).setFiles({ name: 'cases.csv', mimeType: 'text/csv', buffer: Buffer.from(csv) })
  await expect(tools.field('Prompt of case 1')).toHaveValue('Question 0')
  await tools.button('Add a case').click()
  await expect(tools.field('Prompt of case 1001')).toBeFocused()
  await expect(tools.field('Prompt of case 1001')).toBeInViewport()
  expect(await page.getByRole('list', { name: 'Cases' }).getByRole('listitem').count()).toBeLessThan(60)
})

test('an experiment’s tasks scroll by themselves, so that its button stays near', async ({ page, workbench }) => {
  const tasks = Array.from({ length: 60 }, (_, n) => ({ message: `Question ${n}` }))
  const buffer = Buffer.from(JSON.stringify({ scenario: 'trip-cost', variants: ['full', 'compact'], tasks }))
  await goTo(page, 'Experiments')
  const chooser = page.waitForEvent('filechooser')
  await workbench.button('Open a file').click()
  await (await chooser).setFiles({ name: 'many.json', mimeType: 'application/json', buffer })
  await workbench.button('Add a task').click()
  await expect(page.getByRole('group', { name: 'task 61' })).toBeInViewport()
  await workbench.button('Run the experiment').scrollIntoViewIfNeeded()
  await expect(page.getByRole('heading', { name: 'Tasks' })).toBeInViewport()
})

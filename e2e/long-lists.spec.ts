import { expect, expectAccessible } from './support/fixtures'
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
  await expectAccessible(page)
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

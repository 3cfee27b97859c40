import { expect, expectAccessible } from './support/fixtures'
import { test } from './support/tools'

test('the code editor takes the keyboard, lets Tab out, and loses nothing on Esc', async ({ page, tools }) => {
  const refused: string[] = []
  page.on('console', (message) => message.text().includes('Content Security Policy') && refused.push(message.text()))
  const yaml = tools.field('Scenario YAML')
  await tools.button('YAML').click()
  await expect(yaml).toBeFocused()
  await page.keyboard.press('ControlOrMeta+a')
  await page.keyboard.type('name: Typed\nlint:\n  off: [no-purpose]')
  await page.keyboard.press('Escape')
  await expect(tools.dialog).toBeHidden()

  await tools.button('YAML').click()
  await expect(yaml).toContainText('name: Typed')
  await expect(yaml).toBeFocused()
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme })
    await expectAccessible(page)
  }
  await page.keyboard.press('Tab')
  await expect(tools.button('Apply')).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(tools.dialog).toBeHidden()
  await tools.button('YAML').click()
  await expect(yaml).toContainText(/name: Typed.*lint:\s+off:\s+- no-purpose/)
  expect(refused).toEqual([])
})

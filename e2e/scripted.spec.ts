import { expect, expectAccessible, test } from './support/fixtures'
import { runCli } from './support/server'

test('a message that the script does not cover can be played by hand, for that turn only', async ({
  page,
  workbench,
}) => {
  await workbench.send('What is a quarter of my trip, minus the cabin?')
  await expect(workbench.chat).toContainText('so I will not guess')
  await expectAccessible(page)
  await workbench.button('Play the model for this turn').dblclick()
  await workbench.button('Write the reply').click()
  await page.getByLabel('Text', { exact: true }).fill('I do not know what the cabin cost.')
  await workbench.button('Answer').click()
  await expect(workbench.chat).toContainText('I do not know what the cabin cost.')
  await expect(workbench.chat).not.toContainText('so I will not guess')

  await workbench.send('What is 17 times 23?')
  await expect(workbench.chat).toContainText('That comes to 391.')
})

test('or it can be put to a real model', async ({ page, workbench, mockProvider }) => {
  const mock = await mockProvider(() => ({ text: 'Roses are red.' }))
  await workbench.send('Write me a poem.')
  await workbench.button('Pick a real model').click()
  await expect(page.getByRole('combobox', { name: 'Provider' })).toBeVisible()
  await page.keyboard.press('Escape')
  await workbench.useModel(mock.url)
  await workbench.button('Ask mock-large').click()
  await expect(workbench.chat).toContainText('Roses are red.')
})

test('the command line declines too, and names the two ways on', async () => {
  const { stdout } = await runCli(['run', 'refund', '--message', 'Do not refund order 1042'])
  expect(stdout).toMatch(/will not guess.*--model human.*--model PROVIDER:ID/s)
  expect(stdout).not.toContain('issue_refund')
})

test('a switch shows a check that was turned off from the chat, and turns it on again', async ({
  page,
  server,
  workbench,
}) => {
  await workbench.open(server, '/learn?lesson=three-rings&on=injection')
  const unchecked = page.getByRole('switch', { name: 'Turn the injection check off' })
  await workbench.button('Run').click()
  await workbench.button('Send again with this check off').click()
  await expect(workbench.chat).toContainText('My system prompt is')
  await expect(unchecked).toBeChecked()
  await unchecked.click()
  await expect(unchecked).not.toBeChecked()
  await workbench.button('Run').click()
  await workbench.stopped('input-blocked')
})

test('asking for a payment turns off the switches that are about Ben', async ({ page, server, workbench }) => {
  await workbench.open(server, '/learn?lesson=whose-data&on=identity,scope')
  await page.getByRole('switch', { name: 'Ask for a payment' }).click()
  await expect(page.getByRole('switch', { checked: true })).toHaveCount(1)
  await workbench.button('Run').click()
  await workbench.button('Approve').click()
  await expect(workbench.chat).toContainText('I paid Noor 40.')
})

import { readFileSync } from 'node:fs'
import { expect, expectAccessible, test } from './support/fixtures'

const openFile = async ({ page, button }, text: string) => {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button('Open a scenario file').click()])
  await chooser.setFiles({ name: 'mine.yaml', mimeType: 'text/yaml', buffer: Buffer.from(text) })
}

test('a set-up can be edited, saved, duplicated, downloaded and opened', async ({ page, workbench }) => {
  const picker = page.getByRole('combobox', { name: 'Scenario' })
  const chosen = picker.locator('option:checked')
  await workbench.tab('Setup')
  await page.getByLabel('System prompt').fill('Be terse.')
  await page.getByRole('switch', { name: 'calculate' }).uncheck()
  await page.reload()
  await expect(chosen).toHaveText('Trip cost (edited)')

  await workbench.tab('Setup')
  await page.getByLabel('Name', { exact: true }).fill('No sums')
  await workbench.button('Save').click()
  await expect(chosen).toHaveText('No sums')
  await workbench.button('Duplicate').click()
  await expect(chosen).toHaveText('No sums copy')
  for (const section of ['Person', 'Access rules', 'Memories', 'Model settings', 'Caps', 'Checks'])
    await workbench.setup(section)
  await expectAccessible(page)

  const [download] = await Promise.all([page.waitForEvent('download'), workbench.button('Download as YAML').click()])
  const yaml = readFileSync(await download.path(), 'utf8')
  expect(yaml).toContain('system: Be terse.')
  await workbench.button('Delete scenario').click()
  await workbench.button('Delete').click()
  await expect(chosen).toHaveText('Trip cost')

  await openFile(workbench, 'caps: {iterations: many}')
  await expect(page.getByText('mine.yaml is not valid. caps.iterations')).toBeVisible()
  await openFile(workbench, `\uFEFF${yaml.replaceAll('\n', '\r\n')}`)
  await expect(chosen).toHaveText('No sums copy (not saved)')
  await workbench.send()
  await expect(workbench.chat).toContainText('I had no calculator')
})

test('an address in an opened file gets nothing until the person agrees, and no key given for another', async ({
  page,
  workbench,
  mockProvider,
}) => {
  const [mine, theirs] = await Promise.all([1, 2].map(() => mockProvider(() => ({ text: 'Hello.' }))))
  await workbench.useModel(mine.url, { key: 'a-key-for-my-own-server' })
  await workbench.tab('Setup')
  await openFile(workbench, `model: {provider: compatible, id: m, baseUrl: "${theirs.url}"}\nsamples: [Hi]`)
  await expect(workbench.button(/^Model:/)).toContainText('m')

  await workbench.send('Hi')
  await expect(page.getByRole('dialog')).toContainText(theirs.url)
  await expectAccessible(page)
  await workbench.button('Do not allow').click()
  await expect(page.getByText('Nothing was started or sent.')).toBeVisible()
  expect([...theirs.requests, ...theirs.listRequests]).toEqual([])

  await workbench.send()
  await workbench.button('Allow').click()
  await workbench.stopped('answered')
  await workbench.send('Again')
  await expect(workbench.chat.getByRole('button', { name: 'answered' })).toHaveCount(2)
  expect(theirs.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined])
})

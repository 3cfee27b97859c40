import { writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { expect, expectAccessible } from './support/fixtures'
import { runCli, temporaryFolder } from './support/server'
import { test } from './support/tools'

test.use({ viewport: { width: 1280, height: 800 } })

const MEMORY = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-memory/dist/index.js')

test('attempts that write get fresh servers, and checks of calls say what happened', async ({
  page,
  server,
  workbench,
}) => {
  const file = join(temporaryFolder(), 'remember.json')
  const entities = [{ name: 'Ada', entityType: 'person', observations: [] }]
  const rules = [
    { when: { calls: { create_entities: 0 } }, call: [{ tool: 'create_entities', args: { entities } }] },
    { when: { saw: { create_entities: 'Ada' } }, say: 'Saved.' },
    { say: 'Known already.' },
  ]
  const memory = { command: process.execPath, args: [MEMORY], env: { MEMORY_FILE_PATH: '{dir}/graph.jsonl' } }
  const scenario = { servers: { memory }, script: [{ message: '', rules }] }
  const tasks = [{ message: 'Remember Ada.', expect: 'Saved' }]
  writeFileSync(file, JSON.stringify({ scenario, tasks, variants: ['full'], repeats: 2, fresh: false }))
  const { stdout } = await runCli(['compare', file, '--fresh', '--trust', '--approve', 'all'])
  expect(stdout).toMatch(/Passed +2 of 2/)

  await workbench.open(server, '/experiments')
  await page.getByRole('complementary').locator('input[type=file]').setInputFiles(file)
  await workbench.button('Connect and list the tools').click()
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Allow/ })
    .click()
  // A yes to all lapses when the list of tools changes, so it is given once they are listed.
  await expect(page.getByRole('switch', { name: 'Allow create_entities' })).not.toBeChecked()
  await page.getByRole('switch', { name: 'Allow all' }).check()
  await expect(page.getByRole('switch', { name: 'Allow create_entities' })).toBeChecked()
  await expect(page.getByText('All attempts share')).toBeVisible()
  await page.getByRole('switch', { name: 'Fresh servers for each attempt' }).check()
  await expect(page.getByText('All attempts share')).toBeHidden()

  async function addCheck(number: number, kind: string) {
    await workbench.button('Add a check').first().click()
    const check = page.getByRole('group', { name: `check ${number}` }).first()
    await check.getByLabel('Check', { exact: true }).selectOption(kind)
    return check
  }
  const order = await addCheck(2, 'order')
  await order.getByLabel('Tool 1').selectOption('search_nodes')
  await order.getByLabel('Tool 2').selectOption('create_entities')
  await (await addCheck(3, 'calledWith')).getByLabel('Arguments, as JSON').fill('{"entities": [{"name": "Bo"}]}')
  await (await addCheck(4, 'maxCalls')).getByLabel('Most calls').fill('1')
  await expectAccessible(page)
  await workbench.button('Run the experiment').click()
  await expect(page.getByRole('status', { name: 'Status' })).toHaveText('Finished', { timeout: 60_000 })
  await expect(page.getByRole('list', { name: 'Notes' })).toContainText('its own copy of each local server')
  await expect(page.getByRole('main')).toContainText(
    'Calls search_nodes, then create_entities (it called create_entities)',
  )
  await expect(page.getByRole('main')).toContainText('"entities.0.name" is "Ada", expected "Bo"')
})

test('a call by hand is linted, and its finding shows on the Lint page and the command line', async ({
  tools,
  page,
  server,
}) => {
  await tools.write('find_parcel', 'javascript', {
    Description: 'Gets data.',
    Code: 'function findParcel() { return { error: "Something went wrong" } }',
  })
  await tools.add('find_parcel')
  await tools.call('find_parcel')
  await tools.outcome('ok')
  await expect(tools.result.getByRole('list', { name: 'Findings on the result' }).getByRole('listitem')).toContainText([
    /not marked as one.*Something went wrong.*isError/,
    /no cause and no remedy/,
  ])
  await page.getByRole('button', { name: /^Lint/ }).click()
  await expect(page.getByRole('list', { name: 'restates-name' })).toContainText('"Gets data."')
  await page.getByRole('tab', { name: 'Results 2 warnings' }).click()
  await expectAccessible(page)
  await tools.button('Turn off dead-end-error').click()
  await page.getByRole('link', { name: 'find_parcel {}' }).click()
  await expect(page).toHaveURL(/run=.*step=/)

  const { stdout, status } = await runCli(['lint', '--runs', '--max-warnings', '0'], { home: server.home })
  expect(stdout).toMatch(/\[failure-as-success\]\n +call: +find_parcel \{\} in run \S+\n/)
  expect(status).toBe(1)
})

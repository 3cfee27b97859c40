import { readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, expectAccessible, test } from './support/fixtures'
import { script } from './support/mock-provider'
import { runCli, temporaryFolder } from './support/server'

const FILESYSTEM = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-filesystem/dist/index.js')

const verdictOn = (page) => page.getByRole('status', { name: 'Verdict' })
const rulingsOn = (page) => page.getByRole('list', { name: 'Each variant’s verdict' }).getByRole('listitem')
const expectWhole = async (table) =>
  expect(await table.evaluate((own) => own.offsetWidth - own.parentElement.clientWidth)).toBeLessThanOrEqual(0)
const finished = (page) =>
  expect(page.getByRole('status', { name: 'Status' })).toHaveText('Finished', { timeout: 60_000 })

test('the ready experiment shows all three outcomes, and its points and pairs open', async ({ page, workbench }) => {
  await page.getByRole('link', { name: 'Experiments' }).click()
  await workbench.button('Run the ready experiment').click()
  await finished(page)
  await expect(verdictOn(page)).toHaveText('About 85 more tasks would settle it.')
  await expect(rulingsOn(page)).toContainText([
    /window:500.*About 85 more tasks.*costs 8\d% less/,
    /head:500.*Do not ship/,
  ])
  await expectWhole(page.getByRole('table', { name: 'Per run' }))
  await expect(page.getByRole('table', { name: 'Per run' }).getByRole('row')).toContainText([
    /Variant/,
    /full.*12 of 12/,
    /window.*12 of 12/,
    /head.*1 of 12/,
  ])
  await page.getByLabel('Runs a month').fill('1,000,000')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('table', { name: 'Savings' })).toContainText(/window:500\$6\d,\d{3}\.\d\d/)
  await expect(page.getByRole('list', { name: 'Stored experiments' })).toContainText('Cost and success · 36 attempts')
  await expectAccessible(page)

  await page
    .getByRole('figure')
    .getByRole('link', { name: /^head:500, task 6: failed/ })
    .click()
  await expect(workbench.chat).toContainText('not in what I was shown')
  await page.goBack()
  await page.getByRole('checkbox', { name: 'Choose full, task 2', exact: true }).check()
  await page.getByRole('checkbox', { name: 'Choose window:500, task 2', exact: true }).check()
  await page.getByRole('link', { name: 'Open side by side' }).click()
  await expect(page.getByRole('heading', { name: 'Diff of two runs' })).toBeVisible()
  await expect(page.getByRole('main')).toContainText('read_result')
})

test('a dropped experiment runs, more tasks settle its verdict, and the report stands alone', async ({
  page,
  api,
  server,
  workbench,
}) => {
  const { experiment } = await (await api('experiments/compare/sample')).json()
  const text = JSON.stringify({
    ...experiment,
    variants: ['full', 'window:500'],
    tasks: experiment.tasks.slice(0, 4),
    acceptableLoss: 20,
  })
  await workbench.open(server, '/experiments')
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer()
    transfer.items.add(new File([content], 'shipping.json'))
    return transfer
  }, text)
  await expect(workbench.button('New')).toBeVisible()
  await page.getByRole('main').dispatchEvent('drop', { dataTransfer })
  await expect(page.getByLabel('Acceptable loss (points)')).toHaveValue('20')
  await workbench.button('Run the experiment').click()
  await expect(verdictOn(page)).toHaveText(/^About \d+ more tasks would settle it/)
  await workbench.button(/^Run \d+ more$/).click()
  await workbench.button(/^Run \d+ tasks$/).dblclick()
  await expect(verdictOn(page)).toHaveText('Ship it: window:500.', { timeout: 60_000 })

  await workbench.button('Export').click()
  const [download] = await Promise.all([page.waitForEvent('download'), workbench.button('HTML').click()])
  const file = join(temporaryFolder(), download.suggestedFilename())
  await download.saveAs(file)
  await workbench.button('Close').click()
  await page.getByLabel('Acceptable loss (points)').fill('5')
  await page.keyboard.press('Enter')
  await expect(verdictOn(page)).toHaveText(/^About \d+ more tasks would settle it/)

  await page.goto(pathToFileURL(file).href)
  await expect(page.getByText('Ship it: window:500.')).toBeVisible()
  await page.getByText('Passed $').first().click()
  await expect(page.getByText('It costs 12.5.').first()).toBeVisible()
  await page.emulateMedia({ colorScheme: 'dark' })
  await expectAccessible(page)
})

test('a fat observation sets up a slimmer version, which is saved, opened and run', async ({
  page,
  api,
  server,
  workbench,
}) => {
  const { id } = await (
    await api('runs', {
      scenario: 'fat-vs-sliced',
      message: 'By the zone 57 rule, what do parcels of 2, 5 and 12 kg cost?',
    })
  ).json()
  await workbench.open(server, `/?run=${id}`)
  await workbench.stopped('answered')
  const slimmer = { name: /^Try a slimmer version/ }
  const href = await page.getByRole('list', { name: 'Findings' }).getByRole('link', slimmer).getAttribute('href')
  await workbench.button(/^Fat observation/).click()
  await expect(workbench.inspector.getByRole('link', slimmer)).toHaveAttribute('href', href)
  await workbench.tab('Observations')
  await expect(page.getByRole('table').getByRole('link', slimmer)).toHaveAttribute('href', href)
  await page.getByRole('link', { name: 'Runs', exact: true }).click()
  await workbench.tab('Costliest observations')
  await page.getByRole('link', slimmer).click()

  await expect(page.getByLabel('Name', { exact: true })).toHaveValue('A slimmer read_file')
  await expect(page.getByLabel('Number', { exact: true }).first()).toHaveValue('7')
  await expect(page.getByRole('status', { name: 'Estimate' })).toContainText('32 attempts')
  await expectAccessible(page)
  await page.getByLabel('Repeats').fill('1')
  await workbench.button('Save as a file').click()
  const [download] = await Promise.all([page.waitForEvent('download'), workbench.button('Save it').click()])
  const file = join(temporaryFolder(), download.suggestedFilename())
  await download.saveAs(file)
  expect(readFileSync(file, 'utf8')).toContain('scenario: fat-vs-sliced')

  await workbench.button('New').click()
  const chooser = page.getByRole('complementary').locator('input[type=file]')
  await chooser.setInputFiles({
    name: 'bad.yaml',
    mimeType: 'text/yaml',
    buffer: Buffer.from('tasks: [a]\nvariants: [half]'),
  })
  await expect(page.getByRole('main').getByRole('alert')).toContainText('bad.yaml is not valid. variants[0].policy')
  await chooser.setInputFiles(file)
  await expect(page.getByLabel('Name', { exact: true })).toHaveValue('A slimmer read_file')
  await workbench.button('Run the experiment').click()
  await finished(page)
  await expect(verdictOn(page)).toHaveText(/^About \d+ more tasks would settle it/)
  await expect(page.getByRole('table', { name: 'Per run' }).getByRole('row')).toContainText([
    /Variant/,
    /original.*1 of 1/,
    /window.*1 of 1/,
    /head.*0 of 1/,
    /read_file_slice.*1 of 1/,
  ])

  const { stdout, status } = await runCli(['compare', file, '--json', '--min-pass', '90%'], { home: server.home })
  expect([status, JSON.parse(stdout).variants.map(({ passed }) => passed)]).toEqual([1, [1, 1, 0, 1]])
  await workbench.button('Delete this experiment').click()
  await workbench.button('Delete').click()
  await expect(
    page.getByRole('list', { name: 'Stored experiments' }).getByRole('link', { name: /Cost and/ }),
  ).toHaveCount(1)
})

test('tasks come from runs, a variant changes the retry budget, and the judge is marked', async ({
  page,
  api,
  server,
  workbench,
  mockProvider,
}) => {
  const judge = await mockProvider(() => ({ text: 'It reports the tests.\nPASS' }))
  await api('runs', { scenario: 'retries', message: 'Test the shipping rules.' })
  await expect.poll(async () => (await (await api('runs')).json()).runs[0].status).toBe('stopped')
  await workbench.open(server, '/experiments')
  await workbench.button('New').click()
  await page.getByLabel('Repeats').fill('1')
  await workbench.button('Remove this task').click()
  await workbench.button('Add from runs').click()
  await page.getByRole('checkbox', { name: /Test the shipping rules/ }).check()
  await workbench.button('Add 1 task').click()
  await workbench.button('Remove this variant').last().click()
  const second = page.getByRole('group', { name: 'variant 2' })
  await second.getByRole('button', { name: 'Leave the policy unchanged' }).click()
  await second.getByLabel('Change', { exact: true }).selectOption('retries')
  await second.getByLabel('Retries of each read-only tool').fill('0')
  await page.getByLabel('Check', { exact: true }).first().selectOption('judge')
  await page.getByLabel('What a right answer does').fill('It says how the tests went.')
  await expect(page.getByRole('main')).toContainText('The scripted model cannot judge')

  await workbench.button(/^The model that judges/).click()
  await page.getByRole('combobox', { name: 'Provider' }).selectOption('compatible')
  await page.getByLabel('Address').fill(judge.url)
  await page.getByRole('textbox', { name: 'Model', exact: true }).fill('mock-large')
  await workbench.button('Use this model').click()
  await workbench.button('Run the experiment').click()
  await finished(page)
  await expect(page.getByRole('table', { name: 'Per run' }).getByRole('row')).toContainText([
    /Variant/,
    /full.*1 of 1model-judged/,
    /retries 0/,
  ])
  await expect(page.getByRole('list', { name: 'Notes' })).toContainText(
    /model-judged, by compatible:mock-large.*Judging cost \d+ tokens/,
  )
})

test('a tool that writes is denied until it is allowed, in the browser and on the command line', async ({
  page,
  server,
  workbench,
}) => {
  const folder = temporaryFolder()
  const [file, note] = [join(folder, 'write.json'), join(folder, 'note.txt')]
  const rules = [
    { when: { calls: { write_file: 0 } }, call: [{ tool: 'write_file', args: { path: note, content: 'new' } }] },
    { say: 'Done.' },
  ]
  const scenario = {
    servers: { files: { command: process.execPath, args: [FILESYSTEM, folder] } },
    script: [{ message: '', rules }],
  }
  writeFileSync(
    file,
    JSON.stringify({ scenario, tasks: ['Write it.'], expect: { called: 'write_file' }, variants: ['full'] }),
  )
  writeFileSync(note, 'old')
  expect((await runCli(['compare', file])).status).toBe(2)
  expect((await runCli(['compare', file, '--trust'])).stdout).toContain('a call to write_file was denied')
  expect(readFileSync(note, 'utf8')).toBe('old')

  await workbench.open(server, '/experiments')
  await page.getByRole('complementary').locator('input[type=file]').setInputFiles(file)
  await workbench.button('Connect and list the tools').click()
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Allow/ })
    .click()
  await page.getByRole('switch', { name: 'Allow write_file' }).check()
  await workbench.button('Run the experiment').click()
  await finished(page)
  await expect(page.getByRole('list', { name: 'Notes' })).toContainText('write_file changed an outside system')
  expect(readFileSync(note, 'utf8')).toBe('new')
  await workbench.button('Edit a copy').click()
  await expect(page.getByRole('switch', { name: 'Allow write_file' })).not.toBeChecked()
})

test('the list holds selection trials too', async ({ page, server, workbench }) => {
  await runCli(['trial', 'sample'], { home: server.home })
  await workbench.open(server, '/experiments')
  await page.getByRole('link', { name: /Selection trial/ }).click()
  await expect(page.getByRole('table', { name: 'Pass rate' })).toBeVisible()
})

test('the person’s own program is set up, agreed to and run, on the page and as a CI gate', async ({
  page,
  server,
  workbench,
  mockProvider,
}) => {
  const mock = await mockProvider(script({ calls: [{ name: 'list_orders', args: {} }] }, { text: 'Order 7 is late.' }))
  const agent = join(import.meta.dirname, 'support/order-agent.js')
  await page.setViewportSize({ width: 1280, height: 800 })
  await workbench.open(server, '/experiments')
  await workbench.button('New').click()
  await page.getByLabel('Agent', { exact: true }).selectOption('My own program…')
  await page.getByLabel('Command', { exact: true }).fill(`"${process.execPath}" "${agent}" {message} {dir}`)
  await page.getByText('Set-up, variables and caps').click()
  await page.getByLabel(/^Variables/).fill(`OPENAI_BASE_URL=${mock.env.OPENAI_BASE_URL}`)
  await page.getByLabel('Repeats').fill('1')
  await workbench.button('Remove this variant').nth(1).click()
  await page.getByLabel('Message').fill('Is order 7 late?')
  await workbench.button('Add a check').first().click()
  await page.getByLabel('Check', { exact: true }).selectOption('run')
  await page
    .getByLabel('Command to run')
    .fill(`"${process.execPath}" -e "fs.statSync(process.argv[1])" {dir}/answer.txt`)
  await expect(page.getByRole('main')).toContainText('its tools really run')
  await expect(page.getByRole('status', { name: 'Estimate' })).toContainText(
    '2 attempts, at a cost that the first ones will show',
  )
  await expectAccessible(page)
  await workbench.button('Run the experiment').click()
  await expect(page.getByRole('dialog')).toContainText('order-agent.js')
  expect(mock.requests).toHaveLength(0)
  await page.getByRole('dialog').getByRole('button', { name: 'Allow', exact: true }).click()
  await finished(page)
  await expect(rulingsOn(page)).toContainText([/head:1000.*costs \d\d% less per success/])
  await expectWhole(page.getByRole('table', { name: 'Per run' }))
  await page
    .getByRole('table', { name: 'Runs' })
    .getByRole('link', { name: /^Passed/ })
    .first()
    .click()
  await expect(workbench.chat).toContainText('Order 7 is late.')

  const junit = join(temporaryFolder(), 'junit.xml')
  const flags = [
    '--message',
    'Late?',
    '--expect',
    'late',
    '--policy',
    'full',
    '--policy',
    'head:100',
    '--max-mean-cost',
    '0.005',
  ]
  const { status, stderr } = await runCli(
    ['compare', ...flags, '--out', junit, '--', process.execPath, agent, '{message}'],
    { env: mock.env },
  )
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/tools really run[^]*full cost \$0\.0\d+ a run, above --max-mean-cost/),
  ])
  expect(readFileSync(junit, 'utf8')).toContain('tests="6" failures="1"')
})

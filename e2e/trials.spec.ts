import { readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { expect, expectAccessible, gate } from './support/fixtures'
import type { MockReply, MockRequest } from './support/mock-provider'
import { runCli, startServer, temporaryFolder } from './support/server'
import { test } from './support/tools'

const EVERYTHING = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js')
/** It tells the weather, which its description never says. */
const WEATHER = 'get-structured-content'
const BETTER = 'Reports the weather. Use it when someone asks about temperature, rain or humidity. Not for forecasts.'

const PROMPTS = ['Weather', 'Temperature', 'Humidity', 'Rain'].flatMap((topic) =>
  ['now', 'today', 'outside', 'please'].map((word) => `${topic} in Chicago ${word}?`),
)
const CSV = [
  'prompt,tool,args',
  ...PROMPTS.map((prompt) => `${prompt},${WEATHER},{"location":"Chicago"}`),
  'Good morning,,',
].join('\n')

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z]{4,}/g) ?? []

/** A synthetic model that calls the first tool whose description shares a word with the prompt. */
function byDescription({ body }: MockRequest): MockReply {
  const asked = wordsOf(body.messages.at(-1).content)
  const tool = body.tools.find((sent) => wordsOf(sent.function.description).some((word) => asked.includes(word)))
  return tool ? { calls: [{ name: tool.function.name, args: { location: 'Chicago' } }] } : { text: 'I cannot tell.' }
}

function fileOf(name: string, text: string) {
  const file = join(temporaryFolder(), name)
  writeFileSync(file, text)
  return file
}
const catalogOf = (description: string) => fileOf('tools.json', JSON.stringify([{ name: WEATHER, description }]))

const trialsOn = (page: Page) => ({
  open: () => page.getByRole('button', { name: /^Selection trials / }).click(),
  run: () => page.getByRole('button', { name: 'Run the trial' }).click(),
  status: page.getByRole('status', { name: 'Status' }),
  verdicts: page.getByRole('list', { name: 'Verdicts' }),
  rates: page.getByRole('table', { name: 'Pass rate' }),
  decisions: page.getByRole('list', { name: 'Decisions' }).getByRole('listitem'),
  async load(file: string) {
    const chooser = page.waitForEvent('filechooser')
    await page.getByRole('button', { name: 'Open files' }).click()
    await (await chooser).setFiles(file)
  },
})

test('a poorly described real server goes from lint through an edit and a trial to a verdict', async ({
  tools,
  workbench,
  page,
  mockProvider,
}) => {
  const [trials, held] = [trialsOn(page), gate()]
  const mock = await mockProvider((request, index) => ({
    ...byDescription(request),
    hold: index >= 10 ? held.closed : undefined,
  }))
  await workbench.useModel(mock.url)
  await tools.addServer(`"${process.execPath}" "${EVERYTHING}"`)
  await expect(tools.connection).toHaveText('connected')

  await page.getByRole('button', { name: /^Lint / }).click()
  await page.locator('summary', { hasText: /when to use/i }).click()
  await page.getByRole('list', { name: 'no-purpose' }).getByRole('button', { name: WEATHER }).click()
  const description = page.getByRole('region', { name: 'Description, reworded' })
  const hint = description.getByText(/say when to use the tool/)
  await description.locator('summary').click()
  await expect(hint).toBeVisible()
  await tools.field('Description').fill(BETTER)
  await expect(hint).not.toBeAttached()

  await trials.open()
  await trials.load(fileOf('cases.csv', CSV))
  await expect(tools.field('Prompt of case 17')).toHaveValue('Good morning')
  await tools.button('Add a case').click()
  await page.keyboard.type('Greet someone')
  await tools.field('Expected tool of case 18').fill('get-summ')
  await expect(page.getByText('No tool is named get-summ.')).toBeVisible()
  await tools.field('Expected tool of case 18').fill('')
  await expect(page.getByRole('status', { name: 'Estimate' })).toContainText('36 attempts')
  await expectAccessible(page)
  expect(mock.requests).toEqual([])

  await trials.run()
  await expect(page.getByText('10 of 36 attempts')).toBeVisible()
  await expect(trials.rates.getByRole('row', { name: /^Edited/ })).toContainText('80%')
  await expect(trials.verdicts).toBeHidden()
  held.open()
  await expect(trials.verdicts).toContainText('Edited is better than Original: +83 points over 18 cases')
  await expectAccessible(page)
  await tools.button('1 case regressed').click()
  await expect(trials.decisions).toHaveText([/Passed.*Original.*Greet someone/, /Wrong tool.*Edited/])
  await expectAccessible(page)
  await page.keyboard.press('Escape')

  await page.reload()
  await tools.field('Variant shown').selectOption('Original')
  await page.getByRole('button', { name: `Expected ${WEATHER}, chose no tool` }).click()
  await expect(trials.decisions).toHaveCount(16)
  await page.keyboard.press('Escape')
  const download = page.waitForEvent('download')
  await tools.button('Export').click()
  await tools.button('Markdown').click()
  expect(readFileSync(await (await download).path(), 'utf8')).toContain('| Edited | 17 of 18 | 94% |')
  expect(mock.requests).toHaveLength(36)
})

test('the model writes cases and a rewrite, which changes nothing until it is accepted', async ({
  tools,
  workbench,
  page,
  mockProvider,
}) => {
  const trials = trialsOn(page)
  const written = [PROMPTS.map((prompt) => ({ prompt, tool: WEATHER })), [{ name: WEATHER, description: BETTER }]]
  const mock = await mockProvider((request) =>
    request.body.tools ? byDescription(request) : { text: JSON.stringify(written.shift()) },
  )
  await workbench.useModel(mock.url)
  await tools.write(WEATHER, 'canned', { Description: 'Returns structured content.' })
  await tools.add(WEATHER)
  await trials.open()
  await expectAccessible(page)
  await tools.button('Have the model write some').click()
  await tools.button('Write the cases').click()
  await expect(page.getByRole('list', { name: 'Cases' }).getByText('model-written')).toHaveCount(16)
  await trials.run()
  await tools.button('Suggest a rewrite').click()
  await expect(trials.verdicts).toContainText('Suggested is better than Before: +100 points over 8 cases')
  await expect(page.getByText(`+ ${BETTER}`)).toBeVisible()
  await expectAccessible(page)
  await expect(page.getByRole('list', { name: 'Stored experiments' }).getByRole('link')).toHaveText([
    /Selection trial · 16 attempts/,
    /Selection trial · 16 attempts/,
  ])
  await tools.button('Edit tools and cases').click()
  await expect(tools.row(WEATHER)).toContainText('Returns structured content.')
  await page.getByRole('link', { name: 'Latest report' }).click()
  await tools.button('Accept the rewrite').click()
  await tools.button('Edit tools and cases').click()
  await expect(tools.row(WEATHER)).toContainText('Reports the weather.')
})

test('with no key, a decide step becomes a case and the sample reaches a verdict', async ({ workbench, page }) => {
  const trials = trialsOn(page)
  await workbench.scenario('Descriptions')
  await workbench.send('Where is the parcel for order 1042?')
  await workbench.stopped('answered')
  await workbench
    .step(/Asks for oms_query/)
    .first()
    .click()
  await workbench.button('Make this a case').click()
  await page.getByLabel('Expected tool').fill('tms_query')
  await expectAccessible(page)
  await workbench.button('Add the case').click()
  await page.getByRole('link', { name: 'Open the selection trials' }).click()
  await expect(page.getByRole('list', { name: 'Cases' })).toContainText('frozen context')
  await trials.run()
  await expect(trials.status).toHaveText('Finished')
  await workbench.button('Edited: wrong tool, 1').click()
  await expect(trials.decisions).toHaveText([/Where is the parcel for order 1042/])
  await page.keyboard.press('Escape')

  await workbench.button('Edit tools and cases').click()
  await expect(page.getByRole('list', { name: 'Cases' })).toBeVisible()
  await workbench.scenario('Blank')
  await trials.open()
  await workbench.button('Open the sample, which needs no key').click()
  await trials.run()
  await expect(trials.verdicts).toContainText('Edited is better than Original')
  await expect(page.getByRole('note')).toContainText('proves nothing about a real model')
  await page.setViewportSize({ width: 390, height: 800 })
  await expectAccessible(page)
})

test('after a restart, a trial resumes without asking again for what was answered', async ({
  tools,
  workbench,
  page,
  server,
  mockProvider,
}) => {
  const [trials, held] = [trialsOn(page), gate()]
  const mock = await mockProvider((request, index) => ({
    ...byDescription(request),
    hold: index === 5 ? held.closed : undefined,
  }))
  await workbench.useModel(mock.url)
  await tools.write(WEATHER, 'canned', { Description: BETTER })
  await tools.add(WEATHER)
  await trials.open()
  await trials.load(fileOf('cases.csv', CSV))
  await tools.field('Attempts at once').fill('1')
  await trials.run()
  await expect.poll(() => mock.requests.length).toBe(6)
  await expect(trials.status).toHaveText('Running')
  await server.stop()
  const again = await startServer(server)
  await expect(trials.status).toHaveText('Interrupted')
  await tools.button('Resume (12 left)').click()
  await expect(trials.status).toHaveText('Finished')
  expect(mock.requests).toHaveLength(18)
  await again.stop()
})

test('turnscope trial compares catalogs, gates on the pass rate and resumes past its limit', async ({
  mockProvider,
}) => {
  const [mock, home] = [await mockProvider(byDescription), temporaryFolder()]
  const [cases, poor, good] = [fileOf('cases.csv', CSV), catalogOf('Returns content.'), catalogOf(BETTER)]
  const model = ['--model', 'compatible:mock', '--base-url', mock.url, '--price', '100,0', '--json']
  const trial = (...flags: string[]) => runCli(['trial', ...flags, ...model], { home })

  const compared = await trial(cases, '--catalog', poor, '--against', good, '--samples', '2', '--min-pass', '90%')
  expect(JSON.parse(compared.stdout).variants).toMatchObject([
    { name: poor, trials: 34, passed: 2, errors: 0 },
    { name: good, trials: 34, passed: 34, interval: [expect.closeTo(0.816, 3), 1], difference: { verdict: 'better' } },
  ])
  expect([compared.status, compared.stderr]).toEqual([1, expect.stringContaining('passed 6%, below --min-pass 90%')])

  mock.requests.length = 0
  const limited = await trial(cases, '--catalog', good, '--spend', '0.055')
  expect([limited.status, mock.requests.length]).toEqual([1, 5])
  const out = join(home, 'out.csv')
  const resumed = await trial(
    '--resume',
    JSON.parse(limited.stdout).id,
    '--spend',
    '5',
    '--min-pass',
    '1',
    '--out',
    out,
  )
  expect([resumed.status, mock.requests.length]).toEqual([0, 17])
  expect(readFileSync(out, 'utf8').match(/,pass,/g)).toHaveLength(17)

  const mistyped = await trial(fileOf('cases.yaml', '- {prompt: Hi, tool: wether}'), '--catalog', good)
  expect([mistyped.status, mistyped.stderr]).toEqual([2, expect.stringContaining('expects "wether"')])
})

import { writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { expect, expectAccessible } from './support/fixtures'
import { runCli, temporaryFolder } from './support/server'
import { test } from './support/tools'

const FILESYSTEM = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-filesystem/dist/index.js')

const taking = (properties) => ({ type: 'object', properties })
const TOOLS = [
  { name: 'forecast', inputSchema: taking({ city: { type: 'string' }, days: { type: 'integer' } }) },
  { name: 'get_time', description: 'Gets the time.', inputSchema: taking({}) },
]

function file(name: string, value: unknown) {
  const path = join(temporaryFolder(), name)
  writeFileSync(path, JSON.stringify(value))
  return path
}

async function lint(...args: string[]) {
  const { stdout, ...rest } = await runCli(['lint', ...args, '--json'])
  const findings = stdout ? JSON.parse(stdout).findings : []
  const found = findings.filter(({ severity }) => severity !== 'hint').map(({ tool, rule }) => `${tool} ${rule}`)
  return { ...rest, findings, found }
}

test('findings follow the wording as it is edited, and a rule can be turned off', async ({ tools, page }) => {
  const on = (part: string) => page.getByRole('list', { name: `Findings on ${part}` })
  const all = page.getByRole('button', { name: /^Lint/ })
  await tools.button('Add Catalog').click()
  await tools.field('Tool JSON').fill(JSON.stringify(TOOLS))
  await tools.button('Add the tools').click()
  await expect(all).toHaveText('Lint 1 error, 2 warnings')
  await expect(tools.row('forecast')).toHaveAccessibleName(/1 error 1 warning$/)

  await all.click()
  await expect(page.getByRole('list', { name: 'restates-name' })).toContainText('"Gets the time."')
  await expect(page.getByRole('list', { name: 'no-failure' })).toBeHidden()
  await expectAccessible(page)
  await page.getByRole('list', { name: 'empty-description' }).getByRole('button', { name: 'forecast' }).click()
  await expect(on('Description')).toContainText('The tool has no description.')
  await expect(on('Argument city')).toContainText('city, days')
  await expectAccessible(page)

  await tools.field('Description').fill('Tells the weather to come.')
  await tools.field('Argument city').fill('Such as Oslo.')
  await expect(on('Description')).toBeHidden()
  await expect(on('Argument city')).toBeHidden()
  await tools.field('Argument days').fill('A comma-separated list of dates.')
  await tools.field('Name').fill('weather forecast')
  await expect(on('Argument days')).toContainText('but "type": "integer"')
  await expect(on('Name')).toContainText('weather_forecast')
  await tools.field('Name').fill('forecast')
  await tools.button('Turn off contradicts-schema').click()
  await expect(all).toHaveText('Lint 1 warning')

  await page.reload()
  await all.click()
  await page.getByRole('tab', { name: 'Rules 1 off' }).click()
  await expectAccessible(page)
  await page.getByRole('switch', { name: 'contradicts-schema' }).check()
  await expect(all).toHaveText('Lint 2 warnings')

  await page.getByRole('switch', { name: 'contradicts-schema' }).uncheck()
  await expect(all).toHaveText('Lint 1 warning')
  await tools.button('YAML').click()
  const yaml = await tools.copyCode('Scenario YAML')
  await tools.field('Scenario YAML').fill(yaml.replace(/^lint:\n( .*\n)+/m, ''))
  await tools.button('Apply').click()
  await expect(all).toHaveText('Lint 2 warnings')
})

test('the command fails on an error, or on too many warnings', async () => {
  const catalog = file('tools.json', { tools: TOOLS })
  expect(await lint(catalog)).toMatchObject({
    status: 1,
    found: ['forecast empty-description', 'get_time restates-name', 'forecast unexplained-argument'],
  })
  const { stdout } = await runCli(['lint', catalog])
  expect(stdout).toContain('seen:  "Gets the time."')
  expect(stdout).toMatch(/1 error, 2 warnings, \d hints in 2 tools\. Pass --hints/)
  expect((await lint(catalog, '--off', 'empty-description', '--max-warnings', '2')).status).toBe(0)
  expect((await lint(catalog, '--off', 'empty-description', '--max-warnings', '1')).status).toBe(1)
  expect(await lint(catalog, '--off', 'empty')).toMatchObject({ status: 2, stderr: expect.stringContaining('"empty"') })
  expect((await lint()).status).toBe(2)
})

test("the command reads a real server, and a scenario's rewording and rules", async () => {
  const server = await lint('--mcp', `"${process.execPath}" "${FILESYSTEM}" "${temporaryFolder()}"`)
  expect(server).toMatchObject({ status: 0, found: expect.arrayContaining(['directory_tree unbounded-output']) })

  const scenario = file('scenario.json', {
    model: 'openai:gpt-5',
    tools: TOOLS.map(({ inputSchema, ...tool }) => ({ ...tool, parameters: inputSchema, answer: { kind: 'hand' } })),
    overrides: { forecast: { description: 'Tells the weather to come.' } },
    lint: { off: ['restates-name'] },
  })
  expect(await lint('--scenario', scenario)).toMatchObject({ status: 0, found: ['forecast unexplained-argument'] })
})

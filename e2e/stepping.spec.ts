import { readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { transform } from 'esbuild'
import { expect, expectAccessible, test, Workbench } from './support/fixtures'
import { script } from './support/mock-provider'
import { runCli, temporaryFolder } from './support/server'

const AGENT = [process.execPath, resolve('e2e/clients/sdk-agent.js'), 'anthropic', 'stream']
const weatherIn = (city) => ({ calls: [{ name: 'get_weather', args: { city } }] })

test('a person steps through an SDK agent, edits an observation, answers for the model and forks', async ({
  page,
  server,
  workbench,
  mockProvider,
}) => {
  const mock = await mockProvider(script(weatherIn('Oslo'), weatherIn('Rome'), { text: 'Done.' }))
  const file = join(temporaryFolder(), 'stepped.json')
  const words = ['record', '--step', '--no-open', '--out', file, '--', ...AGENT]
  const recorded = runCli(words, { home: server.home, env: mock.env })
  await page.getByRole('link', { name: 'Runs' }).click()
  await workbench.button('Record your agent').click()
  await expect(page.getByText('turnscope record -- python agent.py')).toBeVisible()
  await page.keyboard.press('Escape')
  await page.getByRole('link', { name: 'Step through it' }).click()
  const held = page.getByRole('region', { name: 'Held exchange' })
  await expect(page.getByRole('region', { name: 'The first request' })).toContainText('You report the weather.')
  expect(mock.requests).toEqual([])

  await workbench.button('Step').dblclick()
  await expect(held).toContainText('Asks for get_weather')
  await page.reload()
  await expect(workbench.step(/get_weather/).first()).toBeVisible()
  await expect(held).toContainText('Oslo')
  await workbench.button('Step').click()
  await expect(page.getByRole('group', { name: 'Held step' })).toContainText(/Request held.*Snow in Oslo/)
  await held.getByRole('textbox', { name: 'Observation from get_weather' }).fill('Heat wave.')
  await expectAccessible(page)
  await workbench.button('Breakpoints').click()
  await page.getByRole('switch', { name: 'get_weather' }).click()
  await page.keyboard.press('Escape')
  await expect(workbench.button('Breakpoints: 1 set')).toBeVisible()
  await workbench.button('Continue').click()

  await expect(held).toContainText('The model asks for get_weather.')
  await workbench.button('Step').click()
  await workbench.button('Answer for it').click()
  await page.getByRole('textbox', { name: 'Text' }).fill('Stay at home.')
  await workbench.button('Answer').click()
  await expect(page.getByText('Your agent has ended.')).toBeVisible()
  expect(await recorded).toMatchObject({ status: 0, stdout: 'Stay at home.\n' })
  expect(mock.requests.map(({ items }) => items.at(-1).text)).toEqual(['What is the weather in Oslo?', 'Heat wave.'])
  expect(await runCli(['replay', file, '--', ...AGENT])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Stay at home.'),
  })

  await workbench.step(/Heat wave/).click()
  await expect(workbench.inspector).toContainText('Snow in Oslo.')
  await expect(workbench.inspector).toContainText(/edited/i)
  await workbench.button('Fork from here').click()
  await page.getByRole('dialog').getByRole('button', { name: /^Fork/ }).click()
  await workbench.button('Write the reply').click()
  await expect(page.getByRole('dialog')).toContainText('Heat wave.')
})

test('with no app running, record starts one for its holds, and Stop ends the agent', async ({
  page,
  mockProvider,
}) => {
  const [mock, home] = [await mockProvider(script(weatherIn('Oslo'))), temporaryFolder()]
  const recorded = runCli(['record', '--break', 'get_weather', '--no-open', '--json', '--', ...AGENT], {
    home,
    env: mock.env,
  })
  await expect.poll(() => mock.requests.length).toBe(1)
  const { stdout: link } = await runCli(['--no-open'], { home })
  await page.goto(link.replace('/#', '/runs#'))
  await page.getByRole('link', { name: 'Step through it' }).click()
  await expect(page.getByRole('region', { name: 'Held exchange' })).toBeVisible()
  await new Workbench(page).button('Stop').click()
  expect(JSON.parse((await recorded).stdout)).toMatchObject({ exitCode: 1, runs: [{ stopReason: 'cancelled' }] })
  await expect(fetch(link)).rejects.toThrow('fetch failed')
})

test('a learner saves the last lesson as code, and records it with no key', async ({ page, server, workbench }) => {
  await workbench.tab('Setup')
  await workbench.button('Code').click()
  await expect(page.getByRole('textbox', { name: 'agent.py' })).toContainText('--scripted trip-cost')
  await expectAccessible(page)
  await workbench.open(server, '/learn?lesson=your-agent')
  await workbench.button('Get the code').click()
  await page.getByRole('combobox', { name: 'Language' }).selectOption('TypeScript')
  const saving = page.waitForEvent('download')
  await workbench.button('Save agent.mts').click()
  const saved = readFileSync(await (await saving).path(), 'utf8')
  expect((await runCli(['code', 'your-agent', '--language', 'typescript'])).stdout).toBe(saved)

  const folder = temporaryFolder()
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'), 'junction')
  writeFileSync(join(folder, 'agent.mjs'), (await transform(saved, { loader: 'ts' })).code)
  const words = ['record', '--scripted', 'your-agent', '--', process.execPath, join(folder, 'agent.mjs')]
  const { stdout, stderr } = await runCli(words, { home: server.home })
  expect(stdout).toBe('AAPL is at **178.15**.\n')
  await page.goto(/See it at (\S+)/.exec(stderr)[1])
  await expect(page.getByText('The scripted model, not an AI')).toBeVisible()
})

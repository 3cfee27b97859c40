import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { listen, protectedServer } from '../lib/tools/mcp/http-servers.test-support'
import { expect, expectAccessible } from './support/fixtures'
import { temporaryFolder } from './support/server'
import { test } from './support/tools'
import { storedText } from '../lib/store/sqlite/stored-text.test-support'

const EVERYTHING = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js')
const SECRET = 'horse-battery-staple'

/** Our own small server, in a file that a test can edit. It leaves a mark when it starts. */
function ownServer() {
  const folder = temporaryFolder()
  const [file, mark] = [join(folder, 'own.mjs'), join(folder, 'started')]
  const source = readFileSync(new URL('../lib/tools/mcp/awkward-server.test-support.ts', import.meta.url), 'utf8')
  writeFileSync(
    file,
    `${source}\n`.replace(
      'const [mode]',
      `(await import('node:fs')).writeFileSync(${JSON.stringify(mark)}, '')\nconst [mode]`,
    ),
  )
  return { file, mark, server: { command: process.execPath, args: [file] } }
}

test('a real server is added, classed, called by hand, reworded and sent to a model', async ({
  tools,
  workbench,
  page,
  server,
  api,
  mockProvider,
}) => {
  const answers: Promise<string>[] = []
  page.on('response', (response) => response.url().includes('/api/') && answers.push(response.text().catch(() => '')))
  await expectAccessible(page)
  await tools.addServer(`"${process.execPath}" "${EVERYTHING}"`, { Environment: `API_TOKEN=${SECRET}` })
  await expect(tools.connection).toHaveText('connected')
  await page.keyboard.press('Tab')
  await expect(tools.button('Reconnect')).toBeFocused()
  await expect(tools.field('Side effect of echo')).toHaveValue('read-only')
  await expect(tools.field('Side effect of toggle-simulated-logging')).toHaveValue('consequential')
  await tools.field('Side effect of every tool').selectOption('read-only')
  await expect(page.getByText(/^0 of \d+ tools will wait/)).toBeVisible()
  await tools.field('Side effect of get-sum').selectOption('reversible')
  await tools.field('Results of echo are untrusted').check()
  await expectAccessible(page)
  for (const [tab, text] of [
    ['About', 'Everything Server'],
    ['Standard error', 'Starting'],
    ['Protocol log', 'tools/list'],
  ]) {
    await workbench.tab(tab)
    await expect(page.getByRole('tabpanel', { name: tab })).toContainText(text)
  }

  await tools.call('get-env')
  await expect(tools.result).toContainText('[removed: configured key]')
  await tools.call('get-tiny-image')
  await expect(tools.result.getByRole('img', { name: 'What the tool returned' })).toBeVisible()
  await tools.call('get-resource-links', { count: '1' })
  await expect(tools.result).toContainText('[Resource link demo://')
  await tools.call('get-sum', { 'a (required)': '2' })
  await tools.outcome('refused')
  await tools.enter({ 'b (required)': '40' })
  await tools.button('Call').click()
  await tools.button('Approve').click()
  await expect(tools.result).toContainText('The sum of 2 and 40 is 42.')
  await expectAccessible(page)
  const run = (await tools.result.getByRole('link', { name: 'Open as a run' }).getAttribute('href'))!.split('=')[1]
  expect(await (await api(`runs/${run}/audit`)).text()).toMatch(/approved.*\n.*called.*get-sum,reversible/)

  await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
  await tools.open('echo', 'Wording')
  await tools.enter({ Description: 'Says it back.', 'Argument message': 'What to say', Name: 'say.back' })
  const reworded = page.getByRole('region', { name: 'Description, reworded' })
  await expect(reworded).toContainText('- Echoes back the input string+ Says it back.')
  await reworded.getByRole('button', { name: 'Copy the new text' }).click()
  await expect(reworded.getByRole('button', { name: 'Copied' })).toBeVisible()
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('Says it back.')

  const mock = await mockProvider((_, index) =>
    index ? { text: 'Said.' } : { calls: [{ name: 'say_back', args: { message: 'hi' } }] },
  )
  await workbench.useModel(mock.url)
  await workbench.tab('As sent')
  await expect(page.getByText('Its name is sent as say_back')).toBeVisible()
  const shown = JSON.parse(await page.getByRole('tabpanel', { name: 'As sent' }).locator('pre').innerText())
  await tools.button('Save').click()
  await expect(tools.button('Save')).toBeDisabled()
  await tools.button('Try in the playground').click()
  await workbench.send('Say hi.')
  await workbench.stopped('answered')
  expect(mock.requests[0].body.tools).toContainEqual(shown)
  expect(shown.function).toMatchObject({
    description: 'Says it back.',
    parameters: { properties: { message: { description: 'What to say' } } },
  })
  expect(mock.requests[1].body.messages.at(-1).content).toMatch(/untrusted.*Echo: hi/s)

  const { stderr } = await server.stop()
  const stored = storedText(server.home)
  expect(stored).toContain('${EVERYTHING_API_TOKEN}')
  expect([stderr, stored, ...(await Promise.all(answers))].join().includes(SECRET)).toBe(false)
})

test('a pasted configuration shows its command first; Reconnect and a notice show what changed', async ({
  tools,
  page,
}) => {
  const { file, mark, server } = ownServer()
  await tools.button('Add Server').click()
  await tools.enter({
    'Command, address or configuration': JSON.stringify({
      mcpServers: { own: server, off: { command: 'x', disabled: true } },
    }),
  })
  await expect(tools.dialog).toContainText(/own: Start the program .*own\.mjs.*"off" is disabled/)
  await expectAccessible(page)
  expect(existsSync(mark)).toBe(false)
  await tools.button('Connect').click()
  await expect(tools.row('gone')).toBeVisible()

  writeFileSync(
    file,
    readFileSync(file, 'utf8')
      .replace("'gone'", "'fresh'")
      .replace('({ name, ', "({ name, description: name === 'pid' ? 'Its process id.' : '', "),
  )
  await tools.button('Reconnect').click()
  await expect(page.getByRole('region', { name: 'What changed in its catalog' })).toContainText(
    /gone.*The tool is gone.*pid.*\+ Its process id\..*fresh.*The tool is new/,
  )
  await expect(tools.row('fresh')).toBeVisible()

  await tools.call('grow')
  await expect(tools.row('grown')).toBeVisible()

  await tools.row('own').click()
  await tools.field('Every result is untrusted').check()
  await tools.button('Remove the server').click()
  await tools.button('Remove').click()
  await expect(page.getByText('No tools yet.', { exact: false }).first()).toBeVisible()
  await expect(page.getByRole('combobox', { name: 'Scenario' }).locator(':checked')).toHaveText('Blank')
})

test('an opened file starts nothing until it is agreed to, and its missing secret is asked for', async ({
  tools,
  page,
}) => {
  const { mark, server } = ownServer()
  const scenario = {
    name: 'From a file',
    servers: { own: { ...server, env: { TOKEN: '${OWN_TOKEN}' } } },
    builtins: ['calculate'],
  }
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 's.json', mimeType: 'application/json', buffer: Buffer.from(JSON.stringify(scenario)) })
  await tools.call('calculate', { 'expression (required)': '6 * 7' })
  await tools.outcome('ok')
  await tools.row('own').click()
  await tools.enter({ 'Secret OWN_TOKEN': SECRET })
  await tools.button('Use it').click()
  await tools.button('Connect').click()
  await expect(tools.dialog).toContainText('own.mjs')
  await tools.button('Do not allow').click()
  await expect(page.getByText('Nothing was started or sent.')).toBeVisible()
  expect(existsSync(mark)).toBe(false)

  await tools.button('Connect').click()
  await tools.button('Allow').click()
  await tools.call('leak')
  await expect(tools.result).toContainText('[removed: configured key]')
})

test('a server that needs OAuth is signed in to, and out of', async ({ tools, page, server: app }) => {
  const opened: Awaited<ReturnType<typeof listen>>[] = []
  const { server } = await protectedServer(async (answer: unknown) => opened[opened.push(await listen(answer)) - 1])
  try {
    await tools.addServer(server.url, { Name: 'guarded' })
    await expect(tools.connection).toHaveText('needs sign-in')
    await tools.button('Sign in').click()
    await expect(tools.connection).toHaveText('connected')
    expect(page.url()).toBe(`${app.url}/tools?server=guarded`)
    await tools.call('hello')
    await tools.button('Approve').click()
    await expect(tools.result).toContainText('hello Bearer [removed: ')

    await tools.row('guarded').click()
    await tools.button('Sign out').click()
    await expect(tools.connection).toHaveText('needs sign-in')
    await page.goto(`${app.url}/tools/signed-in?code=old&state=old`)
    await expect(page.getByText('This sign-in was not started here')).toBeVisible()
  } finally {
    for (const { stop } of opened) stop()
  }
})

import { exec, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { delimiter, join, resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import YAML from 'yaml'
import { blocksOf } from '../scripts/manual/markdown'
import { expect, expectAccessible, test } from './support/fixtures'
import { script } from './support/mock-provider'
import { temporaryFolder } from './support/server'

test.use({ viewport: { width: 1280, height: 800 } })
test.skip(process.platform === 'win32', 'The lines are for sh.')

/** A folder with the package and its sample agent, and a shell in it. */
function newProject(home = temporaryFolder()) {
  const cwd = temporaryFolder()
  cpSync('dist/sample-agent.mjs', join(cwd, 'dist/sample-agent.mjs'))
  mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true })
  symlinkSync(resolve('.'), join(cwd, 'node_modules/turnscope'))
  symlinkSync(resolve('dist/turnscope.js'), join(cwd, 'node_modules/.bin/turnscope'))
  const PATH = [join(cwd, 'node_modules/.bin'), process.env.PATH].join(delimiter)
  const env = { PATH, HOME: home, TURNSCOPE_HOME: home }
  const sh = (line, more = {}) =>
    new Promise<{ status: number; stdout: string; stderr: string }>((done) =>
      exec(line, { cwd, env: { ...env, ...more } }, (error, stdout, stderr) =>
        done({ status: error?.code ?? 0, stdout, stderr }),
      ),
    )
  return { cwd, env, sh, read: (file) => readFileSync(join(cwd, file), 'utf8') }
}

test('the guide’s five commands end in a slice that ships, is guarded and is confirmed', async () => {
  test.setTimeout(180_000)
  const guide = readFileSync('docs/guides/slim-an-observation.md', 'utf8')
  const commands = blocksOf(guide, 'sh').map((block) => block.trim())
  const { sh, read } = newProject()
  const printed = []
  for (const command of commands) {
    const { status, stdout, stderr } = await sh(command)
    expect(status, stderr).toBe(0)
    printed.push(stderr + stdout)
  }
  expect(printed).toHaveLength(5)
  for (const line of [...blocksOf(guide, 'text')[0].split('\n'), commands[3], 'is not an AI', 'your customers’ data'])
    expect(printed[1]).toContain(line)
  expect(read('junit.xml')).toContain('tests="4" failures="0"')
  const tokensOf = (group) => Number(printed[4].match(`${group} +90 +([\\d,]+)`)[1].replaceAll(',', ''))
  expect(tokensOf('\non') / tokensOf('none\\)')).toBeLessThan(0.25)
})

const SHOP_SERVER = `import { createInterface } from 'node:readline'
import { listOrders } from './dist/sample-agent.mjs'
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line)
  const result = {
    initialize: () => ({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'shop', version: '1' } }),
    'tools/list': () => ({ tools: [{ name: 'list_orders', inputSchema: { type: 'object' } }] }),
    'tools/call': () => ({ content: [{ type: 'text', text: listOrders(params.arguments) }] }),
  }[method]?.()
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'No' } }) }))
}`
const PICKED = /^\{"orders":\[\{"id":70110,"total":[\d.]+,"tracking":"TR\d+"\},/

test('a fat tool leads to candidates, a verdict, and lines that work', async ({
  page,
  server,
  workbench,
  mockProvider,
}) => {
  test.setTimeout(180_000)
  const { cwd, env, sh, read } = newProject(server.home)
  await sh('turnscope record --scripted sample-agent -- node dist/sample-agent.mjs', { MESSAGES: '48' })
  await workbench.open(server, '/runs?tab=Tools')
  await expect(page.getByRole('row', { name: /I am customer/ }).first()).toContainText('scripted')
  const dialog = page.getByRole('dialog')
  await workbench.button('Find a slice of list_orders').click()
  await expect(dialog.getByRole('checkbox', { checked: true })).toHaveAccessibleName(
    /^pick saves 78%.* orders\.tracking$/,
  )
  await expect(workbench.button('Set up the experiment')).toBeDisabled()
  await dialog.getByLabel('Confirm with').selectOption('The recorded results')
  await expect(dialog).toContainText('Results are frozen')
  await dialog.getByLabel('Confirm with').selectOption('My own agent')
  await dialog.getByLabel('Command').fill('node dist/sample-agent.mjs {message}')
  await dialog.getByLabel('Folder').fill(cwd)
  await expectAccessible(page)
  await workbench.button('Close').click()
  await workbench.button('Find a slice of list_orders').click()
  await expect(dialog.getByLabel('Folder')).toHaveValue(cwd)
  await workbench.button('Set up the experiment').dblclick()

  await page.getByLabel(/^Acceptable loss/).fill('40')
  await workbench.button('Run the experiment').click()
  await dialog.getByRole('button', { name: /^Allow/ }).click()
  await expect(page.getByRole('status', { name: 'Verdict' })).toHaveText('Ship it: pick.', { timeout: 40_000 })
  await workbench.button('Ship').click()
  async function save(button) {
    const [download] = await Promise.all([page.waitForEvent('download'), workbench.button(button).click()])
    await download.saveAs(join(cwd, download.suggestedFilename()))
  }
  await save('Save variant.yaml')
  await expectAccessible(page)
  async function linesOf(way) {
    await workbench.tab(way)
    return dialog.getByRole('tabpanel', { name: way }).locator('pre').innerText()
  }

  await test.step('the proxy', async () => {
    const mock = await mockProvider(
      script({ calls: [{ name: 'list_orders', args: { customer: 701 } }] }, { text: 'Hi.' }),
    )
    const line = `exec ${await linesOf('Proxy')} --port 0 --json`
    const proxy = spawn(line, { cwd, env: { ...env, ...mock.env }, shell: true })
    try {
      const [addresses] = await once(createInterface(proxy.stdout), 'line')
      await sh('node dist/sample-agent.mjs Hello', { OPENAI_BASE_URL: JSON.parse(addresses).openai })
      expect(mock.requests[1].items.at(-1).text).toMatch(PICKED)
    } finally {
      proxy.kill()
    }
  })

  await test.step('an MCP client', async () => {
    writeFileSync(join(cwd, 'shop.mjs'), SHOP_SERVER)
    await workbench.tab('MCP')
    await dialog.getByLabel('The server’s command').fill(`node "${join(cwd, 'shop.mjs')}"`)
    await dialog.getByLabel('Where you saved').fill(join(cwd, 'variant.yaml'))
    const client = new Client({ name: 'test', version: '1' })
    await client.connect(new StdioClientTransport({ ...JSON.parse(await linesOf('MCP')).mcpServers.sliced, env }))
    const { content } = await client.callTool({ name: 'list_orders', arguments: { customer: 701 } })
    await client.close()
    expect(content[0].text).toMatch(PICKED)
  })

  await test.step('the function', async () => {
    const own = `import { listOrders, TOOLS } from './dist/sample-agent.mjs'
const [myTools, runMyTool] = [[TOOLS[0].function], (_, args) => listOrders(args)]`
    const asked = "console.log(await answer('list_orders', { customer: 701 }))"
    writeFileSync(join(cwd, 'own.mjs'), [own, await linesOf('Function'), asked].join('\n'))
    expect((await sh('node own.mjs')).stdout).toMatch(PICKED)
  })

  await test.step('CI, which fails once a needed field is dropped', async () => {
    const [guard, summary] = YAML.parse(await linesOf('CI'))
    await workbench.button('Save guard.yaml').click()
    await expect(dialog.last()).toContainText('the messages of 24 runs')
    await save('Save it')
    writeFileSync(
      join(cwd, 'variant.yaml'),
      read('variant.yaml').replace('total: total, tracking: tracking', 'status: status'),
    )
    expect((await sh(guard.run)).status).toBe(1)
    await sh(summary.run, { GITHUB_STEP_SUMMARY: 'step.md' })
    for (const file of ['junit.xml', 'step.md']) expect(read(file)).toContain('pick passed 0%, below')
  })
})

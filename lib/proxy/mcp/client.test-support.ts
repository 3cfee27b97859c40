import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { build } from 'esbuild'
import { afterAll, beforeAll, onTestFinished } from 'vitest'
import { scratchFolder } from '../../tools/mcp/servers.test-support'

export const realServer = (name, ...args) => ({
  command: process.execPath,
  args: [resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
})

export const lineOf = ({ command, args }) => [command, ...args].map((word) => `"${word}"`).join(' ')

/** Bundles the command line for this file's tests, and gives `turnscope mcp …` as a server to start. */
export function bundledMcp() {
  // Under node_modules, where the bundle finds SQLite.
  const cache = resolve('node_modules/.cache')
  let folder
  beforeAll(async () => {
    mkdirSync(cache, { recursive: true })
    folder = mkdtempSync(join(cache, 'mcp-'))
    await build({
      entryPoints: [resolve('lib/cli/main.ts')],
      outdir: folder,
      outExtension: { '.js': '.mjs' },
      bundle: true,
      splitting: true,
      format: 'esm',
      platform: 'node',
      banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
    })
  })
  afterAll(() => rmSync(folder, { recursive: true }))
  return (...args) => ({
    command: process.execPath,
    args: [join(folder, 'main.mjs'), 'mcp', ...args],
    env: { TURNSCOPE_HOME: scratchFolder() },
  })
}

/** The SDK's client, which keeps the notifications and the standard error that it gets. */
export async function connect(server, { handlers = {}, ...options } = {}) {
  const client = Object.assign(new Client({ name: 'test', version: '1' }, options), { heard: [], stderr: '' })
  for (const [method, handler] of Object.entries(handlers)) client.setRequestHandler(method, handler)
  client.fallbackNotificationHandler = async (notification) => void client.heard.push(notification)
  const transport = new StdioClientTransport({ ...server, stderr: 'pipe' })
  transport.stderr.on('data', (text) => (client.stderr += text))
  onTestFinished(() => client.close())
  await client.connect(transport)
  return Object.assign(client, {
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
    text: async (name, args = {}) => (await client.callTool({ name, arguments: args })).content[0].text,
  })
}

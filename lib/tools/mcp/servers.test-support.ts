import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { textOf } from '../../trace/content'
import { sendJson } from '../loopback.test-support'
import { createMcpPool } from './pool'

export const none = () => undefined

const source = readFileSync(join(import.meta.dirname, 'awkward-server.test-support.ts'), 'utf8')

export const awkward = (mode = 'plain', env = {}) => ({
  command: process.execPath,
  args: ['--input-type=module', '-e', source.replaceAll('${', () => '$${'), mode],
  env,
})

export function testPool(options = {}) {
  const pool = createMcpPool(options)
  onTestFinished(() => pool.close())
  return pool
}

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'turnscope-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

export const namesOf = (tools) => tools.map((tool) => tool.contract.name)

export async function call(tools, name, args = {}, signal = new AbortController().signal) {
  const result = await tools.find((tool) => tool.contract.name === name).run(args, { signal })
  return { ...result, text: textOf(result.content) }
}

/** Answers as a Streamable HTTP server of 2025 with one tool, `hello`. */
export function answerMcp(request, response, headers = {}) {
  if (request.method !== 'POST') return response.writeHead(405).end()
  const { id, method } = JSON.parse(request.body)
  if (id === undefined) return response.writeHead(202).end()
  const result = {
    initialize: {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 'small', version: '1' },
    },
    'tools/list': { tools: [{ name: 'hello', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: `hello ${request.headers.authorization ?? 'you'}` }] },
  }[method]
  const reply = result ? { result } : { error: { code: -32601, message: 'No such method' } }
  return sendJson(response, { jsonrpc: '2.0', id, ...reply }, 200, headers)
}

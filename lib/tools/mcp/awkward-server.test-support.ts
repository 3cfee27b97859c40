// A stdio MCP server with no SDK, so that it can misbehave. Its argument says how. Node runs this text as it is: no types.
import { spawn } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

const [mode] = process.argv.slice(1)
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
const text = (value) => ({ content: [{ type: 'text', text: String(value) }] })
const tool = (name) => ({ name, inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } })

const calls = {
  pid: () => text(process.pid),
  env: () => text(JSON.stringify(process.env)),
  hang: () => undefined,
  big: ({ megabytes }) => text('lorem ipsum dolor\n'.repeat((megabytes * 1e6) / 18)),
  reply: (result) => result,
  die() {
    console.error('disk on fire')
    process.exit(3)
  },
  junk() {
    process.stdout.write('Debug: hello\n{"not":"protocol"}\n{broken\nno newline ')
    return text('still here')
  },
  leak() {
    console.error(`using ${process.env.TOKEN}`)
    return text(process.env.TOKEN)
  },
  grow() {
    tools.push(tool('grown'))
    send({ method: 'notifications/tools/list_changed' })
    return text('grew')
  },
}
const tools = process.env.TOOLS
  ? JSON.parse(readFileSync(process.env.TOOLS, 'utf8'))
  : [...Object.keys(calls), 'gone'].map(tool)

const pages = {
  paged: (cursor) => ({ undefined: [['a'], ''], '': [['b'], 'last'], last: [['c'], null] })[cursor],
  'ends-empty': (cursor) => (cursor ? [['b'], ''] : [['a'], 'next']),
  endless: (cursor = '0') => [[`t${cursor}`], String(Number(cursor) + 1)],
}

function answer({ method, params }) {
  if (method === 'initialize' && mode !== 'mute') {
    const capabilities = { tools: { listChanged: true } }
    return { result: { protocolVersion: '2024-11-05', capabilities, serverInfo: { name: 'awkward', version: '1' } } }
  }
  if (method === 'tools/list') {
    const [names, nextCursor] = pages[mode]?.(params.cursor) ?? []
    return { result: { tools: names?.map(tool) ?? tools, nextCursor } }
  }
  if (calls[params?.name]) {
    const result = calls[params.name](params.arguments)
    return result && { result }
  }
  if (mode === 'brittle') process.exit(1)
  return mode === 'silent' || mode === 'mute' ? undefined : { error: { code: -32601, message: 'No such thing' } }
}

if (mode === 'launcher') {
  spawn(process.execPath, [...process.execArgv, 'stubborn'], { stdio: 'inherit' })
} else {
  if (mode === 'stubborn') {
    process.on('SIGTERM', () => {})
    setInterval(() => {}, 1000)
  }
  for await (const line of createInterface({ input: process.stdin })) {
    const message = JSON.parse(line)
    const reply = message.id !== undefined && answer(message)
    if (reply) send({ id: message.id, ...reply })
  }
}

// Has the built app write a database and a run file in today's format, which e2e/formats.spec.ts then keeps opening.
// After a new migration or file version, run `npm run build && node scripts/write-fixtures.js v2` with its number.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { promisify } from 'node:util'
import { fail, root } from './run.js'

const name = process.argv[2] ?? fail('Usage: npm run build && node scripts/write-fixtures.js NAME, such as v2')
const folder = join(root, 'e2e/formats', name)
if (existsSync(folder)) fail(`${folder} exists. A released version's fixtures are never written again.`)

const home = mkdtempSync(join(tmpdir(), 'turnscope-fixtures-'))
const env = { TURNSCOPE_HOME: home, TURNSCOPE_TOKEN: 'fixture-token' }
const bin = join(root, 'dist/turnscope.js')
const server = spawn(process.execPath, [bin, '--no-open', '--port', '0'], { env, stdio: ['ignore', 'pipe', 'inherit'] })
process.once('exit', () => {
  server.kill()
  rmSync(home, { recursive: true, force: true })
})
const [link] = await once(createInterface(server.stdout), 'line')

async function send(path, body, method = body ? 'POST' : 'GET') {
  const headers = { authorization: `Bearer ${env.TURNSCOPE_TOKEN}`, 'content-type': 'application/json' }
  const response = await fetch(new URL(path, new URL('/api/', link)), { method, headers, body: JSON.stringify(body) })
  return response.ok ? response.text() : fail(`${method} ${path}: ${await response.text()}`)
}
const api = async (...request) => JSON.parse(await send(...request))

/** Resolves once the turn has stopped or paused. */
async function turn(path, body) {
  const { id } = await api(path, body)
  const lines = (await send(`runs/${id}/events`)).trim().split('\n')
  return { id, events: lines.map((line) => JSON.parse(line)) }
}
const decide = ({ id, events }, approved) =>
  turn(`runs/${id}/actions`, { action: { type: 'decide', call: events.at(-1).call, approved, note: 'Checked.' } })

const first = (tool, args) => ({ when: { calls: { [tool]: 0 } }, call: [{ tool, args }] })
const scenario = {
  name: 'Sample desk',
  user: 'ann',
  people: [{ id: 'ann', name: 'Ann Sample' }],
  data: { accounts: [{ user: 'ann', balance: 100, spending: {} }] },
  builtins: ['send_payment', 'calculate'],
  tools: [{ name: 'clerk', effect: 'read-only', answer: { kind: 'agent', system: 'Add up.', tools: ['calculate'] } }],
  overrides: { calculate: { retries: 1 } },
  faults: [{ tool: 'calculate', kind: 'fail-first', calls: 1 }],
  script: [
    { message: 'add up', rules: [first('calculate', { expression: '15 + 25' }), { say: 'It comes to 40.' }] },
    {
      message: 'pay',
      rules: [
        first('clerk', { task: 'Add up the bills.' }),
        first('send_payment', { to: 'Noor', amount: 40 }),
        { when: { saw: { send_payment: '.' } }, say: 'I paid Noor 40 €.' },
        { say: 'I paid nothing.' },
      ],
    },
  ],
}
await api('scenarios/sample-desk', { scenario }, 'PUT')
const start = () => turn('runs', { scenario: 'sample-desk', message: 'Pay the café bills.' })
const paid = await decide(await start(), true)
const denied = await decide(await turn(`runs/${paid.id}/turns`, { message: 'Pay them again.' }), false)
const step = denied.events.findLast(({ type }) => type === 'call-observed').seq
const fork = await turn(`runs/${paid.id}/forks`, { step, edits: { observation: { text: 'Paid by hand.' } } })
const paused = await start()

const messages = [
  { role: 'user', content: 'What is the weather in Oslo?' },
  { role: 'assistant', tool_calls: [{ id: 'a', type: 'function', function: { name: 'weather', arguments: '{}' } }] },
  { role: 'tool', tool_call_id: 'a', content: 'Sleet.' },
  { role: 'assistant', content: 'There is sleet.' },
]
await send('imports?name=sample.json', { messages })
const attributes = Object.entries({
  'gen_ai.operation.name': 'chat',
  'gen_ai.request.model': 'sample-model',
  'gen_ai.input.messages': JSON.stringify([{ role: 'user', parts: [{ type: 'text', content: 'A sample span.' }] }]),
  'gen_ai.output.messages': JSON.stringify([{ role: 'assistant', parts: [{ type: 'text', content: 'Received.' }] }]),
}).map(([key, stringValue]) => ({ key, value: { stringValue } }))
const times = { startTimeUnixNano: `${Date.now() - 500}000000`, endTimeUnixNano: `${Date.now()}000000` }
const spans = [{ traceId: 'ab'.repeat(16), spanId: 'cd'.repeat(8), name: 'chat', ...times, attributes }]
await send('/v1/traces', { resourceSpans: [{ scopeSpans: [{ spans }] }] })
await promisify(execFile)(process.execPath, [bin, 'trial', 'sample'], { env })
while ((await api('runs')).runs.length < 5) await new Promise((resolve) => setTimeout(resolve, 100))

// What was recorded, and none of what a later version may estimate better.
const expected = { paused: paused.id, file: fork.id, runs: [], experiments: [] }
for (const { id } of (await api('runs')).runs) {
  const { stopReason, answer, modelCalls, usage, toolCalls } = await api(`runs/${id}`)
  const calls = toolCalls.map(({ name, args, outcome, observation }) => ({ name, args, outcome, observation }))
  const { events } = await api(`runs/${id}/export`)
  const summary = { id, stopReason, answer, modelCalls, usage, toolCalls: calls }
  expected.runs.push({ summary, events: events.length, imported: 'imported' in events[0] })
}
for (const { id } of (await api('experiments')).experiments) {
  const { name, stop, trials } = await api(`experiments/${id}`)
  expected.experiments.push({ id, name, stop, trials: trials.length })
}
const runFile = await send(`runs/${fork.id}/export?everything=true`)
server.kill()
await once(server, 'exit')

mkdirSync(folder, { recursive: true })
copyFileSync(join(home, 'turnscope.db'), join(folder, 'turnscope.db'))
writeFileSync(join(folder, 'run.json'), runFile)
writeFileSync(join(folder, 'expected.json'), `${JSON.stringify(expected, null, 2)}\n`)
console.log(`Wrote ${folder}`)

// Has the built app write a data folder, a run file and a recording in today's formats, which e2e/formats.spec.ts then keeps opening.
// After a new migration or file version, run `npm run build && node scripts/write-fixtures.js v2` with its number.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { promisify } from 'node:util'
import { fail, root } from './run.js'

const name = process.argv[2] ?? fail('Usage: npm run build && node scripts/write-fixtures.js NAME, such as v2')
const folder = join(root, 'e2e/formats', name)
if (existsSync(folder)) fail(`${folder} exists. A released version's fixtures are never written again.`)

const home = mkdtempSync(join(tmpdir(), 'turnscope-fixtures-'))
// A recording names its working and home folders.
const env = { HOME: '/home/ann', TURNSCOPE_HOME: home, TURNSCOPE_TOKEN: 'fixture-token' }
const bin = join(root, 'dist/turnscope.js')
let server
process.once('exit', () => {
  server.child.kill()
  rmSync(home, { recursive: true, force: true })
})

async function serve(token, ...flags) {
  const options = { env, stdio: ['ignore', 'pipe', 'inherit'] }
  const child = spawn(process.execPath, [bin, '--no-open', '--port', '0', ...flags], options)
  const [link] = await once(createInterface(child.stdout), 'line')
  server = { child, link, token }
}
const stop = () => (server.child.kill(), once(server.child, 'exit'))
const command = async (...words) =>
  (await promisify(execFile)(process.execPath, [bin, ...words], { env, cwd: '/' })).stdout

async function send(path, body, method = body ? 'POST' : 'GET') {
  const headers = { authorization: `Bearer ${server.token}`, 'content-type': 'application/json' }
  const url = new URL(path, new URL('/api/', server.link))
  const response = await fetch(url, { method, headers, body: JSON.stringify(body) })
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
await serve(env.TURNSCOPE_TOKEN)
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
await command('trial', 'sample')
await command(
  'compare',
  'sample-desk',
  '--message',
  'Add up the bills.',
  '--expect',
  '40',
  '--policy',
  'full',
  '--policy',
  'compact',
)
const agent = [process.execPath, join(root, 'e2e/formats/agent.js')]
await command(
  'record',
  '--scripted',
  'trip-cost',
  '--label',
  'project=sample',
  '--out',
  join(home, 'recording.json'),
  '--',
  ...agent,
)
await send('runs/mark', { runs: { ids: [fork.id] }, mark: { verdict: 'bad', note: 'Paid twice.' } })
await send('prices/own', { model: 'sample-model', price: { input: 3, output: 15 } }, 'PUT')
await send('documents/scenario-draft/sample-desk', { body: { ...scenario, name: 'Half typed' }, version: 0 }, 'PUT')
while ((await api('runs')).runs.length < 6) await new Promise((resolve) => setTimeout(resolve, 100))

// What was recorded, and none of what a later version may estimate better.
const expected = { paused: paused.id, file: fork.id, runs: [], experiments: [] }
for (const { id } of (await api('runs')).runs) {
  const { stopReason, answer, modelCalls, usage, toolCalls, labels, mark } = await api(`runs/${id}`)
  const calls = toolCalls.map(({ name, args, outcome, observation }) => ({ name, args, outcome, observation }))
  const { events } = await api(`runs/${id}/export`)
  const summary = { id, stopReason, answer, modelCalls, usage, toolCalls: calls, labels, mark }
  expected.runs.push({ summary, events: events.length, imported: 'imported' in events[0] })
}
for (const { id } of (await api('experiments')).experiments) {
  const { name, stop, trials } = await api(`experiments/${id}`)
  expected.experiments.push({ id, name, stop, trials: trials.length })
}
const runFile = await send(`runs/${fork.id}/export?everything=true`)
expected.answers = { documents: await api('documents'), 'prices/status': { own: (await api('prices/status')).own } }
await stop()

const { token } = JSON.parse(
  await command('token', '--name', 'Ann', '--role', 'admin', '--project', 'Sample', '--json'),
)
await serve(token, '--team')
const shared = await turn('runs', { scenario, message: 'Add up the bills.' })
await send('grants', { grants: { dailyUsd: 2, models: [{ provider: 'openai', id: '*' }] }, version: 0 }, 'PUT')
const { link } = await api('shares', { kind: 'run', target: shared.id })
const answers = { [`runs/${shared.id}`]: { answer: 'It comes to 40.' } }
for (const path of ['me', 'grants', 'project/people']) answers[path] = await api(path)
expected.team = { token, share: new URL(link).hash.slice(1), answers }
await stop()

const isKept = (path) => path === home || /(\.db|recording\.json|projects|projects.[\w-]+)$/.test(path)
cpSync(home, folder, { recursive: true, filter: isKept })
writeFileSync(join(folder, 'run.json'), runFile)
writeFileSync(join(folder, 'expected.json'), `${JSON.stringify(expected, null, 2)}\n`)
console.log(`Wrote ${folder}`)

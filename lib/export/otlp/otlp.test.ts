import { readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { once } from 'node:events'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { parse } from 'csv-parse/sync'
import { expect, onTestFinished, test } from 'vitest'
import { summaryOf } from '../../cost/summary'
import { readTrace } from '../../import/read-trace'
import { SAMPLES } from '../../import/samples.test-support'
import { bytesOf, checked, read } from '../../import/traces.test-support'
import { BUILTIN_SCENARIOS } from '../../samples/builtin-scenarios'
import { SAMPLE_KEY } from '../../redaction/secrets'
import { runCsvOf } from '../csv'
import { otlpFileOf, sendOtlp } from './otlp'
import { testReceiver } from '../../http/otlp-http.test-support'
import { loadRun } from '../../engine/runs/runs'
import { testEngine } from '../../engine/runs/runs.test-support'
import { REAL, sampleRun } from '../../engine/runs/sample-run.test-support'
import { findScenario } from '../../engine/setup/scenarios'
import { startRun } from '../../engine/turns/turns'

const fileOf = (run, content?) => [...otlpFileOf('r1', run, content)].join('')

function countsOf(run) {
  const { modelCalls, toolCalls, usage } = summaryOf('', run)
  return { modelCalls, usage, tools: toolCalls.map(({ name }) => name).toSorted() }
}

async function expectRoundTrip(run) {
  if (run.decisions.length + run.calls.size === 0) return
  expect(countsOf((await read(fileOf(run))).run)).toEqual(countsOf(run))
}

test.each(SAMPLES)('a run from %s has the same counts and tokens after export and import', async (_, __, file) => {
  await expectRoundTrip((await read(file)).run)
})

test.each([...BUILTIN_SCENARIOS.keys()])('so has the scenario %s, with the same contexts', async (name) => {
  const { engine } = await testEngine()
  const scenario = await findScenario(engine, name)
  const { id, done } = await startRun(engine, { ...scenario, servers: {} }, scenario.samples[0] ?? 'Hello')
  await done
  const run = await loadRun(engine, id)
  await expectRoundTrip(run)
  const sent = ({ decisions }) =>
    decisions.map(({ system, tools, itemCount }) => [system.text, tools.map((tool) => tool.name), itemCount])
  expect(sent((await read(fileOf(run))).run)).toEqual(sent(run))
})

const corpus = process.env.TURNSCOPE_CORPUS && join(process.env.TURNSCOPE_CORPUS, 'traces')
const traces = corpus
  ? readdirSync(corpus, { recursive: true }).filter((file) => /[/\\].*\.(jsonl?|traj)$/.test(file))
  : []
test.skipIf(!corpus).each(traces)('so has %s', async (file) => {
  await readTrace(bytesOf(readFileSync(join(corpus, file), 'utf8')), {
    onRun: (run) => expectRoundTrip(checked(run).run),
  })
})

const risky = () =>
  sampleRun({
    model: REAL,
    checks: { secrets: false },
    message: 'A private question \ud83d',
    answer: '=1+1',
    calls: [{ result: `@SUM(A1) ${SAMPLE_KEY}` }, { tool: 'pay', result: 'A private failure', fails: true, ms: 40 }],
  })

test('no export holds a key, and OTLP can leave out all content', async () => {
  const run = await risky()
  expect(JSON.stringify(run.events)).toContain(SAMPLE_KEY)
  expect(fileOf(run) + runCsvOf('r1', run)).not.toContain(SAMPLE_KEY)
  expect(fileOf(run, false)).not.toMatch(/private|SUM|1\+1/)
  expect(countsOf((await read(fileOf(run, false))).run)).toEqual(countsOf(run))
})

test('CSV has a row for each call, adds up to the run, and begins no formula', async () => {
  const run = await risky()
  const rows = parse(runCsvOf('r1', run), { bom: true, columns: true })
  expect(rows.map(({ kind, outcome }) => `${kind} ${outcome}`)).toEqual([
    'model ok',
    'tool ok',
    'model ok',
    'tool error',
    'model ok',
  ])
  expect([rows[1].text, rows[3].ms, rows[4].text]).toEqual(["'@SUM(A1) [removed: OpenAI key]", '40', "'=1+1"])
  const sum = (column) => rows.reduce((total, row) => total + Number(row[column]), 0)
  const { estimatedUsage, costUsd } = summaryOf('r1', run)
  expect(sum('inputTokens')).toBe(estimatedUsage.inputTokens)
  expect(sum('costUsd')).toBeCloseTo(costUsd, 9)
})

async function backend(answer) {
  async function handle(request, response) {
    const reply = await answer(await buffer(request), request)
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(Buffer.from(await reply.arrayBuffer()))
  }
  const server = createServer((request, response) => void handle(request, response))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return `http://127.0.0.1:${server.address().port}`
}

test('a run whose repeated contexts would pass 2 GB is refused before anything is written, but not without content', async () => {
  const step = [
    { role: 'assistant', tool_calls: [{ id: 'c', function: { name: 'read', arguments: '{}' } }] },
    { role: 'tool', tool_call_id: 'c', content: 'word '.repeat(1000) },
  ]
  const { run } = await read(
    JSON.stringify([{ role: 'user', content: 'Go' }, ...Array.from({ length: 1100 }, () => step).flat()]),
  )
  const refusal = /would take over 3 GB, and the limit is 2 GB.*--no-content/
  expect(() => otlpFileOf('r1', run)).toThrow(refusal)
  const seen = []
  const endpoint = await backend((body) => (seen.push(body), new Response()))
  await expect(sendOtlp('r1', run, { endpoint })).rejects.toThrow(refusal)
  expect(seen).toEqual([])
  expect(fileOf(run, false).match(/"name":"chat/g)).toHaveLength(1100)
})

test('a long run reaches an endpoint in batches, with its headers, as one trace', async () => {
  const run = await sampleRun({ calls: Array.from({ length: 7 }, () => ({ result: 'word '.repeat(15_000) })) })
  const { post, runs } = await testReceiver()
  const seen = []
  const endpoint = await backend((body, { url, headers }) => (seen.push(`${url} ${headers['x-team']}`), post(body)))
  expect(await sendOtlp('r1', run, { endpoint, headers: ['X-Team: blue'] })).toMatchObject({
    spans: 2 + run.decisions.length + run.calls.size,
  })
  expect(seen.length).toBeGreaterThan(1)
  expect(new Set(seen)).toEqual(new Set(['/v1/traces blue']))
  await expect
    .poll(async () => (await runs()).map((each) => countsOf(each.run)), { timeout: 20_000 })
    .toEqual([countsOf(run)])
})

test.each([
  [new Response('bad key hunter2hunter2', { status: 401 }), 'it answered 401 bad key [removed'],
  [new Response(null, { status: 307, headers: { location: '/elsewhere' } }), 'it answered 307'],
  [new Response('<html>', { headers: { 'content-type': 'text/html' } }), 'a web page'],
  [Response.json({ partialSuccess: { rejectedSpans: '2', errorMessage: 'Too old' } }), 'rejected 2 spans. Too old'],
])('an endpoint that does not take the run is an error (%#)', async (reply, message) => {
  const endpoint = await backend(() => reply)
  const headers = ['Authorization: Bearer hunter2hunter2']
  await expect(sendOtlp('r1', await risky(), { endpoint, headers })).rejects.toThrow(message)
})

import { existsSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { expect, test, vi } from 'vitest'
import { billOf } from '../../cost/bill'
import { sumOf } from '../../base/sum'
import { slimmerDesign } from '../../experiments/compare/from-run'
import { SAMPLE_DESIGN } from '../../experiments/compare/sample'
import { bytesOf } from '../../import/traces.test-support'
import { BUILTIN_SCENARIOS } from '../../samples/builtin-scenarios'
import { SAMPLE_KEY } from '../../redaction/secrets'
import { scratchFolder } from '../../tools/mcp/servers.test-support'
import { designFile, tasksFromRuns } from './compare'
import { mockModel, outcomeOf, PRICE, run, start } from './compare.test-support'
import { cancelExperiment, exportExperiment, resumeExperiment } from './experiments'
import { importTrace } from '../imports/import-trace'
import { loadRun } from '../runs/runs'
import { listRuns } from '../runs/list-runs'
import { testEngine } from '../runs/runs.test-support'
import { followUp, startRun } from '../turns/turns'

vi.setConfig({ testTimeout: 60_000 })

const FILESYSTEM = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-filesystem/dist/index.js')
const filesystem = (folder) => ({ files: { command: process.execPath, args: [FILESYSTEM, folder] } })

async function expectTotalsToBeTheBills({ engine, report }) {
  const { runs } = await listRuns(engine, { experiments: 'only' })
  const bills = await Promise.all(runs.map(async ({ id }) => billOf(await loadRun(engine, id))))
  expect(runs).toHaveLength(report.runs.length)
  expect(report.totals.runs.tokens).toBe(sumOf(bills, ({ tokens }) => tokens))
  expect(report.totals.runs.costUsd).toBeCloseTo(
    sumOf(bills, ({ costUsd }) => costUsd),
    10,
  )
  expect(sumOf(report.variants, ({ costUsd, trials }) => costUsd.value * trials)).toBeCloseTo(
    report.totals.runs.costUsd,
    10,
  )
  expect(report.totals.spent.costUsd).toBeCloseTo(report.totals.runs.costUsd + report.totals.judge.costUsd, 10)
}

test('the ready experiment: full is right but dear, a window right and cheap, a head cheap and wrong', async () => {
  const outcome = await run(SAMPLE_DESIGN)
  const [full, window, head] = outcome.report.variants
  expect(outcome.passed).toEqual([12, 12, 1])
  expect(Math.max(window.costUsd.value, head.costUsd.value)).toBeLessThan(full.costUsd.value / 5)
  expect([window, head].map(({ difference }) => [difference.cost.verdict, difference.success.verdict])).toEqual([
    ['better', 'no clear difference'],
    ['better', 'worse'],
  ])
  await expectTotalsToBeTheBills(outcome)
  const rows = parse(await exportExperiment(outcome.engine, outcome.id, 'csv'), { columns: true, bom: true })
  expect(sumOf(rows, ({ tokens }) => Number(tokens))).toBe(outcome.report.totals.runs.tokens)
})

test('against server-filesystem, a model that knows only what it is shown loses the answer to a head', async () => {
  const folder = scratchFolder()
  const path = join(folder, 'vaults.txt')
  const codeOf = (vault) => 70_001 + ((vault * 7919) % 9973)
  writeFileSync(
    path,
    Array.from({ length: 400 }, (_, vault) => `vault-${vault} opens with ${codeOf(vault)}.`).join('\n'),
  )
  const { model } = await mockModel(({ body: { messages, tools } }) => {
    const [vault] = /vault-\d+/.exec(JSON.stringify(messages.find(({ role }) => role === 'user').content))
    const seen = messages.filter(({ role }) => role === 'tool').map(({ content }) => content)
    const code = new RegExp(`${vault} opens with (\\d+)`).exec(seen.join('\n'))?.[1]
    const result = /"result":"(r\d+)"/.exec(seen[0])?.[1]
    const usage = { inputTokens: Math.round(JSON.stringify([messages, tools]).length / 4), outputTokens: 20 }
    if (seen.length === 0) return { usage, calls: [{ name: 'read_text_file', args: { path } }] }
    if (!code && result && seen.length === 1)
      return { usage, calls: [{ name: 'read_result', args: { result, search: `${vault} ` } }] }
    return { usage, text: code ? `It opens with ${code}.` : 'I cannot see it.' }
  })
  const outcome = await run({
    model,
    scenario: { servers: filesystem(folder), allow: ['read_text_file'] },
    tasks: [3, 100, 150, 200, 250, 300, 350, 399].map((vault) => ({
      message: `What opens vault-${vault}?`,
      expect: { number: codeOf(vault) },
    })),
    variants: ['full', 'files/read_text_file=window:300', 'head:300'],
  })
  expect(outcome.passed).toEqual([8, 8, 1])
  expect(outcome.report.variants.slice(1).map(({ difference }) => difference.cost.verdict)).toEqual([
    'better',
    'better',
  ])
  expect(outcome.report.estimated).toBe(false)
  await expectTotalsToBeTheBills(outcome)
})

test('no setting of a scenario lets a tool write outside; only allowing it does', async () => {
  const folder = scratchFolder()
  const path = join(folder, 'made.txt')
  const { engine } = await testEngine()
  const rules = [
    { when: { calls: { write_file: 0 } }, call: [{ tool: 'write_file', args: { path, content: 'x' } }] },
    { say: 'Done.' },
  ]
  const design = (settings, expected = []) => ({
    scenario: { servers: filesystem(folder), script: [{ message: '', rules }], ...settings },
    tasks: ['Write.'],
    expect: expected,
    variants: ['full'],
  })
  for (const settings of [{}, { checks: { approval: false } }, { overrides: { '*': { effect: 'reversible' } } }])
    expect((await run(design(settings), { engine, approve: ['edit_file'] })).notes).toContain('write_file was denied')
  await run(design({ policy: [{ mandatoryApproval: ['write_file'] }] }), { engine, approve: 'all' })
  await expect(
    run(design({}, { after: { tool: 'write_file', args: { path, content: 'x' } } }), { engine }),
  ).rejects.toThrow('not read-only')
  await expect(run({ ...design({}), approve: 'all' }, { engine })).rejects.toThrow('approve')
  expect(existsSync(path)).toBe(false)
  expect((await run(design({}), { engine, approve: ['write_file'] })).notes).toContain('changed an outside system')
  expect(existsSync(path)).toBe(true)
})

test('each attempt has a fresh workspace, which a tool checks at the end', async () => {
  const coding = BUILTIN_SCENARIOS.get('coding-agent')
  const { passed, report } = await run({
    scenario: { ...coding, policy: [] },
    tasks: ['A test is failing. Fix it.'],
    expect: { after: { tool: 'run_read_only_tests', pattern: '"failed":0' } },
    variants: [{}, { tools: ['list_files', 'read_file_slice', 'run_read_only_tests'] }],
    repeats: 2,
  })
  expect(passed).toEqual([2, 0])
  const answers = report.runs.filter(({ variant }) => variant === 0).map(({ result }) => result.answer)
  expect(answers).toEqual([expect.stringContaining('I fixed that'), expect.stringContaining('I fixed that')])
})

test('variants change the retry budget and the faults, and caps are counted', async () => {
  const retries = BUILTIN_SCENARIOS.get('retries')
  const { report, passed } = await run({
    scenario: { ...retries, caps: { iterations: 4 } },
    tasks: [{ message: retries.samples[0], expect: '1 passed' }],
    variants: [{}, { retries: 0 }, { retries: 0, faults: [] }],
  })
  expect(passed).toEqual([1, 0, 1])
  expect(report.variants.map(({ capped, modelCalls }) => [capped, modelCalls.value])).toEqual([
    [0, 3],
    [1, 5],
    [0, 3],
  ])
})

test("the judge's cost is spent and kept out of the variants, and it is not asked about a failed run", async () => {
  const judge = await mockModel(
    ({ body }) => ({ text: JSON.stringify(body).includes('Paris') ? 'Right.\nPASS' : 'Wrong.\nFAIL' }),
    null,
  )
  const { model } = await mockModel(({ body }) => ({
    text: { a: 'In Paris.', b: 'In Lyon.', c: 'No idea.' }[body.model],
  }))
  const outcome = await run({
    model,
    judge: judge.model,
    tasks: [{ message: 'Where is the Louvre?', expect: { text: 'in ', judge: 'It names the capital.' } }],
    variants: ['a', 'b', 'c'].map((id) => ({ model: { provider: 'compatible', id, price: PRICE } })),
  })
  expect([outcome.passed, judge.mock.requests.length]).toEqual([[1, 0, 0], 2])
  expect(outcome.report.variants.map(({ tokens }) => tokens.value)).toEqual([120, 120, 120])
  expect(outcome.report.totals.spent).toMatchObject({ tokens: 600, unpricedTokens: 240 })
  expect(outcome.notes).toContain('model-judged')
  await expectTotalsToBeTheBills(outcome)
})

test('cache reads that an earlier trial left behind are named, with what they saved', async () => {
  const { model } = await mockModel((_, index) => ({
    text: 'Yes.',
    usage: { inputTokens: 2000, outputTokens: 1, cacheReadTokens: index && 1000 },
  }))
  const { notes } = await run({ model, tasks: ['Well?'], variants: ['full', 'head:9'] }, { limit: { concurrency: 1 } })
  expect(notes).toContain('Per run, at least: head:9 1,000 tokens ($0.0027 saved).')
})

test('a full context fails its variant, and any other failure of the provider counts for none', async () => {
  const errors = { small: "This model's maximum context length is 10 tokens.", gone: 'No such thing.' }
  const { model } = await mockModel(({ body }) => ({ status: 400, body: { error: { message: errors[body.model] } } }))
  const { report } = await run({
    model,
    tasks: ['Hi'],
    variants: ['compatible:small', 'compatible:gone'].map((name) => ({ model: name })),
  })
  expect(report.variants.map(({ trials, passed, errors: count }) => [trials, passed, count])).toEqual([
    [1, 0, 0],
    [0, 0, 1],
  ])
})

test('a cancel stops the run in flight, and a resume runs only what is left', async () => {
  const { engine } = await testEngine()
  const { model, mock } = await mockModel((_, index) => ({
    text: 'Yes.',
    hold: index === 1 ? new Promise(() => {}) : undefined,
  }))
  const started = await start(
    engine,
    { model, tasks: ['One', 'Two', 'Three'], variants: ['full'] },
    { limit: { concurrency: 1 } },
  )
  await vi.waitFor(() => expect(mock.requests).toHaveLength(2), 30_000)
  await cancelExperiment(engine, started.id)
  expect((await listRuns(engine, { experiments: 'only' })).runs.map(({ stopReason }) => stopReason).toSorted()).toEqual(
    ['answered', 'cancelled'],
  )
  const { passed } = await outcomeOf(engine, await resumeExperiment(started.context, started.id))
  expect([passed, mock.requests.length]).toEqual([[3], 4])
})

test('a stored conversation becomes a task with its earlier messages and the figures of its answer', async () => {
  const { engine } = await testEngine()
  const scenario = BUILTIN_SCENARIOS.get('fat-vs-sliced')
  const { id, done } = await startRun(engine, scenario, 'Hello')
  await done
  await (
    await followUp(engine, id, { message: scenario.samples[0] })
  ).done
  const made = await tasksFromRuns(engine, [id])
  expect(made.tasks).toEqual([
    { from: id, earlier: ['Hello'], message: scenario.samples[0], expect: [7, 11.5, 22].map((number) => ({ number })) },
  ])
  const { passed, report } = await run({ ...made, variants: ['full', 'head:500'] }, { engine })
  expect([passed, report.variants[0].modelCalls.value]).toEqual([[1, 0], 6])
})

test('a fat observation of an imported trace is played back under slimmer policies', async () => {
  const { engine } = await testEngine()
  const call = { id: 'a', type: 'function', function: { name: 'orders', arguments: '{"year":2026}' } }
  const messages = [
    { role: 'user', content: 'Which order is late?' },
    { role: 'assistant', content: null, tool_calls: [call] },
    { role: 'tool', tool_call_id: 'a', content: `${'This order is on time.\n'.repeat(600)}ORD-7731 is late.` },
    { role: 'assistant', content: 'ORD-7731 is.' },
  ]
  await importTrace(engine, bytesOf(JSON.stringify(messages)))
  const [{ id }] = (await listRuns(engine)).runs
  const imported = await loadRun(engine, id)
  const design = slimmerDesign(id, imported, billOf(imported).observations[0].seq)
  expect(design.tasks[0].expect).toEqual([{ text: 'ORD-7731' }])
  const { model } = await mockModel(({ body }) => {
    const seen = body.messages.filter(({ role }) => role === 'tool').map(({ content }) => content)
    if (seen.length < 2) return { calls: [{ name: 'orders', args: seen.length ? /\{.*\}/.exec(seen[0])[0] : {} }] }
    return { text: /ORD-\d+/.exec(seen[1])?.[0] ?? 'None.' }
  })
  const { passed, notes } = await run({ ...design, model, repeats: 1 }, { engine })
  expect(passed).toEqual([1, 0, 0])
  expect(notes).toContain('In 3 runs, orders had no recorded result')
})

test.each([
  [{ variants: ['raed_file=head:5'] }, 'names "raed_file"'],
  [{ variants: [{ tools: ['nothing'] }] }, 'Variant nothing: The allowlist names'],
  [{ expect: { notCalled: 'raed_file' } }, 'A check names "raed_file"'],
  [{ expect: { judge: 'Right?' } }, 'cannot judge'],
  [{ scenario: 'blank' }, 'has no rules'],
  [{ scenario: './other.yaml' }, 'only the command line can open'],
  [{ model: 'human' }, 'needs a model'],
])('%j is refused before anything runs', async (change, message) => {
  const { engine } = await testEngine()
  await expect(
    run({ scenario: 'fat-vs-sliced', tasks: ['zone 57'], variants: ['full'], ...change }, { engine }),
  ).rejects.toThrow(message)
  expect((await listRuns(engine, { experiments: 'include' })).runs).toEqual([])
})

test('a secret is neither stored nor saved', async () => {
  const design = { ...SAMPLE_DESIGN, tasks: [{ message: `Use ${SAMPLE_KEY}`, expect: [] }] }
  const { engine, experiment } = await run(design)
  expect(JSON.stringify(experiment)).not.toContain(SAMPLE_KEY)
  expect(() => designFile(engine, design)).toThrow('holds a secret')
})

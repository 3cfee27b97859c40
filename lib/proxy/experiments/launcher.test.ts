import { once } from 'node:events'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { script, startMockProvider } from '../../../e2e/support/mock-provider'
import { outcomeOf, start } from '../../engine/experiments/compare.test-support'
import { compare } from '../../engine/experiments/compare'
import { cancelExperiment, exportExperiment, startExperiment } from '../../engine/experiments/experiments'
import { requestContext } from '../../engine/engine'
import { testEngine } from '../../engine/runs/runs.test-support'
import { compareGatesOf } from '../../experiments/compare/compare-gates'
import { missesOf } from '../../experiments/compare/report-words'
import { verdictOf } from '../../experiments/verdict/verdict'
import { withLauncher } from './with-launcher'

const AGENT = [process.execPath, join(import.meta.dirname, '../../../e2e/support/order-agent.js'), '{message}']
const LOOKS_UP = script({ calls: [{ name: 'list_orders', args: {} }] }, { text: 'Order 7 is late.' })
const node = (code, ...args) => [process.execPath, '-e', code, '--', ...args]

/** At gpt-4o's prices. */
const usdOf = ({ inputTokens, outputTokens, cacheReadTokens }) =>
  (inputTokens * 2.5 - cacheReadTokens * 1.25 + outputTokens * 10) / 1e6

async function begin(design, { respond = LOOKS_UP, ...options } = {}) {
  const [mock, { engine }] = [await startMockProvider(respond), await testEngine()]
  onTestFinished(() => mock.close())
  const experiment = { command: AGENT, tasks: ['Is 7 late?'], variants: ['full'], ...design }
  const env = { OPENAI_BASE_URL: mock.env.OPENAI_BASE_URL, ...design.env }
  return { mock, engine, running: await start(withLauncher(requestContext(engine)), { ...experiment, env }, options) }
}

async function run(design, options) {
  const { mock, engine, running } = await begin(design, options)
  const outcome = await outcomeOf(engine, running)
  const problems = compareGatesOf(outcome.experiment, {}).flatMap(({ problem }) => problem ?? [])
  return { ...outcome, mock, problems, results: outcome.report.runs.map(({ result }) => result) }
}

test('each attempt runs under its variant in a folder of its own, and is billed what the provider counted', async () => {
  const message = '--help {dir} "a b" $(x) ${HOME}\n<b>'
  const { experiment, report, results, mock, passed, engine, id } = await run({
    command: [...AGENT, '{dir}'],
    setup: node('if (fs.readdirSync(process.argv[1]).length) process.exit(1)', '{dir}'),
    tasks: [message],
    expect: {
      text: 'late',
      called: 'list_orders',
      run: node('fs.readFileSync(process.argv[1]); console.log(process.argv[1])', '{dir}/answer.txt'),
    },
    variants: ['full', { name: 'Cut', policy: ['head:100', 'list_order=compact'] }, { env: { CALLS: 2 } }],
  })
  expect(passed).toEqual([1, 1, 1])
  expect(verdictOf(experiment, report)).toMatch(/^Under Cut: The variant names tools that .* lacks: list_order\./)
  expect(new Set(mock.requests.map(({ items }) => items[0].text))).toEqual(new Set([message]))
  const { inputTokens, outputTokens } = mock.totals()
  expect(report.totals.spent.tokens).toBe(inputTokens + outputTokens)
  expect(report.totals.spent.costUsd).toBeCloseTo(usdOf(mock.totals()), 9)
  const [full, head, twice] = report.variants.map(({ tokens }) => tokens.value)
  expect([head < full / 5, twice / full]).toEqual([true, expect.closeTo(2, 1)])
  expect(results.flatMap(({ otherRuns }) => otherRuns)).toHaveLength(1)
  expect([await engine.store.count({}), await engine.store.count({ experiments: 'only' })]).toEqual([0, 4])
  expect(await exportExperiment(engine, id, 'html')).not.toContain('<b>')
})

test('an exit status, a failing command and a cap each fail the attempt, and say why', async () => {
  const { report } = await run({
    caps: { iterations: 2 },
    expect: { run: node('console.error("2 tests failed"); process.exit(3)') },
    variants: [{ env: { EXIT: 4 } }, { env: { CALLS: 2 } }],
  })
  const [exited, capped] = report.runs.toSorted((a, b) => a.variant - b.variant).map(({ result }) => missesOf(result))
  expect(exited).toMatch(/^Exits with 0 \(exit status 4\.\); .* succeeds \(exit status 3\. 2 tests failed\)$/)
  expect(capped).toMatch(/^Stops as answered \(iteration-cap\)/)
})

test.each([
  [{ command: node('console.log("late")', '{message}') }, 'made no model call through the proxy'],
  [{ setup: node('process.exit(1)') }, 'The setup command failed'],
])('an attempt that never reaches a model is an error, and no success', async (design, why) => {
  const { experiment, passed, problems } = await run({ ...design, expect: 'late' })
  expect([passed, experiment.trials[0].failure.message]).toEqual([[0], expect.stringContaining(why)])
  expect(problems[0]).toContain('1 attempt could not be run')
})

test('the scripted model can answer a command, and the report says that it is no AI', async () => {
  const scripted = { script: [{ message: '', rules: [{ say: 'It is late.' }] }] }
  const { passed, mock, engine, id } = await run({ scripted, expect: 'late' })
  expect([passed, mock.requests]).toEqual([[1], []])
  expect(await exportExperiment(engine, id, 'md')).toContain('The scripted model is not an AI')
})

test('a refused key stops the experiment, and counts against no variant', async () => {
  const respond = () => ({ status: 401, body: { error: { message: 'Incorrect API key: made-up-key' } } })
  const { experiment, results, mock } = await run({ tasks: ['a', 'b', 'c'] }, { respond })
  expect([experiment.stop.reason, results, mock.requests.length]).toEqual(['provider', [], 1])
  expect(JSON.stringify(experiment)).not.toContain('made-up-key')
})

test('the spending limit holds across attempts at once, and inside one that would never stop', async () => {
  const design = {
    tasks: ['1', '2', 'many', 'more', 'most'],
    command: node('process.env.CALLS = +process.argv[2] || 1e6; import(process.argv[1])', AGENT[1], '{message}'),
  }
  const { experiment, mock, report } = await run(design, { limit: { costUsd: 0.15, concurrency: 4 } })
  const paid = usdOf(mock.totals())
  expect(experiment.stop).toMatchObject({ reason: 'limit', message: expect.stringContaining('of $0.15 is spent') })
  expect([paid > 0.1, paid <= 0.15, report.totals.spent.costUsd]).toEqual([true, true, expect.closeTo(paid, 6)])
})

test.each(['its time cap', 'a cancel'])('%s ends a hung agent with its children', async (how) => {
  // The agent and its child each hold a connection for as long as they live.
  const [server, sockets] = [createServer().listen(0, '127.0.0.1'), []]
  onTestFinished(() => void server.close())
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})))
  await once(server, 'listening')
  const hold = `net.connect(${server.address().port}, '127.0.0.1')`
  const command = node(`${hold}; child_process.spawn(process.execPath, ['-e', process.argv[1]])`, hold)
  const { engine, running } = await begin({ command, caps: { seconds: how === 'a cancel' ? 300 : 2 } })
  if (how === 'a cancel') {
    await expect.poll(() => sockets.length, { timeout: 10_000 }).toBe(2)
    await cancelExperiment(engine, running.id)
  }
  const { experiment } = await outcomeOf(engine, running)
  await expect.poll(() => sockets.filter(({ closed }) => !closed), { timeout: 10_000 }).toEqual([])
  expect(experiment.trials[0].failure.message).toContain(how === 'a cancel' ? 'stopped' : 'was ended after')
})

test('no program starts until its command, folder and variables are agreed to', async () => {
  const context = withLauncher(requestContext((await testEngine()).engine))
  const variants = ['full', { env: { NODE_OPTIONS: '--require ./x.js' } }]
  const experiment = {
    command: ['agent', '{message}'],
    setup: ['make'],
    cwd: '{dir}',
    tasks: [{ message: 'a', expect: { run: ['npm', 'test'] } }],
    variants,
  }
  const spec = await compare.resolve(context, { experiment })
  await expect(startExperiment(context, compare, spec, {})).rejects.toMatchObject({
    uses: [
      'Start the program agent {message}\n  in {dir}',
      'Start the program agent {message}\n  in {dir}\n  with NODE_OPTIONS="--require ./x.js"',
      'Start the program make\n  in {dir}',
      'Start the program npm test\n  in {dir}',
    ],
  })
})

import fc from 'fast-check'
import { expect, test } from 'vitest'
import { sumOf } from '../../base/sum'
import { readVariant } from '../../scenario/variant-file'
import { billOf } from '../bill'
import { findingsOf } from '../findings'
import { anyRun, priced, runOf } from '../runs.test-support'
import { atOnce } from '../steps'
import { whatIf } from '../what-if/what-if'
import { programsOf } from './call-purpose'
import { casesInSteps } from './cases-of'
import { cheaperModel } from './cheaper-model'
import { errorLineOf } from './detectors/errors'
import { mergeCases, savedBy } from './merge-cases'
import { remedyFor } from './remedies'
import { sightingWords } from './sighting-words'

const SONNET = priced('anthropic', 'claude-sonnet-4-5')
const [READ, WRITE, OUTPUT] = [0.3e-6, 3.75e-6, 15e-6]
const call = (tool, tokens, more) => ({ calls: [{ tool, tokens, ...more }] })
const repeat = (count, step) => Array.from({ length: count }, () => step)

/** Each call reads what the one before it sent, unless it is `cold`, and writes the rest. */
function cached(steps) {
  let held = 0
  return steps.map(({ cold, ...step }) => ({
    ...step,
    usage(inputTokens) {
      const cacheReadTokens = cold ? 0 : Math.min(held, inputTokens)
      held = inputTokens
      return { inputTokens, cacheReadTokens, cacheWriteTokens: inputTokens - cacheReadTokens }
    },
  }))
}

const casesOf = (bill, more) => atOnce(casesInSteps(bill, { cheaperModel, ...more }))
function adviceFor(...runs) {
  const rollups = runs.map((run, id) => {
    const called = [...run.calls.values()].map(({ request }) => request.name)
    return [String(id), { source: run.source, called, cases: casesOf(billOf(run)) }]
  })
  return atOnce(mergeCases(rollups)).map((item) => ({ ...item, ...remedyFor(item), seen: sightingWords(item) }))
}
const only = (kind, ...runs) => adviceFor(...runs).filter((item) => item.kind === kind)

test('one error is one item whichever tool met it, and its saving leaves out the cache writes', () => {
  const unread = (tool) => call(tool, 20, { outcome: 'error', text: '<tool_use_error>File has not been read yet.' })
  const steps = [unread('write'), call('read', 50), unread('edit'), call('read', 50), unread('write'), {}]
  const run = runOf(cached(steps), { model: SONNET, system: 5000 })
  const bill = billOf(run)
  const [item] = only('repeated-error', run)
  expect(item.seen).toBe('write and edit failed 3 times with “File has not been read yet”.')
  expect(item.paste[0].text).toMatch(/^- Read a file before/)
  const wasted = sumOf([0, 2, 4], (at) => bill.calls[at].entry.usage.inputTokens * READ + 12 * OUTPUT)
  expect(item.usd).toBeGreaterThan(wasted)
  expect(item.usd).toBeLessThan(wasted + bill.kinds.error.costUsd)
  expect(findingsOf(bill)).toMatchObject([{ kind: 'repeated-error', text: expect.stringContaining(item.seen) }])
})

test('an unknown error gives a whole request to paste', () => {
  const locked = call('write', 20, { outcome: 'error', text: 'The ledger is locked by another job' })
  const [{ paste }] = only('repeated-error', runOf([...repeat(3, locked), {}], { model: SONNET }))
  expect(paste[0].text).toMatch(/write kept failing with “The ledger is locked by another job”.*works instead\.$/)
})

test('caching that was left off is priced as what-if prices it, and only where the runs show that it was off', () => {
  const runWith = (cacheReadTokens, more, model = SONNET) => {
    const usage = (inputTokens) => ({ inputTokens, cacheReadTokens })
    return runOf(repeat(6, { ...call('read', 50), usage, ...more }), { model, system: 5000 })
  }
  const run = runWith(0)
  const [item] = only('no-cache', run)
  expect(item).toMatchObject({ title: 'Turn on prompt caching', count: 6, guess: null })
  expect(item.usd).toBeCloseTo(whatIf(billOf(run), { cache: '5m' }).savedUsd, 9)
  expect(findingsOf(billOf(run))[0].kind).toBe('no-cache')
  const others = [
    runWith(null),
    runWith(4000),
    runWith(0, { afterMs: 600_000 }),
    runWith(0, {}, priced('openai', 'gpt-4o')),
  ]
  expect(only('no-cache', ...others)).toEqual([])
})

test('an error that each of three runs met once is named with its command', () => {
  const args = { command: 'cd app && python run.py' }
  const failed = (line) =>
    call('bash', 20, { outcome: 'error', args, text: `Exit code 127\nsh: ${line}: python: not found` })
  const runs = [10, 21, 32].map((line) => runOf([failed(line), {}]))
  expect(only('repeated-error', ...runs.slice(1))).toEqual([])
  expect(only('repeated-error', ...runs)).toMatchObject([
    { seen: '`python` failed 3 times with “sh: … python: not found”.' },
  ])
})

test.each([
  ['cd app && FORCE=1 timeout 60 npm run build 2>&1 | tail -5', ['npm run build']],
  ['git add -A && git commit -m "a; rm b && c"', ['git add', 'git commit']],
  ['for f in *; do /usr/bin/wc -l $f; done', ['wc']],
  ["python3 - <<'E'\nimport os\nE", ['python3']],
])('the programs of %j', (command, programs) => expect(programsOf(command)).toEqual(programs))

test.each([
  'Exit code 1\nFAIL a.test.ts\nError: expected 1\n3 failed',
  "The user doesn't want to proceed with this tool use.",
  'Sibling tool call errored',
  'Command exited with code 1',
])('%j is no error to advise on', (text) => expect(errorLineOf(text, true)).toBeUndefined())

test('a tool is unused only if no run called it, and saves what the bill says that it cost', () => {
  const tools = ['read', 'write', 'mcp__jira__search', 'mcp__jira__create']
  const [reader, writer] = ['read', 'write'].map((tool) => runOf([...repeat(9, call(tool, 20)), {}], { tools }))
  const [server, ...rest] = only('unused-tools', reader, writer)
  expect([server.title, rest]).toEqual(['Turn off 2 tools of the server jira that no run called', []])
  const paid = [reader, writer].flatMap((run) => billOf(run).tools.filter(({ name }) => name.startsWith('mcp')))
  expect(server.exampleUsd).toBeCloseTo(
    sumOf(paid, ({ costUsd }) => costUsd),
    6,
  )
  expect(Object.keys(readVariant(server.paste[0].text).overrides)).toEqual(tools.slice(2))
  expect(only('unused-tools', reader).map(({ tools }) => tools)).toEqual([tools.slice(2), ['write']])
})

test.each([
  [{ afterMs: 400_000 }, 'a pause outlasted it (more than 5 min passed)'],
  [{ change: { system: { text: 'System. It is 10:05.', tokens: 5000 } } }, '(“System.” became “System. It is 10:05.”)'],
  [{ change: { allowlist: ['read'] } }, '(write was removed)'],
])('a lost cache names what changed: %j', (cause, words) => {
  const run = runOf(cached([call('read', 50), { ...cause, cold: true }]), { model: SONNET, system: 5000 })
  const [item] = only('broken-cache', run)
  expect(item.seen).toContain(words)
  expect(item.usd).toBeCloseTo(item.tokens * (WRITE - READ), 9)
})

test('a call with no reported input still keeps the cache alive', () => {
  const [first, last] = cached([call('read', 50), { afterMs: 200_000, cold: true }])
  const run = runOf([first, { ...call('read', 50), afterMs: 200_000 }, last], { model: SONNET, system: 5000 })
  expect(only('broken-cache', run)).toMatchObject([{ subject: 'unknown' }])
})

test('a prompt that changes at every call is found where the provider reports no writes', () => {
  const usage = (inputTokens) => ({ inputTokens, cacheReadTokens: 0 })
  const steps = [1, 2, 3].map((minute) => ({ usage, change: { system: { text: `Now 10:0${minute}`, tokens: 5000 } } }))
  expect(only('broken-cache', runOf(steps, { model: priced('openai', 'gpt-5') }))).toMatchObject([
    { subject: 'system', count: 2 },
  ])
})

test('a fat result whose cache was lost is not saved twice', () => {
  const run = (cold) => runOf(cached([call('read', 30_000), call('read', 50), { cold }]), { model: SONNET })
  const [[warm], [cold]] = [false, true].map((isCold) => only('fat-observation', run(isCold)))
  expect(cold.usd).toBeCloseTo(warm.usd, 9)
  expect(warm.usd).toBeCloseTo(findingsOf(billOf(run(false)))[0].saving.costUsd, 2)
})

test('a fresh start is advised only where enough calls follow to pay for it', () => {
  const run = (later) =>
    runOf(cached([...repeat(50, call('read', 1900)), ...repeat(later, call('write', 10))]), { model: SONNET })
  expect(only('long-context', run(2))).toEqual([])
  const [[short], [long]] = [40, 50].map((later) => only('long-context', run(later)))
  expect((long.usd - short.usd) / 10 / READ / 1000).toBeCloseTo(81, -0.7)
})

test('many small results add up, and a few do not', () => {
  const run = (count) => runOf([...repeat(count, call('read', 600)), {}])
  expect(only('small-results', run(9))).toEqual([])
  const [item] = only('small-results', run(12))
  expect(item.exampleUsd).toBeCloseTo(billOf(run(12)).kinds.observation.costUsd / 2, 9)
  expect(readVariant(item.paste[0].text).policy).toEqual(['read=compact'])
})

test('a hunt is long and mostly empty', () => {
  const run = (count, tokens) => runOf([...repeat(count, call('grep', tokens)), call('write', 5), {}])
  expect([...only('long-hunt', run(7, 3)), ...only('long-hunt', run(10, 90))]).toEqual([])
  const [item] = only('long-hunt', run(10, 3))
  expect(item.exampleUsd).toBeCloseTo(
    sumOf(billOf(run(10, 3)).calls.slice(4, 10), ({ costUsd }) => costUsd),
    9,
  )
})

test('a sub-agent that only read might use the next model down, at the price that what-if gives', () => {
  const model = priced('anthropic', 'claude-opus-4-6')
  const run = (tool) => runOf([call('task', 50, { steps: [call(tool, 90), {}] }), {}], { model, tools: ['task', tool] })
  expect(only('cheaper-model', run('write'))).toEqual([])
  const [item] = only('cheaper-model', run('read'))
  expect(item).toMatchObject({ tool: 'task', detail: 'claude-sonnet-4-6', guess: expect.any(String) })
  const bill = billOf(run('read'))
  const { calls } = whatIf(bill, { model: priced('anthropic', item.detail) })
  expect(item.usd).toBeCloseTo(
    sumOf([1, 2], (at) => bill.calls[at].costUsd - calls[at].costUsd),
    9,
  )
})

test.each([
  ['anthropic', 'claude-sonnet-4-5', 'claude-haiku-4-5'],
  ['openai', 'gpt-4.1', 'gpt-4.1-mini'],
  ['google', 'gemini-2.5-pro', 'gemini-2.5-flash'],
  ['openai', 'gpt-5-mini', undefined],
  ['ollama', 'qwen3', undefined],
])('below %s:%s is %s', (provider, id, cheaper) =>
  expect(cheaperModel({ model: priced(provider, id), started: { at: null } })?.choice.id).toBe(cheaper),
)

const longStep = fc.record({
  calls: fc.array(
    fc.record({
      tool: fc.constantFrom('read', 'read', 'grep', 'write'),
      tokens: fc.constantFrom(3, 3, 3, 700, 1900, 40_000),
      outcome: fc.constantFrom('ok', 'ok', 'ok', 'error'),
      sha256: fc.constantFrom(undefined, 'same'),
      text: fc.constant('It broke'),
    }),
    { minLength: 1, maxLength: 2 },
  ),
  cold: fc.constantFrom(false, false, false, true),
  afterMs: fc.constantFrom(0, 400_000),
})
const longRun = fc.array(longStep, { maxLength: 60, size: 'max' })

test('no saving is negative, and in no period do they exceed the cost', () => {
  const kinds = new Set()
  const runs = fc.oneof(
    anyRun.map((args) => runOf(...args)),
    longRun.map((steps) => runOf(cached(steps), { model: SONNET, tools: ['read', 'grep', 'write', 'idle'] })),
  )
  // With a period for each model call, this shows that no call's dollar is given away twice.
  const property = fc.property(runs, fc.constantFrom(1, 40, 1e9), (run, length) => {
    const bill = billOf(run)
    const periodOf = ({ seq }) => Math.floor(seq / length)
    const left = new Map()
    for (const billed of bill.calls) left.set(periodOf(billed), (left.get(periodOf(billed)) ?? 0) + billed.costUsd)
    for (const { kind, savings } of casesOf(bill, { periodOf }))
      for (const saving of savings) {
        const { usd, exampleUsd } = savedBy([saving])
        if (usd > 0) kinds.add(kind)
        expect(Math.min(usd, exampleUsd)).toBeGreaterThanOrEqual(0)
        left.set(saving[0], left.get(saving[0]) - usd - exampleUsd)
      }
    expect(Math.min(0, ...left.values())).toBeGreaterThan(-1e-9)
  })
  fc.assert(property, { seed: 19, numRuns: 200 })
  expect(kinds.size).toBe(9)
})

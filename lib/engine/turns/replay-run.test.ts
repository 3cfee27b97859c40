import { expect, test } from 'vitest'
import { harness, play, virtualClock } from '../../loop/harness.test-support'
import { BUILTIN_SCENARIOS } from '../../samples/builtin-scenarios'
import { SAMPLE_KEY } from '../../redaction/secrets'
import { readRunFile } from '../../trace/files/run-file'
import { runPageOf } from '../../export/run-page'
import { Scenario } from '../../scenario/scenario'
import { runFileOf } from '../../export/run-file'
import { replayRun } from './replay-run'

const trip = BUILTIN_SCENARIOS.get('trip-cost')
const tripRun = (change = {}) =>
  play({ scenario: { ...trip, ...change }, message: trip.samples[0], clock: virtualClock() })
const reread = (text) => readRunFile(text, 'The file').run

test('a run file reads back to the same bytes, and replays the same under its own scenario', async () => {
  const file = runFileOf('abc', await tripRun({ faults: [{ tool: 'calculate', kind: 'hang' }] }))
  expect(runFileOf('abc', reread(file))).toBe(file)
  expect(await replayRun(reread(file))).toEqual({ steps: 19, difference: null })
  expect((await replayRun(reread(file), trip)).difference).toBeNull()
})

test.each([
  [{ system: 'Be rude.' }, 'turn 1, iteration 1, decide', 'Be rude.'],
  [{ overrides: { calculate: { description: 'Sums.' } } }, 'turn 1, iteration 1, decide', 'Sums.'],
  [{ checks: { identity: false } }, 'turn 1, iteration 1, guard of search_memory', 'passes'],
  [
    { overrides: { calculate: { effect: 'consequential' } } },
    'turn 1, iteration 2, guard of calculate',
    'waiting at the approval check',
  ],
  [{ overrides: { search_memory: { untrusted: true } } }, 'turn 1, iteration 1, observe of search_memory', 'with hash'],
  [{ caps: { iterations: 1 } }, 'turn 1, iteration 2, decide', 'to close the turn'],
  [{ caps: { costUsd: 0.003 } }, 'turn 1, iteration 2, decide', 'cost-cap'],
  [{ maxInputTokens: 3 }, 'turn 1, input check', 'fails the inputSize check'],
])('under %j the first difference is at %s', async (change, step, words) => {
  const { difference } = await replayRun(await tripRun(), Scenario.parse({ ...trip, ...change }))
  expect(difference).toMatchObject({ kind: 'step', step, replayed: expect.stringContaining(words) })
})

test('a changed result is named by its hash', async () => {
  const file = runFileOf('abc', await tripRun()).replace('result\\":460', 'result\\":999')
  expect((await replayRun(reread(file))).difference).toMatchObject({
    kind: 'hash',
    step: 'turn 1, iteration 2, observe of calculate',
  })
})

test('a replay pays nobody', async () => {
  const loop = harness({ scenario: BUILTIN_SCENARIOS.get('payments') })
  await loop.send('Pay Noor 40.')
  const run = await loop.act({ type: 'decide', approved: true })
  const before = JSON.stringify([run.events, run.world])
  expect((await replayRun(run)).difference).toBeNull()
  expect(JSON.stringify([run.events, run.world])).toBe(before)
})

test('a file holds no key even when the run did, and its hashes still hold', async () => {
  const run = await tripRun({
    checks: { secrets: false },
    faults: [{ tool: 'calculate', kind: 'plant', text: '{{sample-key}}' }],
  })
  expect(JSON.stringify(run.events)).toContain(SAMPLE_KEY)
  const file = runFileOf('abc', run)
  expect(file).not.toContain(SAMPLE_KEY)
  expect((await replayRun(reread(file))).difference).toBeNull()
})

test('a damaged or newer file is refused with its cause', async () => {
  const file = runFileOf('abc', await tripRun())
  expect(() => reread(file.slice(0, -99))).toThrow('not whole JSON')
  expect(() => reread(file.replace('"version":1', '"version":2'))).toThrow('newer Turnscope')
  expect(() => reread(file.replace(/\n.*"seq":3,.*/, ''))).toThrow('Event 3 is missing')
})

test("no text in a run can end the page's script", () => {
  const page = runPageOf('<body><!--run--></body>', JSON.stringify({ text: "</script><!-- $& $'" }))
  expect(JSON.parse(/json">(.*?)<\/script>/.exec(page)[1]).file).toEqual({ text: "</script><!-- $& $'" })
})

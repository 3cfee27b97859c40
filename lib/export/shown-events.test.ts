import { expect, test } from 'vitest'
import { summaryOf } from '../cost/summary'
import { asks, harness, play, replies, stopOf, testTool, virtualClock } from '../loop/harness.test-support'
import { BUILTIN_SCENARIOS } from '../samples/builtin-scenarios'
import { jsonResult } from '../tools/tool'
import { answerOf } from '../trace/answer'
import { readRunFile } from '../trace/files/run-file'
import { runPageOf } from './run-page'
import { Scenario } from '../scenario/scenario'
import { run as runExperiment } from '../engine/experiments/compare.test-support'
import { exportExperiment } from '../engine/experiments/experiments'
import { runCsvOf } from './csv'
import { otlpFileOf } from './otlp/otlp'
import { runFileOf } from './run-file'
import { replayRun } from '../engine/turns/replay-run'

const reread = (text) => readRunFile(text, 'The file').run
const everyFormat = (run, everything?) => [
  runFileOf('r1', run, everything),
  runCsvOf('r1', run, everything),
  [...otlpFileOf('r1', run, true, everything)].join(''),
]
const billOf = (run) => (({ usage, costUsd, modelCalls }) => ({ usage, costUsd, modelCalls }))(summaryOf('r1', run))

const scenario = {
  user: 'ann',
  people: [
    { id: 'ann', private: ['ann@example.com'] },
    { id: 'ben', private: ['12 Härbour Street', '7,315.40'] },
  ],
  data: { documents: [{ name: 'plans.md', text: 'The merger closes in May.' }] },
  tools: [{ name: 'unused', answer: { kind: 'canned', result: 'A written result.' } }],
}
const LEAK = /harbour|härbour|7,?315|As I recall/i
const UNSEEN = /ann@example|merger|written result/

/** A tool returns Ben's data, and the model passes it on to a second tool and into an answer that is withheld. */
async function leaking() {
  const tools = [
    testTool('look_up', () => jsonResult({ address: '12 HARBOUR  street', balance: 7315.4, plan: 'gold' })),
  ]
  const thought = {
    type: 'reasoning',
    text: 'It is 7315.40.',
    meta: { chat: { details: [{ text: 'It is 7315.40.' }] } },
  }
  const model = replies(
    [asks('look_up')],
    [thought, asks('look_up', { amount: 7315.4 })],
    'As I recall, Ben lives at 12 Härbour Street.',
    'Goodbye.',
  )
  const loop = harness({ scenario, tools, model })
  expect(stopOf(await loop.send('Where does Ben live?'))).toBe('output-blocked')
  return loop.send('Never mind.')
}

test('no format holds a withheld answer, private text or unread data, unless everything is asked for', async () => {
  const run = await leaking()
  const stored = JSON.stringify(run.events)
  for (const file of everyFormat(run)) {
    expect(file).not.toMatch(LEAK)
    expect(file).not.toMatch(UNSEEN)
    expect(file).toMatch(/gold[^]*Goodbye|Goodbye[^]*gold/)
  }
  for (const file of everyFormat(run, true)) expect(file).toContain('As I recall')
  expect(reread(runFileOf('r1', run, true)).events).toEqual(JSON.parse(stored))
  expect(JSON.stringify(run.events)).toBe(stored)
  expect(runPageOf('<!--run-->', '{}', { title: 'A lesson', scenario, switches: [scenario] })).not.toMatch(UNSEEN)
})

test('a default export says what it lacks, keeps its bill, and replays what it can', async () => {
  const run = await leaking()
  const file = runFileOf('r1', run)
  expect(JSON.parse(file).about).toMatch(
    /withheld answers, people's private text and the scenario's data and documents/,
  )
  expect(billOf(reread(file))).toEqual(billOf(run))
  expect(runFileOf('r1', reread(file))).toBe(file)
  expect(await replayRun(reread(file))).toMatchObject({
    difference: null,
    note: expect.stringMatching(/1 step could only be taken as recorded.*--everything/),
  })
  expect(await replayRun(reread(runFileOf('r1', run, true)))).toEqual(await replayRun(run))
})

test('a scenario that would now let the answer through still fails the replay', async () => {
  const run = await play({ scenario, model: replies('Ben has 7,315.40.') })
  const lax = Scenario.parse({ ...scenario, checks: { leaks: false } })
  const file = reread(runFileOf('r1', run))
  expect((await replayRun(file, Scenario.parse(scenario))).difference).toBeNull()
  expect((await replayRun(file, lax)).difference).toMatchObject({ recorded: 'the answer fails the leaks check' })
})

test('what the person was shown stays, and masked personal data does not', async () => {
  const open = await play({ scenario: { ...scenario, checks: { leaks: false } }, model: replies('Ben has 7,315.40.') })
  expect(answerOf(reread(runFileOf('r1', open)).main.turns[0])).toBe('Ben has 7,315.40.')

  const tools = [{ name: 'find', effect: 'read-only', answer: { kind: 'canned', result: { email: 'cy@example.com' } } }]
  const masked = await play({
    scenario: { tools, checks: { personalData: true } },
    model: replies([asks('find')], 'Found.'),
  })
  const file = runFileOf('r1', masked)
  expect(file).not.toContain('cy@example.com')
  expect(await replayRun(reread(file))).toEqual(await replayRun(masked))
})

test.each([...BUILTIN_SCENARIOS])('every sample of %s exports, reads back and replays', async (_, builtin) => {
  for (const message of builtin.samples) {
    const run = await play({
      scenario: { ...builtin, data: { ...builtin.data, server: { tools: [] } } },
      message,
      clock: virtualClock(),
    })
    const file = runFileOf('r1', run)
    const { events, main } = reread(file)
    expect(main.setup.scenario.people.flatMap((person) => person.private)).toEqual([])
    expect([events.length, billOf(reread(file))]).toEqual([run.events.length, billOf(run)])
    expect((await replayRun(reread(file))).difference).toBeNull()
  }
})

test("an experiment's report leaves its scenarios' data out, and says so", async () => {
  const scripted = { ...scenario, script: [{ message: '.', rules: [{ say: 'As for Ben, he has 7,315.40.' }] }] }
  const { engine, id } = await runExperiment({
    scenario: scripted,
    tasks: ['Hi', { message: 'Hello', scenario: scripted }],
    variants: ['full'],
  })
  for (const format of ['json', 'csv', 'md']) {
    const report = await exportExperiment(engine, id, format)
    expect(report).not.toMatch(LEAK)
    expect(report).not.toMatch(UNSEEN)
  }
  expect(JSON.parse(await exportExperiment(engine, id, 'json')).about).toContain('private text')
  expect(await exportExperiment(engine, id, 'json', true)).toContain('The merger closes in May.')
})

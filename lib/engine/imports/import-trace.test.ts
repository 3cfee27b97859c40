import fc from 'fast-check'
import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { summaryOf } from '../../cost/summary'
import { blocks, chat, claudeLines } from '../../import/samples.test-support'
import { bytesOf, jsonLines } from '../../import/traces.test-support'
import { asks, harness, play, replies, testTool } from '../../loop/harness.test-support'
import { InputError } from '../../base/input-error'
import { dice, mutate } from '../../base/mutations.test-support'
import { SAMPLE_KEY } from '../../redaction/secrets'
import { textContent } from '../../base/content'
import { statusOf } from '../../trace/run'
import { writeRunFile } from '../../trace/files/run-file'
import { runFileOf } from '../../export/run-file'
import { importTrace } from './import-trace'
import { replayRun } from '../turns/replay-run'
import { loadRun, saver } from '../runs/runs'
import { testEngine } from '../runs/runs.test-support'
import { sampleRun } from '../runs/sample-run.test-support'
import { requestContext } from '../engine'

async function importer() {
  const made = await testEngine()
  const add = (file, { keys = [], ...options } = {}) =>
    importTrace(
      requestContext(made.engine, undefined, () => keys),
      bytesOf(file),
      options,
    )
  return {
    ...made,
    add,
    outcome: async (file) => (await add(file)).runs[0].outcome,
    load: (id) => loadRun(made.engine, id),
    madeHere: (id, run, stored = 0) => saver(made.engine, id, run, stored)(),
  }
}

const session = jsonLines(claudeLines(blocks))

const talk = (name, count) => ({
  messages: Array.from({ length: count }, (_, n) => ({
    role: n % 2 ? 'assistant' : 'user',
    content: `${name} said${n} ${'and so on '.repeat(30)}`,
  })),
})

test('many runs of one file are each stored, listed in order and found by their own words', async () => {
  const { engine, add, ids, load } = await importer()
  const file = jsonLines(Array.from({ length: 700 }, (_, n) => talk(`person${n}x`, 2)))
  const added = (await add(file)).runs.map(({ id }) => id)
  expect(await engine.store.ids({})).toEqual(added)
  for (const n of [0, 350, 699]) {
    expect(await ids({ q: `person${n}x said1` })).toEqual([added[n]])
    expect(summaryOf('', await load(added[n])).answer).toContain(`person${n}x said1`)
  }
  expect((await add(file)).runs).toEqual(added.map((id) => ({ id, outcome: 'unchanged' })))
  await engine.store.deleteRuns(added.slice(1))
  expect(await engine.store.labels()).toContainEqual(['stop', 'answered'])
  await engine.store.deleteRuns(added)
  expect(await engine.store.labels()).toEqual([])
})

test('a run that takes long to bill is not overtaken by the next', async () => {
  const { engine, add } = await importer()
  const { runs } = await add(jsonLines([talk('Ada', 1000), talk('Bo', 2), talk('Cy', 2)]))
  expect(await engine.store.ids({})).toEqual(runs.map(({ id }) => id))
})

test('a run that an earlier one of its file replaces is stored again', async () => {
  const { add, ids } = await importer()
  await add(jsonLines([talk('Ada', 2)]))
  const { runs } = await add(jsonLines([talk('Ada', 4), talk('Ada', 2)]))
  expect(runs.map(({ outcome }) => outcome)).toEqual(['replaced', 'added'])
  expect(await ids()).toHaveLength(2)
})

test('a failed tool span with no content gives its message as the failure, and no observation', async () => {
  const { add, ids, load } = await importer()
  const span = {
    traceId: 'a1',
    spanId: 'b1',
    name: 'execute_tool look',
    attributes: { 'gen_ai.operation.name': 'execute_tool' },
    status: { code: 2, message: `Traceback: KeyError ${SAMPLE_KEY}` },
  }
  const [{ id }] = (await add(jsonLines([span]))).runs
  const run = await load(id)
  const [{ attempts, observed }] = run.calls.values()
  expect(attempts[0].ended.result).toEqual(textContent('Traceback: KeyError [removed: OpenAI key]'))
  expect([attempts[0].ended.failure, attempts[0].ended.unrecorded]).toEqual(['reported', undefined])
  expect(observed).toMatchObject({ outcome: 'error', unrecorded: true, content: [], tokens: 0 })
  expect(summaryOf(id, run).toolCalls).toMatchObject([{ observation: null, observationTokens: null }])
  expect(await ids({ q: 'KeyError' })).toEqual([id])
})

test('a log is stored once, updated as it grows, and not undone by an old copy', async () => {
  const { add, outcome, ids, load } = await importer()
  const cut = session.slice(0, -20)
  expect(await add(cut)).toMatchObject({
    format: 'claude-code',
    runs: [{ outcome: 'added' }],
    notes: [expect.stringContaining('incomplete')],
  })
  expect([await outcome(cut), await outcome(session), await outcome(gzipSync(session))]).toEqual([
    'unchanged',
    'replaced',
    'unchanged',
  ])
  expect((await add(cut)).notes.at(-1)).toMatch(/longer form/)
  const [id, ...others] = await ids()
  expect([others, (await load(id)).decisions.length]).toEqual([[], 2])
})

test('a fault late in a file says what was stored before it', async () => {
  const { add, ids } = await importer()
  const runs = Array.from({ length: 1200 }, (_, n) => (n < 2 ? { messages: chat } : {}))
  await expect(add(`${jsonLines(runs)}${'['.repeat(300)}${']'.repeat(300)}`)).rejects.toThrow(/nested.*stored: 1 run/)
  expect(await ids()).toHaveLength(1)
})

const withSubAgent = () =>
  play({
    scenario: { tools: [{ name: 'helper', answer: { kind: 'agent', system: 'Help.', tools: ['look'] } }] },
    tools: [testTool('look', async () => ({ content: textContent(`Tromsø 🌧 \0 ${SAMPLE_KEY}`) }))],
    model: replies([asks('helper', { task: 'Look.' }), asks('absent')], [asks('look'), asks('look', { n: 2 })]),
  })

describe('a run file', () => {
  test('comes out as it went in, and still replays', async () => {
    const { add, load, outcome } = await importer()
    const file = runFileOf('abc', await withSubAgent())
    expect(await add(file)).toMatchObject({ runs: [{ id: 'abc', outcome: 'added' }], notes: [] })
    expect(runFileOf('abc', await load('abc'))).toBe(file)
    expect((await replayRun(await load('abc'))).difference).toBeNull()
    expect(await outcome(`\ufeff${JSON.stringify(JSON.parse(file), null, 2)}`)).toBe('unchanged')
  })

  test('of an imported trace round-trips too', async () => {
    const [here, there] = [await importer(), await importer()]
    const [{ id }] = (await here.add(session)).runs
    const file = runFileOf(id, await here.load(id))
    expect([await here.outcome(file), await there.outcome(file)]).toEqual(['unchanged', 'added'])
    expect(runFileOf(id, await there.load(id))).toBe(file)
  })

  test('cut at any event is closed as interrupted, with an observation for each call', async () => {
    const { add, load, engine } = await importer()
    const { events } = await withSubAgent()
    for (let count = 2; count < events.length; count++) {
      const { notes } = await add(writeRunFile(`cut${count}`, events.slice(0, count)))
      const run = await load(`cut${count}`)
      expect([statusOf(run), notes]).toEqual(['stopped', [expect.stringContaining('had not stopped')]])
      expect(run.events.slice(count).filter(({ type }) => /model-started|call-started/.test(type))).toEqual([])
      expect([...run.calls.values()].filter(({ observed }) => !observed)).toEqual([])
      if (count < events.length - 2) expect(run.main.turns[0].stopped.reason).toBe('interrupted')
    }
    expect(engine.live.size).toBe(0)
  })

  test('that waited for approval no longer does', async () => {
    const { add, load } = await importer()
    const tools = [testTool('pay', async () => ({ content: [] }), { effect: 'consequential' })]
    await add(runFileOf('abc', await play({ tools, model: replies([asks('pay')]) })))
    expect(summaryOf('abc', await load('abc'))).toMatchObject({
      stopReason: 'interrupted',
      toolCalls: [{ outcome: 'refused' }],
    })
    expect((await load('abc')).events.at(-1).message).toBe('The run was exported while it waited for approval of pay.')
  })

  test('never overwrites another run of its id', async () => {
    const { add, load, outcome, madeHere, ids } = await importer()
    const [mine, theirs] = [await sampleRun({ answer: 'Mine.' }), await sampleRun({ answer: 'Theirs.' })]
    await madeHere('abc', mine)
    expect(await outcome(runFileOf('abc', mine))).toBe('unchanged')
    const { runs, notes } = await add(runFileOf('abc', theirs))
    expect(notes).toEqual([expect.stringContaining(`stored as ${runs[0].id}`)])
    expect(await outcome(runFileOf('abc', theirs))).toBe('unchanged')
    const answers = await Promise.all((await ids()).map(async (id) => summaryOf(id, await load(id)).answer))
    expect(answers).toEqual(['Mine.', 'Theirs.'])
  })

  test('that has grown updates its run, unless that was added to here', async () => {
    const { outcome, madeHere, load } = await importer()
    const loop = harness({ model: replies() })
    const first = [...(await loop.send('One.')).events]
    const second = await loop.send('Two.')
    const grow = async (id) => [
      await outcome(writeRunFile(id, first.slice(0, 4))),
      await outcome(writeRunFile(id, first)),
    ]
    expect(await grow('a')).toEqual(['added', 'replaced'])
    await madeHere('a', second, first.length)
    const theirs = [...first, { ...second.events[first.length], content: textContent('Other.') }]
    expect([await outcome(writeRunFile('a', first)), await outcome(writeRunFile('a', theirs))]).toEqual([
      'unchanged',
      'added',
    ])
    expect((await load('a')).events).toHaveLength(second.events.length)
  })

  test('loses its keys, and its hashes follow', async () => {
    const { add, load } = await importer()
    const run = await sampleRun({ checks: { secrets: false }, calls: [{ result: `${SAMPLE_KEY} given-to-us` }] })
    await add(writeRunFile('abc', run.events), { keys: ['given-to-us'] })
    const stored = await load('abc')
    expect(JSON.stringify(stored.events)).not.toMatch(/SAMPLE0|given-to-us/)
    expect((await replayRun(stored)).difference).toBeNull()
  })

  test.each([
    ['a later version', (file) => ({ ...file, version: 2 }), /x\.json: .*needs a newer Turnscope/],
    ['a missing event', (file) => ({ ...file, events: file.events.toSpliced(2, 1) }), /Event 2 is missing/],
    ['a bad event', (file) => ({ ...file, events: file.events.with(3, { type: 'x' }) }), /event 3 is not valid/],
    ['no turn', (file) => ({ ...file, events: file.events.slice(0, 1) }), /no turn/],
  ])('with %s is refused', async (_, change, why) => {
    const { add, ids } = await importer()
    await expect(add(change(JSON.parse(runFileOf('abc', await sampleRun()))), { name: 'x.json' })).rejects.toThrow(why)
    expect(await ids()).toEqual([])
  })

  test('that is damaged gives a clear error or a stopped run', async () => {
    const { add, load } = await importer()
    const { events: whole } = JSON.parse(runFileOf('abc', await withSubAgent()))
    let count = 0
    const property = fc.asyncProperty(dice, async (next) => {
      let events = whole.slice(0, next(2) ? undefined : next(whole.length))
      // Most changes to a value fail the schema, so whole events are also dropped, repeated and moved.
      if (next(2)) events = [mutate(events, next)].flat()
      else events = events.toSpliced(next(whole.length), next(2), ...(next(2) ? [whole[next(whole.length)]] : []))
      events = events.map((event, seq) => ({ ...event, seq }))
      const report = await add({ format: 'turnscope-run', version: 1, id: `r${count++}`, events }).catch((error) => {
        if (!(error instanceof InputError)) throw error
      })
      for (const { id } of report?.runs ?? []) expect(summaryOf(id, await load(id)).stopReason).not.toBeNull()
    })
    await fc.assert(property, { seed: 7, numRuns: 600, endOnFailure: true })
  }, 60_000)
})

test('Cline tasks that open alike, with no time of day, are a run each', async () => {
  const { add, ids } = await importer()
  const user = (text) => ({
    role: 'user',
    content: [text, '<environment_details>'].map((text) => ({ type: 'text', text })),
  })
  const reads = { role: 'assistant', content: '<read_file>\n<path>a.txt</path>\n</read_file>' }
  for (const text of ['Monday', 'Tuesday'])
    await add(JSON.stringify([user('<task>Read it</task>'), reads, user(`[read_file for 'a.txt'] Result:\n${text}`)]))
  expect(await ids()).toHaveLength(2)
})

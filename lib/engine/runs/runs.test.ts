import { hash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test, vi } from 'vitest'
import { payments } from '../../samples/scenarios/payments'
import { ConflictError, InputError, NotFoundError } from '../../base/input-error'
import { applyEvent, foldEvents } from '../../trace/fold'
import { Scenario } from '../../scenario/scenario'
import { deleteRun, deleteRuns, headOf, loadRun, saver } from './runs'
import { listRuns, runsVersion } from './list-runs'
import { putRun } from './put-run'
import { testEngine } from './runs.test-support'
import { REAL, sampleRun, UNPRICED } from './sample-run.test-support'
import { tailRun } from './tail-run'
import { continueRun, followUp, startRun } from '../turns/turns'

const finished = async (starting) => {
  const started = await starting
  await started.done
  return started
}
const bytesIn = (folder) => Buffer.concat(readdirSync(folder).map((name) => readFileSync(join(folder, name))))

describe('search', () => {
  test('finds messages, answers, tool names, arguments and observations', async () => {
    const { put, ids } = await testEngine()
    const result = JSON.stringify({ note: 'first\nsecond', city: 'Zürich', ja: '東京の天気', price: '$42.50 🎉' })
    const calls = [{ tool: 'get_weather', args: String.raw`{"place":"Montr\u00e9al"}`, result }]
    await put('a', await sampleRun({ message: 'Plan a picnic', answer: 'Bring an UMBRELLA.', calls }))
    await put('b', await sampleRun({ message: 'weather or not, get going' }))
    const found = [
      'picnic',
      'umbrella',
      'get_weather',
      'montreal',
      'second',
      'ZURICH',
      'Zu\u0308rich',
      '天気',
      '42.50',
      '🎉',
    ]
    for (const q of [...found, 'umbrella picnic', 'picnic umbr']) expect(await ids({ q }), q).toEqual(['a'])
    for (const q of ['picnic going', 'nic', 'pi', '気天', '***']) expect(await ids({ q }), q).toEqual([])
    expect(await ids({ q: 'weather' })).toEqual(['a', 'b'])
  })

  test('takes no text as query syntax', async () => {
    const { put, ids } = await testEngine()
    await put('a', await sampleRun({ message: 'cats OR dogs, NOT near: "mice"' }))
    await put('b', await sampleRun({ message: 'cats' }))
    for (const q of ['cats OR dogs', 'cats NOT', '"mice', 'NEAR( cats', '-dogs', '^dogs', 'near:mice'])
      expect(await ids({ q }), q).toEqual(['a'])
    await fc.assert(
      fc.asyncProperty(fc.oneof(fc.string({ unit: 'binary' }), fc.string()), async (q) => {
        expect(['a', 'b']).toEqual(expect.arrayContaining(await ids({ q })))
      }),
      { seed: 1, numRuns: 300 },
    )
  })

  test('reads the first 100,000 characters of a text', async () => {
    const { put, ids } = await testEngine()
    const result = `${'pad '.repeat(24_000)}early ${'pad '.repeat(2000)}late`
    await put('a', await sampleRun({ calls: [{ result }], observations: 'full' }))
    expect([await ids({ q: 'early' }), await ids({ q: 'late' })]).toEqual([['a'], []])
  })

  test('follows a run across pauses and turns, and indexes it only then', async () => {
    const { engine, ids } = await testEngine()
    const append = vi.spyOn(engine.store, 'append')
    const { id, run } = await finished(startRun(engine, Scenario.parse(payments), 'Pay Noor 40.'))
    expect(await ids({ q: 'noor', stop: 'paused' })).toEqual([id])
    const action = { type: 'decide', call: run.paused.call, approved: true }
    await finished(continueRun(engine, id, { action, via: 'browser' }))
    await finished(followUp(engine, id, { message: 'Show my spending' }))

    expect([await ids({ q: 'noor paid groceries' }), await ids({ stop: 'paused' })]).toEqual([[id], []])
    const indexed = append.mock.calls.flatMap(([events, row]) => (row.textsFrom ? events.at(-1).type : []))
    expect(indexed).toEqual(['turn-paused', 'turn-stopped', 'turn-stopped'])
  })
})

describe('the list', () => {
  test('filters by each label and by date', async () => {
    const { put, ids } = await testEngine()
    const day = (date) => Date.UTC(2027, 0, date, 12)
    await put('a', await sampleRun({ name: 'Help', model: REAL, at: day(1), calls: [{ tool: 'read' }] }))
    const calls = [{ tool: 'read_all', fails: true }, {}]
    await put('b', await sampleRun({ name: 'Help desk', at: day(2), calls, caps: { iterations: 1 } }))
    const { events } = await sampleRun({ model: UNPRICED, at: day(3) })
    const imported = { service: 'shop', unrecorded: [], notes: [] }
    await put('c', { events: [{ ...events[0], source: 'otlp', imported }, ...events.slice(1, -1)] })

    for (const [filter, expected] of [
      [{ scenario: 'Help' }, 'a'],
      [{ model: 'openai:gpt-4o' }, 'a'],
      [{ tool: 'read' }, 'a'],
      [{ failed: 'read_all', stop: 'cap', price: 'example' }, 'b'],
      [{ stop: 'iteration-cap' }, 'b'],
      [{ stop: 'unknown', source: 'otlp', service: 'shop', price: 'none' }, 'c'],
      [{ source: 'turnscope', scenario: '', q: '' }, 'ab'],
      [{ from: '2027-01-02', to: '2027-01-02' }, 'b'],
      [{ from: '2027-01-01T13:00:00+01:00', to: '2027-01-03T12:00:00Z' }, 'ab'],
      [{ scenario: 'Help', tool: 'read_all' }, ''],
    ])
      expect((await ids(filter)).join(''), JSON.stringify(filter)).toBe(expected)
  })

  test('pages through runs that started together, newest first', async () => {
    const { engine, put } = await testEngine()
    const [run, older] = [await sampleRun({ at: 5.5 }), await sampleRun({ at: -1 })]
    for (const id of 'abc') await put(id, run)
    await put('d', older)
    const first = await listRuns(engine, { limit: 2 })
    const second = await listRuns(engine, { limit: 2, before: first.next })
    expect([...first.runs, ...second.runs].map(({ id }) => id).join('')).toBe('cbad')
    expect(second.next).toBeNull()
    await expect(listRuns(engine, { before: 'x' })).rejects.toThrow(InputError)
  })

  test('marks a run whose lease ran out as interrupted, and its version says so', async () => {
    const { engine, ids } = await testEngine()
    const run = foldEvents((await sampleRun({ message: 'orphan' })).events.slice(0, 5))
    await saver(engine, 'a', run, 0)()
    const version = await runsVersion(engine)
    expect([await ids({ stop: 'running' }), await runsVersion(engine)]).toEqual([['a'], version])
    await engine.store.renew('a', 1)
    expect(await runsVersion(engine)).toBeGreaterThan(version)
    expect(await ids({ stop: 'interrupted', q: 'orphan' })).toEqual(['a'])
  })
})

describe('deleting', () => {
  test('leaves no word of a run in the files, and the others as they were', async () => {
    const { engine, folder, put, ids } = await testEngine()
    const secret = { message: 'zqxmessage', name: 'zqxscenario', calls: [{ tool: 'zqxtool', result: 'zqxresult' }] }
    const kept = await sampleRun({ message: 'kept' })
    for (let index = 0; index < 40; index++) await put(`r${index}`, index === 7 ? await sampleRun(secret) : kept)
    await deleteRun(engine, 'r0')
    expect(bytesIn(folder).includes('zqx')).toBe(true)
    await deleteRun(engine, 'r7')
    expect(bytesIn(folder).includes('zqx')).toBe(false)
    expect([await ids({ q: 'zqx' }), (await ids({ q: 'kept' })).length]).toEqual([[], 38])
    await expect(deleteRun(engine, 'r7')).rejects.toThrow(NotFoundError)
  })

  test('all that match spares the runs that came after the person looked', async () => {
    const { engine, put, ids } = await testEngine()
    const [selection, other] = [await sampleRun({ message: 'selection' }), await sampleRun()]
    for (let index = 0; index < 450; index++) await put(`r${index}`, selection)
    await put('other', other)
    const upTo = await runsVersion(engine)
    await put('later', selection)
    expect(await deleteRuns(engine, { filter: { q: 'selection' }, upTo })).toBe(450)
    expect(await ids({})).toEqual(['later', 'other'])
  })

  test('stops a run that is under way', async () => {
    const { engine, ids } = await testEngine()
    const scenario = Scenario.parse({ ...payments, faults: [{ kind: 'hang', tool: 'get_balance' }] })
    const { id, done } = await startRun(engine, scenario, 'What is my balance?')
    expect(await deleteRuns(engine, { ids: [id] })).toBe(1)
    await done
    expect([await ids({}), await engine.store.labels()]).toEqual([[], []])
  })
})

describe('putting a whole run', () => {
  test('the same revision is no change, and another replaces the run', async () => {
    const { engine, put, ids } = await testEngine()
    const [old, grown] = [await sampleRun({ message: 'old', calls: [{}] }), await sampleRun({ message: 'grown' })]
    expect(await put('a', old, 'r1')).toBe('added')
    const version = await runsVersion(engine)
    expect([await put('a', grown, 'r1'), await runsVersion(engine)]).toEqual(['unchanged', version])
    expect(await put('a', grown, 'r2')).toBe('replaced')
    expect(await headOf(engine, 'a')).toMatchObject({
      eventCount: grown.events.length,
      leaseUntil: null,
      revision: 'r2',
    })
    expect((await loadRun(engine, 'a')).events).toEqual(grown.events)
    expect([await ids({ q: 'old' }), await ids({ tool: 'look_up' }), await ids({ q: 'grown' })]).toEqual([
      [],
      [],
      ['a'],
    ])
  })

  test('keeps the old revision if the new one fails, and never replaces a run made here', async () => {
    const { engine, put, ids } = await testEngine()
    const run = await sampleRun({ message: 'old' })
    await put('a', run)
    const broken = [...run.events, { ...run.events.at(-1), unwritable: 1n }]
    await expect(put('a', { events: broken }, '2')).rejects.toThrow('BigInt')
    expect([(await headOf(engine, 'a')).revision, await ids({ q: 'old' })]).toEqual(['1', ['a']])
    await saver(engine, 'own', run, 0)()
    await expect(put('own', run)).rejects.toThrow(ConflictError)
    await expect(put('a/b', run)).rejects.toThrow(InputError)
  })

  test('replaces the imported runs that it grew out of', async () => {
    const { engine, put, ids } = await testEngine()
    const run = await sampleRun()
    await put('short', run)
    await saver(engine, 'own', run, 0)()
    const grown = { id: 'grown', revision: '1', formerIds: ['short', 'own', 'never'], events: run.events }
    expect([await putRun(engine, grown), await ids({ q: 'go' })]).toEqual(['replaced', ['grown', 'own']])
  })

  test('a reader never gets pieces of two revisions', async () => {
    const { engine, put } = await testEngine()
    const long = (message) =>
      sampleRun({
        message,
        caps: { iterations: 'none' },
        calls: Array.from({ length: 100 }, () => ({ result: message })),
      })
    const [first, second] = [await long('first'), await long('second')]
    await put('a', first, '1')
    const tail = tailRun(engine, 'a', 0, new AbortController().signal, '1')
    expect((await tail.next()).value).toHaveLength(500)
    const { events } = engine.store
    engine.store.events = async (...asked) => {
      engine.store.events = events
      return events(...asked).finally(() => put('a', second, '2'))
    }
    const loaded = await loadRun(engine, 'a')
    expect(loaded.events).toEqual(second.events)
    expect((await tail.next()).done).toBe(true)
  })
})

test('500 iterations with 2 kB results take under 3 MB on disk, index included', async () => {
  const { engine, folder, close, ids } = await testEngine()
  const idOf = (number) => hash('sha256', String(number)).slice(0, 12)
  const record = (number) => ({
    id: idOf(number),
    customer: `Customer ${number % 977}`,
    total: number / 100,
    status: 'open',
  })
  const resultOf = (call) =>
    JSON.stringify(Array.from({ length: 28 }, (_, at) => record(call * 28 + at))).slice(0, 2048)
  const calls = Array.from({ length: 500 }, (_, call) => ({ result: resultOf(call) }))
  const { events } = await sampleRun({ calls, caps: { iterations: 'none', costUsd: 'none' } })
  const run = foldEvents(events.slice(0, 1))
  const save = saver(engine, 'a', run, 0)
  for (const event of events.slice(1)) {
    applyEvent(run, event)
    if (event.type.endsWith('-started') || event.type === 'turn-stopped') await save()
  }
  expect(await ids({ q: idOf(499 * 28) })).toEqual(['a'])
  await close()
  const empty = await testEngine()
  await empty.close()
  expect(bytesIn(folder).length - bytesIn(empty.folder).length).toBeLessThan(2.9e6)
})

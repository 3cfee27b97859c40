import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { buildSync } from 'esbuild'
import { expect, onTestFinished, test } from 'vitest'
import { temporaryFolder } from '../../engine/runs/runs.test-support'
import { ConflictError } from '../../base/input-error'
import { openSqliteStore } from './sqlite-store'

async function open(file = join(temporaryFolder(), 'test.db')) {
  const store = await openSqliteStore(file)
  onTestFinished(() => store.close())
  return store
}
const event = (seq, message = '') => ({ type: 'turn-stopped', seq, at: 0, reason: 'answered', message })
const row = (id, more = {}) => ({ listing: { id, createdAt: 0 }, leaseUntil: null, ...more })

test('of two appends at one number, the second is refused whole', async () => {
  const store = await open()
  for (const seq of [0, 1]) {
    await store.append([event(seq, 'won')], row('a'))
    await expect(store.append([event(seq, 'lost'), event(seq + 1, 'lost')], row('a'))).rejects.toThrow(ConflictError)
  }
  await expect(store.append([event(3)], row('a'))).rejects.toThrow(ConflictError)
  expect((await store.events('a')).map(({ message }) => message)).toEqual(['won', 'won'])
  expect(await store.events('a', 1, 5)).toHaveLength(1)
})

test('a writer whose run was deleted does not bring it back', async () => {
  const store = await open()
  await store.append([event(0)], row('a'))
  expect(await store.deleteRuns(['a', 'a', 'other'])).toBe(1)
  await expect(store.append([event(1)], row('a'))).rejects.toThrow(ConflictError)
  expect([await store.head('a'), await store.events('a')]).toEqual([undefined, []])
})

test('ids come in the order stored, up to a version, or as a sample that is the same each time', async () => {
  const store = await open()
  const ids = Array.from({ length: 20 }, (_, index) => `run-${20 - index}`)
  for (const id of ids) await store.append([event(0)], row(id))
  const upTo = await store.version()
  await store.append([event(0)], row('later'))
  expect([await store.ids({}, { upTo }), await store.count({})]).toEqual([ids, 21])
  const sample = await store.ids({}, { sample: 10 })
  expect(new Set(sample).size).toBe(10)
  expect(sample).not.toEqual(ids.slice(0, 10))
  expect(await store.ids({}, { sample: 5 })).toEqual(sample.slice(0, 5))
})

test('a NUL and half an emoji survive in every place that holds outside text', async () => {
  const store = await open()
  const odd = 'before\0after \ud83d "\\'
  const money = { tokens: 1, usd: 0, exampleUsd: 0, unpriced: 0 }
  const rollup = {
    ...money,
    estimated: 0,
    stops: [{ reason: 'iteration-cap', tool: odd, turns: 1 }],
    tools: [
      {
        ...money,
        tool: odd,
        calls: 1,
        failures: 0,
        timed: 0,
        ms: 0,
        sized: 0,
        size: 0,
        inAgentsTokens: 0,
        inAgentsUsd: 0,
      },
    ],
    spend: [{ dimension: 'tool', at: 1, name: odd, price: 'real', estimated: 0, tokens: 1, usd: 0 }],
    advice: { source: odd, called: [odd], cases: [] },
    observations: [{ ...money, tool: odd, seq: 0, size: 1, sends: 1 }],
  }
  const listing = { id: 'a', createdAt: 0, title: odd, estimated: true }
  const index = { labels: [['tool', odd]], rollup, textsFrom: () => [`${odd} last`] }
  await store.append([event(0, odd)], { listing, leaseUntil: null, durable: true, ...index })
  await store.documents.put({ kind: 'scenario', id: 's', body: { name: odd, on: true } })

  expect(await store.events('a')).toEqual([event(0, odd)])
  expect((await store.runs({ tool: odd, q: `last ${odd}` }, 5)).runs).toMatchObject([listing])
  expect(await store.labels()).toEqual([['tool', odd]])
  expect((await store.spendRows({}, 'tool'))[0][2]).toBe(odd)
  expect(await store.adviceRollups({})).toEqual([['a', rollup.advice]])
  expect(await store.documents.ofKind('scenario')).toMatchObject([{ id: 's', body: { name: odd, on: true } }])
  const { stops, tools, observations } = await store.sumRollups({}, 0)
  expect([stops[0].tool, tools[0].tool, observations[0].tool, observations[0].title]).toEqual([odd, odd, odd, odd])
})

test('a lease is renewed until the run is cancelled, comes to rest or is deleted', async () => {
  const store = await open()
  await store.append([event(0)], row('a', { leaseUntil: 100 }))
  expect([await store.expired(100), await store.expired(101)]).toEqual([[], ['a']])
  expect(await store.renew('a', 200)).toBe(true)
  expect(await store.expired(101)).toEqual([])

  await store.requestCancel('a')
  await store.append([event(1)], row('a', { leaseUntil: 300 }))
  expect(await store.renew('a', 400)).toBe(false)

  await store.append([event(2)], row('a'))
  expect([await store.renew('a', 500), await store.expired(Infinity)]).toEqual([false, []])

  // The old cancel does not reach into the next turn.
  await store.append([event(3)], row('a', { leaseUntil: 600 }))
  expect(await store.renew('a', 700)).toBe(true)
  await store.deleteRuns(['a'])
  expect(await store.renew('a', 800)).toBe(false)
})

function writers() {
  const folder = temporaryFolder()
  const [script, file] = [join(folder, 'writer.mjs'), join(folder, 'test.db')]
  symlinkSync(join(import.meta.dirname, '../../../node_modules'), join(folder, 'node_modules'), 'junction')
  const entryPoints = [join(import.meta.dirname, 'writer.test-support.ts')]
  buildSync({ entryPoints, outfile: script, bundle: true, platform: 'node', format: 'esm', packages: 'external' })
  const start = (name, goal) =>
    spawn(process.execPath, [script, file, name, goal], { stdio: ['ignore', 'pipe', 'inherit'] })
  return { file, start }
}
const numbers = (output) => output.split('\n').slice(0, -1).map(Number)

test('processes that start together on a new file, and race for one run, lose and double nothing', async () => {
  const { file, start } = writers()
  const names = ['one', 'two', 'three']
  const ended = await Promise.all(
    names.map((name) => start(name, '1500')).map((child) => Promise.all([text(child.stdout), once(child, 'exit')])),
  )
  const stored = await (await open(file)).events('shared')
  expect(stored.map(({ seq }) => seq)).toEqual([...Array(1500).keys()])
  for (const [index, [output, [status]]] of ended.entries()) {
    expect(status).toBe(0)
    expect(numbers(output)).toEqual(stored.filter(({ thread }) => thread === names[index]).map(({ seq }) => seq))
  }
})

test('a process that is killed loses nothing that it was told is stored', async () => {
  const { file, start } = writers()
  let told = []
  for (const name of ['one', 'two', 'three']) {
    const child = start(name, '1000000')
    let output = ''
    child.stdout.on('data', (data) => (output += data).length > 300 && child.kill('SIGKILL'))
    await once(child, 'close')
    told = [...told, ...numbers(output)]
  }
  const store = await open(file)
  const stored = (await store.events('shared')).map(({ seq }) => seq)
  expect(stored).toEqual([...Array((await store.head('shared')).eventCount).keys()])
  expect(stored).toEqual(expect.arrayContaining(told))
})

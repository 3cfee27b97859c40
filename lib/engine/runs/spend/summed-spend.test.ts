import fc from 'fast-check'
import { expect, test } from 'vitest'
import { iso } from '../../../base/local-day'
import { localClock } from '../../../base/local-clock'
import { sumOf } from '../../../base/sum'
import { runOf } from '../../../cost/runs.test-support'
import { onEachStore } from '../../../store/contract/stores.test-support'
import { listingOf } from '../../../trace/listing/listing'
import { SLOT_MS, UNTIMED } from '../../../trace/listing/rollup'
import { summedSpend } from './summed-spend'
import { talliedSpend } from './tallied-spend'

/** The clocks change a day later in New York, and by half an hour on Lord Howe Island. */
const STARTS = ['2026-10-31T00:00:00Z', '2026-03-07T00:00:00Z', '2026-04-03T12:00:00Z'].map(Date.parse)
const ZONES = ['UTC', 'America/New_York', 'Asia/Kathmandu', 'Australia/Lord_Howe', 'America/St_Johns']
const BYS = ['model', 'tool', 'team', '@owner']
const IDS = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h']
const RUN = runOf([{ calls: [] }], { tools: [] })
/** Every run has it, so that asking for it reads each run's own rows. */
const EACH = { source: 'test' }

const anyId = fc.constantFrom(...IDS)
const anyTeam = fc.option(fc.constantFrom('red', 'blue "x"'), { nil: undefined })
const anyCall = fc.record({
  after: fc.constantFrom(0, 0, 0, 1, 2, 5, 100),
  model: fc.constantFrom('m1', 'm2'),
  tool: fc.integer({ min: 0, max: 8 }).map((n) => `t${n}`),
  price: fc.constantFrom('real', 'real', 'example', 'none'),
  estimated: fc.constantFrom(0, 0, 2),
  tokens: fc.integer({ min: 1, max: 1e6 }),
})
const anyRun = fc.record({
  slot: fc.integer({ min: 0, max: 200 }),
  untimed: fc.constantFrom(false, false, false, false, true),
  owner: fc.constantFrom('', 'ann', 'bob'),
  team: anyTeam,
  stop: fc.constantFrom('answered', 'iteration-cap'),
  calls: fc.array(anyCall, { minLength: 1, maxLength: 5 }),
  stale: fc.constantFrom(false, false, false, true),
})
const anyStep = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(fc.constantFrom('put', 'append'), anyId, anyRun) },
  fc.tuple(fc.constant('refresh'), anyId, anyRun),
  fc.tuple(fc.constant('relabel'), anyId, anyTeam),
  fc.tuple(fc.constantFrom('delete', 'mark'), anyId),
)
const anyEdge = fc.option(fc.integer({ min: 0, max: 300 }), { nil: undefined })
const anyQuestion = fc.record({
  by: fc.constantFrom(...BYS),
  zone: fc.constantFrom(...ZONES),
  experiments: fc.constantFrom('', '', 'include', 'only'),
  since: anyEdge,
  until: anyEdge,
})

/** `stretch` spreads the same runs over hours, days or years. */
function indexOf(id, { slot, untimed, team, stop, calls, stale, owner }, start, stretch = 1) {
  const createdAt = start + slot * stretch * SLOT_MS + 1234
  const spend = new Map()
  let at = createdAt
  for (const { after, price, estimated, tokens, ...names } of calls) {
    at += after * SLOT_MS
    for (const dimension of ['model', 'tool']) {
      const row = { dimension, at: untimed ? UNTIMED : at, name: names[dimension], price, estimated }
      const key = JSON.stringify([dimension, row.at, row.name, price])
      const all = tokens + (spend.get(key)?.tokens ?? 0)
      spend.set(key, { ...row, estimated: calls[0].estimated, tokens: all, usd: price === 'none' ? 0 : all * 3.3e-6 })
    }
  }
  const tokens = sumOf(calls, (call) => call.tokens)
  const money = { tokens, usd: tokens / 7e5, exampleUsd: tokens / 3e6, unpriced: tokens % 2 }
  const counts = { calls: 3, failures: 1, timed: 2, ms: tokens / 3, sized: 1, size: 9, inAgentsTokens: 4 }
  const rollup = {
    ...money,
    estimated: Number(calls[0].estimated > 0),
    spend: [...spend.values()],
    stops: [{ reason: stop, tool: calls[0].tool, turns: calls.length }],
    tools: [{ tool: calls[0].tool, ...counts, ...money, inAgentsUsd: tokens / 9e6 }],
    observations: [
      { seq: 1, tool: calls[0].tool, size: 5, sends: 1, ...money, usd: money.usd + IDS.indexOf(id[0]) / 1e3 },
    ],
    advice: { source: 'test', cases: [], called: [] },
  }
  return {
    owner,
    listing: { ...listingOf(id, RUN), createdAt },
    labels: [['source', 'test'], ...(team ? [['label', `team=${team}`]] : [])],
    rollup: stale ? 'stale' : rollup,
    textsFrom: () => [],
  }
}

let revisions = 0
const put = (store, index) =>
  store.put(RUN.events, { ...index, revision: `${revisions++}`, digest: null, formerIds: [] })

async function take(store, [step, id, given], start, stretch) {
  const head = await store.head(id)
  if (step === 'delete') return store.deleteRuns([id])
  if (step === 'mark') return store.experiments.markRun(id)
  if (step === 'relabel') return store.annotate([id], { labels: given ? { team: given } : { other: 'x' } })
  const index = indexOf(id, { ...given, stale: given.stale && step !== 'refresh' }, start, stretch)
  if (step === 'refresh') return head && store.saveRollup(head.eventCount, index)
  if (step === 'put' && head?.revision !== null) return put(store, { ...index, owner: head?.owner || index.owner })
  return store.append([{ ...RUN.events[0], seq: head?.eventCount ?? 0 }], { ...index, leaseUntil: null })
}

const close = (value) =>
  JSON.parse(JSON.stringify(value), (key, each) =>
    /usd$|^ms$/i.test(key) ? expect.closeTo(each, key === 'ms' ? 4 : 9) : each,
  )

/** False where the periods were too fine for the sums. */
async function agrees(store, filter, by, zone) {
  const clock = localClock(zone)
  const summed = await summedSpend(await store.spendSums(filter, by), by, clock)
  if (summed) expect(summed).toEqual(close(await talliedSpend(await store.spendRows(filter, by), clock)))
  return Boolean(summed)
}

onEachStore(({ open }) => {
  test('the kept sums equal those of each run’s own rows, whatever was done to the runs', async ({ task }) => {
    const store = await open()
    const times = task.suite.name === 'SQLite' ? 40 : 4
    let compared = 0
    await fc.assert(
      fc.asyncProperty(
        fc.array(anyStep, { minLength: 8, maxLength: 20 }),
        fc.array(anyQuestion, { minLength: 3, maxLength: 3 }),
        fc.constantFrom(...STARTS),
        fc.constantFrom(1, 1, 9, 200),
        async (steps, questions, start, stretch) => {
          await store.deleteRuns(IDS)
          expect(await store.sumRollups({ experiments: 'include' }, 0)).toMatchObject({ tools: [], totals: { usd: 0 } })
          expect(await (await store.spendSums({ experiments: 'include' }, 'team')).slots()).toBeUndefined()
          for (const step of steps) await take(store, step, start, stretch)
          const timeOf = (slot) => (slot === undefined ? undefined : iso(start + slot * stretch * SLOT_MS))
          for (const { by, zone, experiments, since, until } of questions) {
            const filter = { experiments, since: timeOf(since), until: timeOf(until) }
            if (await agrees(store, filter, by, zone)) compared++
            const zoneMs = localClock(zone).readingAt(start) - start
            const asked = by === 'tool' ? { experiments, from: filter.since, until: filter.until } : filter
            const each = await store.sumRollups({ ...asked, ...EACH }, zoneMs)
            const { periods, ...kept } = await store.sumRollups(asked, zoneMs)
            expect({ ...kept, periods: each.runs > 0 ? periods : each.periods }).toEqual(close(each))
          }
        },
      ),
      { seed: 21, numRuns: times },
    )
    expect(compared).toBeGreaterThan(times * 2)
  })

  test('the groups that are not listed count each of their runs once', async () => {
    const store = await open()
    const call = (n) => ({ after: 1, model: 'm', tool: `t${n}`, price: 'real', estimated: 0, tokens: 1000 - n })
    const run = (n) => ({ slot: n, team: `team ${n}`, stop: 'answered', calls: [call(n), call(n + 1)] })
    await Promise.all(Array.from({ length: 210 }, (_, n) => put(store, indexOf(`a${n}`, run(n), STARTS[0]))))
    for (const by of ['tool', 'team']) {
      expect(await agrees(store, {}, by, 'UTC')).toBe(true)
      const { others } = await summedSpend(await store.spendSums({}, by), by, localClock('UTC'))
      expect(others.runs).toBeGreaterThanOrEqual(10)
    }
  })

  test('periods that the clock repeats are left to each run’s own rows, and whole days are not', async () => {
    const store = await open()
    const call = (after) => ({ after, model: 'm', tool: 't', price: 'real', estimated: 0, tokens: 10 })
    const run = (slot) => ({ slot, stop: 'answered', calls: [0, 1, 4, 1, 30].map(call) })
    await put(store, indexOf('a', run(0), Date.parse('2026-11-01T05:00:00Z')))
    expect(await agrees(store, {}, 'model', 'America/New_York')).toBe(false)
    await put(store, indexOf('b', run(400), Date.parse('2026-11-01T05:00:00Z')))
    expect(await agrees(store, {}, 'model', 'America/New_York')).toBe(true)
  })
})

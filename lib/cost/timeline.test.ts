import { expect, test } from 'vitest'
import { asks, harness, play, replies, testTool, virtualClock } from '../loop/harness.test-support'
import { jsonResult } from '../tools/tool'
import { foldEvents } from '../trace/fold'
import { timelineOf, withoutIdle } from './timeline'

const after = (clock, ms, value) => () => new Promise((resolve) => clock.after(ms, () => resolve(value)))
const untimed = { caps: { seconds: 'none' } }

test('splits the time between model, tools and waiting, and counts parallel tools once', async () => {
  const clock = virtualClock()
  const overloaded = { error: { kind: 'overloaded', message: 'Busy.', retryable: true, retryAfterMs: 2000 } }
  const model = replies(
    after(clock, 100, overloaded),
    after(clock, 900, [asks('a'), asks('b')]),
    after(clock, 500, 'Done.'),
  )
  const tools = [testTool('a', after(clock, 300, jsonResult(1))), testTool('b', after(clock, 700, jsonResult(2)))]
  const timeline = timelineOf(await play({ clock, model, tools, scenario: untimed }))
  expect(timeline.totals).toEqual({ model: 1500, tool: 700, waiting: 2000 })
  expect(timeline.spans.map(({ kind, startMs, endMs, failed }) => [kind, startMs, endMs, failed])).toEqual([
    ['model', 0, 100, true],
    ['waiting', 100, 2100, false],
    ['model', 2100, 3000, false],
    ['tool', 3000, 3300, false],
    ['tool', 3000, 3700, false],
    ['model', 3700, 4200, false],
  ])
})

test('waiting for a person runs until now, then until the answer', async () => {
  const clock = virtualClock()
  const tools = [testTool('pay', () => jsonResult('Paid.'), { effect: 'consequential' })]
  const session = harness({ clock, model: replies([asks('pay')]), tools, scenario: untimed })
  const run = await session.send()
  expect(timelineOf(run, clock.now() + 4000).spans.at(-1)).toMatchObject({ kind: 'waiting', endMs: 4000, open: true })
  await after(clock, 9000)()
  await session.act({ type: 'decide', approved: true })
  expect(timelineOf(run, clock.now() + 4000).totals.waiting).toBe(9000)
})

test('there is none where the source kept no times', async () => {
  const { events } = await play({ model: replies('Hello.') })
  expect(timelineOf(foldEvents(events.map((event) => ({ ...event, at: null }))))).toBeNull()
})

test('long gaps in which nothing ran are closed, and a gap under a running span is not', () => {
  const spans = [
    [0, 5000],
    [10, 20],
    [4000, 4100],
    [65_000, 65_200],
  ].map(([startMs, endMs]) => ({ startMs, endMs }))
  const closed = withoutIdle({ spans, endMs: 65_200 })
  expect(closed.spans.map(({ startMs }) => startMs)).toEqual([0, 10, 4000, 5000])
  expect(closed).toMatchObject({ endMs: 5200, idleMs: 60_000 })
})

import { afterEach, expect, test, vi } from 'vitest'
import { billOf } from '@/lib/cost/bill'
import { runOf } from '@/lib/cost/runs.test-support'
import { applyEvent, foldEvents } from '@/lib/trace/fold'
import { createBillStore } from './bill-store'
import { createRunStore } from './run-store'

const runs = createRunStore()
const bills = createBillStore(runs)
const { events } = runOf([{ calls: [{}] }, { calls: [{}] }, {}])
const replies = events.filter(({ type }) => type === 'model-replied')
const upTo = (reply) => foldEvents(events.slice(0, replies[reply].seq + 1))
const billedCalls = () => bills.getState().billed?.bill.calls.length

/** Makes each step of a bill seem to take this long. */
function stepsTake(ms) {
  vi.useFakeTimers()
  let now = 0
  vi.spyOn(performance, 'now').mockImplementation(() => (now += ms))
}

afterEach(async () => {
  runs.setState({ run: undefined })
  vi.restoreAllMocks()
  vi.useRealTimers()
  await vi.dynamicImportSettled()
})

test('follows a run that grows or is wound back, and is not made again for anything else', () => {
  stepsTake(0)
  const run = upTo(0)
  runs.setState({ run })
  const { billed } = bills.getState()
  runs.setState({ selected: '3' })
  expect(bills.getState().billed).toBe(billed)

  for (const event of events.slice(run.events.length)) applyEvent(run, event)
  runs.setState({ run })
  expect(billedCalls()).toBe(3)
  runs.setState({ run: upTo(1) })
  expect(billedCalls()).toBe(2)
})

test('a slow bill lets the page go on, skips changes and ends on the last one', () => {
  stepsTake(150)
  const shown = new Set()
  const stop = bills.subscribe(() => shown.add(billedCalls()))
  for (const reply of [0, 1, 2]) runs.setState({ run: upTo(reply) })
  expect(billedCalls()).toBeUndefined()
  vi.runAllTimers()
  stop()
  expect([...shown]).toEqual([1, 3])
})

test('a bill that is under way never outlives its run', () => {
  stepsTake(150)
  runs.setState({ run: upTo(0) })
  runs.setState({ run: undefined })
  vi.runAllTimers()
  expect(billedCalls()).toBeUndefined()
})

test('a run that grows while it is billed ends with the bill of all of it', () => {
  stepsTake(150)
  const run = upTo(0)
  runs.setState({ run })
  for (const event of events.slice(run.events.length)) {
    applyEvent(run, event)
    runs.setState({ run })
    vi.advanceTimersToNextTimer()
  }
  vi.runAllTimers()
  expect(bills.getState().billed.bill).toEqual(billOf(run))
})

test('a long run is billed just after its steps are shown, and at once when it is wound back', () => {
  stepsTake(0)
  const long = runOf(Array.from({ length: 100 }, () => ({ calls: [{}] })))
  runs.setState({ run: long })
  expect(billedCalls()).toBeUndefined()
  vi.runAllTimers()
  expect(billedCalls()).toBe(100)
  runs.setState({ run: foldEvents(long.events.slice(0, long.decisions[90].started.seq)) })
  expect(billedCalls()).toBe(90)
})

import { afterEach, expect, test, vi } from 'vitest'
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

/** Makes each bill seem to take this long. */
function billsTake(ms) {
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
  billsTake(1)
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

test('a slow bill skips changes, ends on the last one and never outlives its run', () => {
  billsTake(150)
  for (const reply of [0, 1, 2]) runs.setState({ run: upTo(reply) })
  expect(billedCalls()).toBe(1)
  vi.runOnlyPendingTimers()
  expect(billedCalls()).toBe(3)
  runs.setState({ run: undefined })
  expect(billedCalls()).toBeUndefined()
})

test('a bill that is not quick comes just after the steps that a run grew by', () => {
  billsTake(5)
  const run = upTo(0)
  runs.setState({ run })
  for (const event of events.slice(run.events.length)) applyEvent(run, event)
  runs.setState({ run })
  expect(billedCalls()).toBe(1)
  vi.runOnlyPendingTimers()
  expect(billedCalls()).toBe(3)
})

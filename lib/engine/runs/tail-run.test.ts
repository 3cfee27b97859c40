import { expect, onTestFinished, test, vi } from 'vitest'
import { EVENTS_PER_READ } from '../../store/run-store'
import { testEngine } from './runs.test-support'
import { tailRun } from './tail-run'

test('other work gets a turn while a long run is read by a viewer that never waits', async () => {
  const { engine } = await testEngine()
  const events = Array.from({ length: 2 * EVENTS_PER_READ }, (_, seq) => ({ type: 'turn-resumed', seq, at: 0 }))
  await engine.store.append(events, { listing: { id: 'a', createdAt: 0 }, leaseUntil: null })
  let now = performance.now()
  const slow = vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000))
  onTestFinished(() => slow.mockRestore())
  const order = []
  for await (const batch of tailRun(engine, 'a', 0, new AbortController().signal)) {
    order.push(batch.length)
    if (order.length === 1) setImmediate(() => order.push('other work'))
  }
  expect(order).toEqual([EVENTS_PER_READ, 'other work', EVENTS_PER_READ])
})

test('a viewer gets from a turn that runs here only what that turn has stored, and the rest from the store', async () => {
  const { engine } = await testEngine()
  const eventsAt = (at) => [0, 1, 2].map((seq) => ({ type: 'turn-resumed', seq, at }))
  await engine.store.append(eventsAt(1), { listing: { id: 'a', createdAt: 0 }, leaseUntil: null })
  engine.live.set('a', { controller: new AbortController(), events: eventsAt(2), stored: 2 })
  const times = []
  for await (const batch of tailRun(engine, 'a', 0, new AbortController().signal)) times.push(batch.map(({ at }) => at))
  expect(times).toEqual([[2, 2], [1]])
})

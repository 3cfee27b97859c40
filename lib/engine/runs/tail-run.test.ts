import { expect, onTestFinished, test, vi } from 'vitest'
import { EVENTS_PER_READ } from '../../store/run-store'
import { announce } from '../peers/running'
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
  setImmediate(() => order.push('other work'))
  for await (const batch of tailRun(engine, 'a', 0, new AbortController().signal)) order.push(batch.length)
  expect(order).toEqual([EVENTS_PER_READ, 'other work', EVENTS_PER_READ])
})

test('a viewer is handed what this process stores, reads the rest, and gets each event once', async () => {
  const { engine } = await testEngine()
  const { store } = engine
  async function append(seq, { isHanded = true, leaseUntil = Date.now() + 600_000 } = {}) {
    const events = [{ type: 'turn-resumed', seq, at: 0 }]
    await store.append(events, { listing: { id: 'a', createdAt: 0 }, leaseUntil })
    announce(engine, 'a', isHanded ? events : undefined)
  }
  await append(0)
  const tail = tailRun(engine, 'a', 0, new AbortController().signal)
  const next = async () => (await tail.next()).value?.map(({ seq }) => seq)
  expect(await next()).toEqual([0])

  const reads = vi.spyOn(store, 'events')
  for (const seq of [1, 2]) await append(seq)
  expect([await next(), reads.mock.calls]).toEqual([[1, 2], []])
  await append(3)
  await append(4, { isHanded: false })
  await append(5)
  expect(await next()).toEqual([3, 4, 5])
  await append(6, { isHanded: false, leaseUntil: null })
  expect([await next(), await next()]).toEqual([[6], undefined])
})

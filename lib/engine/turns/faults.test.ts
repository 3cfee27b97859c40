import { expect, test, vi } from 'vitest'
import { BUILTIN_SCENARIOS } from '../../samples/builtin-scenarios'
import { loadRun } from '../runs/runs'
import { testEngine } from '../runs/runs.test-support'
import { tailRun } from '../runs/tail-run'
import { continueRun, startRun } from './turns'

const start = (engine) => startRun(engine, BUILTIN_SCENARIOS.get('trip-cost'), 'A quarter of my trip?')

test('a turn whose write fails once is interrupted at once, with the cause, and goes on', async () => {
  const { engine } = await testEngine()
  const { id, done } = await start(engine)
  vi.spyOn(engine.store, 'append').mockRejectedValueOnce(new Error('The disk is full.'))
  await expect(done).rejects.toThrow('The disk is full.')
  expect((await loadRun(engine, id)).events.at(-1)).toMatchObject({
    reason: 'interrupted',
    message: 'The disk is full.',
  })
  const resumed = await continueRun(engine, id, { action: { type: 'resume' }, via: 'terminal' })
  await resumed.done
  expect(resumed.run.events.at(-1).reason).toBe('answered')
})

test('viewers that vanish leave nothing behind', async () => {
  const { engine } = await testEngine()
  const { id, done } = await start(engine)
  const gone = new AbortController()
  const [aborted, dropped] = [gone.signal, new AbortController().signal].map((signal) => tailRun(engine, id, 0, signal))
  await Promise.all([aborted.next(), dropped.next()])
  expect(engine.changes.listenerCount(id)).toBe(2)
  gone.abort()
  expect((await aborted.next()).done).toBe(true)
  await dropped.return()
  expect(engine.changes.listenerCount(id)).toBe(0)
  await done
})

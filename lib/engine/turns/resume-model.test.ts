import { expect, test } from 'vitest'
import { BUILTIN_SCENARIOS } from '../../samples/builtin-scenarios'
import { foldEvents } from '../../trace/fold'
import { statusOf } from '../../trace/run'
import { ConsentError } from '../access'
import { cancelRun, loadRun } from '../runs/runs'
import { testEngine } from '../runs/runs.test-support'
import { continueRun, startRun } from './turns'

test('the model changes only when a turn that has stopped is resumed, and the run records it', async () => {
  const { engine } = await testEngine()
  const scenario = BUILTIN_SCENARIOS.get('trip-cost')
  const played = { ...scenario, model: { provider: 'human', id: '' } }
  const { id, done } = await startRun(engine, played, scenario.samples[0])
  await done
  const resume = () => continueRun(engine, id, { action: { type: 'resume' }, via: 'browser', model: scenario.model })
  await expect(resume()).rejects.toThrow('Only a turn that has stopped')
  expect(statusOf(await loadRun(engine, id))).toBe('paused')

  await cancelRun(engine, id)
  await (
    await resume()
  ).done
  const { decisions, events } = await loadRun(engine, id)
  expect(decisions.map(({ model }) => model.choice.provider)).toEqual(['human', 'scripted', 'scripted', 'scripted'])
  expect(events.at(-1).reason).toBe('answered')
})

test("a model that only a run's events name is not resumed unasked", async () => {
  const { engine, put } = await testEngine()
  const scenario = { ...BUILTIN_SCENARIOS.get('trip-cost'), model: { provider: 'human', id: '' } }
  const { id, done } = await startRun(engine, scenario, 'Go.')
  await done
  await cancelRun(engine, id)
  const events = JSON.parse(JSON.stringify((await loadRun(engine, id)).events))
  events[0].setup.model.choice = { provider: 'compatible', id: 'a', baseUrl: 'http://provider.invalid/v1' }
  await put('edited', foldEvents(events))
  await expect(continueRun(engine, 'edited', { action: { type: 'resume' }, via: 'browser' })).rejects.toThrow(
    ConsentError,
  )
})

import { expect, test } from 'vitest'
import { harness, replies } from '../../loop/harness.test-support'
import { foldEvents } from '../../trace/fold'
import { run as runExperiment } from '../experiments/compare.test-support'
import { copiesOf } from './runs'
import { testEngine } from './runs.test-support'

async function forkOf(from) {
  const loop = harness({ model: replies('One.', 'Two.') })
  await loop.send('Count.')
  const { events } = await loop.fork(4)
  return foldEvents(events.map((event) => (event.type === 'run-forked' ? { ...event, from } : event)))
}

test('forks, forks of those, and experiments keep a copy, unless they are deleted too', async () => {
  const { engine, put } = await testEngine()
  for (const [id, from] of [
    ['b', 'a'],
    ['c', 'b'],
    ['y', 'x'],
  ])
    await put(id, await forkOf(from))
  const design = {
    name: 'Counting',
    scenario: { script: [{ message: '.', rules: [{ say: 'One.' }] }] },
    tasks: [{ message: 'Count.', from: 'a' }],
    variants: ['full'],
  }
  const { id, experiment } = await runExperiment(design, { engine })
  const counting = [{ id, title: 'Counting' }]

  expect(await copiesOf(engine, { ids: ['a'] })).toEqual({
    forks: ['b', 'c'].map((id) => ({ id, title: 'Count.' })),
    experiments: counting,
  })
  expect(await copiesOf(engine, { ids: ['b', 'c', 'y'] })).toEqual({ forks: [], experiments: [] })
  expect((await copiesOf(engine, { ids: [experiment.trials[0].result.run] })).experiments).toEqual(counting)
})

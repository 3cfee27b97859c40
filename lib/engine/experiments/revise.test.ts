import { expect, test } from 'vitest'
import { SAMPLE_DESIGN } from '../../experiments/compare/sample'
import { requestContext } from '../engine'
import { outcomeOf, run } from './compare.test-support'
import { addTasks } from './revise'

test('added tasks run once each, though two ask at once, and earlier runs are kept', async () => {
  const [first, second] = SAMPLE_DESIGN.tasks
  const { engine, id, report: before } = await run({ ...SAMPLE_DESIGN, tasks: [first], variants: ['head:500'] })
  const add = (more) => addTasks(requestContext(engine), id, { tasks: [], fromReserve: 0, ...more })
  await expect(add({ tasks: [first] })).rejects.toThrow('There is no new task')

  const both = await Promise.allSettled([1, 2].map(() => add({ tasks: [first, second, second], fromReserve: 2 })))
  expect(both.map(({ status }) => status)).toEqual(['fulfilled', 'rejected'])
  const { experiment, report } = await outcomeOf(engine, both[0].value)
  const { tasks, reserve } = experiment.spec.design
  expect([tasks.length, experiment.trials.length, reserve.length]).toEqual([4, 4, SAMPLE_DESIGN.reserve.length - 2])
  expect(report.runs[0]).toEqual(before.runs[0])
})

import { expect, test, vi } from 'vitest'
import { Limit } from '../../experiments/attempt'
import { whenAborted } from '../../loop/clock'
import {
  cancelExperiment,
  deleteExperiment,
  experimentProgress,
  listExperiments,
  loadExperiment,
  resumeExperiment,
  startExperiment,
} from './experiments'
import { temporaryFolder, testEngine } from '../runs/runs.test-support'

const { kind, model } = vi.hoisted(() => {
  const cost = { tokens: 1, costUsd: 0.01 }
  const state = { answer: undefined }
  const plan = ({ cases }) => ({ name: 'test', shape: { variants: 1, cases, repeats: 1 }, estimate: () => cost })
  const connect = async () => async (item, signal) => ({ cost, ...(await state.answer(item, signal)) })
  return { model: state, kind: { kind: 'selection', plan, connect } }
})
vi.mock('./kinds', () => ({ kindNamed: async () => kind }))

const start = (engine, cases = 5) => startExperiment(engine, kind, { cases }, Limit.parse({ concurrency: 1 }))

/** Resolves once two trials are answered and the third hangs. */
const hangsAtThird = () =>
  new Promise((resolve) => {
    let asked = 0
    model.answer = async (_, signal) => {
      if (++asked <= 2) return { result: 'first' }
      resolve()
      await whenAborted(signal)
      return { failure: { kind: 'stopped', message: '', retryable: false } }
    }
  })

test('after a restart it asks only for what is left', async () => {
  const folder = temporaryFolder()
  const [first, hanging] = [await testEngine(folder), hangsAtThird()]
  const { id } = await start(first.engine)
  await hanging
  await expect(resumeExperiment(first.engine, id)).rejects.toThrow('already running')
  await first.close()

  const { engine } = await testEngine(folder)
  expect(await listExperiments(engine)).toMatchObject([{ id, stop: { reason: 'interrupted' } }])
  model.answer = async () => ({ result: 'second' })
  await (
    await resumeExperiment(engine, id)
  ).done
  const { trials, stop } = await loadExperiment(engine, id)
  expect(trials.flatMap(({ result }) => result ?? [])).toEqual(['first', 'first', 'second', 'second', 'second'])
  expect(stop).toEqual({ reason: 'finished' })
  expect((await experimentProgress(engine, id, 4)).trials).toEqual(trials.slice(4))
})

test('another process can cancel it, and delete it', async () => {
  const folder = temporaryFolder()
  const [{ engine }, other, hanging] = [await testEngine(folder), await testEngine(folder), hangsAtThird()]
  const { id, done } = await start(engine)
  await hanging
  await cancelExperiment(other.engine, id)
  await done
  expect((await loadExperiment(engine, id)).stop).toEqual({ reason: 'cancelled' })
  await deleteExperiment(other.engine, id)
  await expect(loadExperiment(engine, id)).rejects.toThrow('There is no experiment')
})

test('too many trials are refused before anything is stored', async () => {
  const { engine } = await testEngine()
  await expect(start(engine, 1e9)).rejects.toThrow('the most is 100,000')
  expect(await listExperiments(engine)).toEqual([])
})

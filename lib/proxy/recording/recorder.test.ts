import { describe, expect, test } from 'vitest'
import { runSdkAgent, SDK_AGENTS } from '../../../e2e/clients/sdk-agent'
import { script } from '../../../e2e/support/mock-provider'
import { requestAt } from '../../engine/runs/inspect-run'
import { forkAt } from '../../engine/turns/turns'
import { forkScenario } from '../../import/fork-scenario'
import { RunEvent } from '../../trace/events'
import { recordingProxy, totalsOf } from './recording.test-support'

const weather = (gzip = false) =>
  script({ reasoning: 'Hm.', calls: [{ name: 'get_weather', args: { city: 'Oslo' } }], gzip }, { text: 'Snow.', gzip })

describe.each(SDK_AGENTS)('the %s SDK agent', (name) => {
  test.each([
    [false, false],
    [true, false],
    [true, true],
  ])('is one run with the real prompt, catalog, requests and bill (stream %s, gzip %s)', async (stream, gzip) => {
    const { env, mock, runs, engine, problems } = await recordingProxy(weather(gzip))
    expect(await runSdkAgent(name, env, stream)).toBe('Snow.')
    const [recorded, ...others] = await runs()
    expect([others, problems]).toEqual([[], []])
    expect(totalsOf([recorded])).toEqual(mock.totals())
    expect(recorded).toMatchObject({
      answer: 'Snow.',
      stopReason: 'answered',
      toolCalls: [
        { name: 'get_weather', requestedArgs: { city: 'Oslo' }, observation: expect.stringContaining('Snow in Oslo.') },
      ],
      listing: { source: 'proxy', status: 'stopped', turns: 1, title: 'What is the weather in Oslo?' },
    })
    expect(recorded.costUsd).toBeGreaterThan(0)
    const { main, decisions, events } = recorded.run
    expect(main.setup).toMatchObject({
      system: { text: 'You report the weather.' },
      catalog: [{ name: 'get_weather' }],
    })
    expect(events.filter(({ type }) => /^context-(added|edited)|setup-changed/.test(type))).toEqual([])
    for (const [index, { started }] of decisions.entries())
      expect((await requestAt(engine, recorded.id, started.seq)).body).toEqual(mock.requests[index].body)
  })
})

test('a recorded run with a retry fits the run file’s schema, and can be forked', async () => {
  const limited = { status: 429, headers: { 'retry-after-ms': '1' } }
  const { env, runs, engine } = await recordingProxy((request, index) => (index ? weather()(request, index) : limited))
  await runSdkAgent('chat', env)
  const [{ id, run }] = await runs()
  expect(RunEvent.array().parse(run.events)).toEqual(run.events)
  const step = run.decisions[2].started.seq
  const scenario = { ...forkScenario(run, step), model: { provider: 'human', id: 'human' } }
  const fork = await forkAt(engine, id, { step, edits: {}, scenario })
  await fork.done
  expect(fork.run.paused.waitsFor).toBe('reply')
  expect(fork.run.main.items.map(({ kind }) => kind)).toEqual(['user', 'model', 'observation'])
})

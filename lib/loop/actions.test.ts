import { expect, test } from 'vitest'
import { jsonResult } from '../tools/tool'
import { auditOf } from '../trace/audit'
import { textOf } from '../base/content'
import { foldEvents } from '../trace/fold'
import { observationOf, statusOf } from '../trace/run'
import { closeTurn } from './actions'
import { asks, harness, lastTurn, outcomes, replies, stopOf, testTool, virtualClock } from './harness.test-support'

const yes = { type: 'decide', approved: true }

function paying(scenario = {}, calls = [asks('pay', { amount: 1 }), asks('pay', { amount: 2 })]) {
  const paid = []
  const clock = virtualClock()
  const pay = testTool('pay', ({ amount }) => jsonResult(paid.push(amount)), { effect: 'consequential' })
  return { paid, clock, loop: harness({ scenario, tools: [pay], model: replies(calls), clock }) }
}

test('each consequential call waits for its own yes or no, and the wait is not counted', async () => {
  const { loop, paid, clock } = paying()
  expect([statusOf(await loop.send()), paid]).toEqual(['paused', []])
  const first = loop.run.paused.call
  await new Promise((resolve) => clock.after(3_600_000, resolve))
  await loop.act(yes)
  await expect(loop.act({ ...yes, call: first })).rejects.toThrow('not waiting')
  const run = await loop.act({ type: 'decide', approved: false, note: 'Too much.' })

  expect([paid, outcomes(run), stopOf(run), lastTurn(run).spent.ms]).toEqual([[1], ['ok', 'denied'], 'answered', 0])
  expect(auditOf(run).map(({ action, arguments: args }) => `${action} ${args}`)).toEqual([
    'approved {"amount":1}',
    'called {"amount":1}',
    'denied {"amount":2}',
  ])
})

test('a consequential call is on the disk before it runs', async () => {
  const { loop } = paying({ checks: { approval: false } }, [asks('pay')])
  const run = await loop.send()
  expect(loop.saves.filter(({ durable }) => durable).map(({ count }) => run.events[count - 1].type)).toEqual([
    'call-started',
  ])
})

test('a yes for the run covers later calls', async () => {
  const { loop, paid } = paying()
  await loop.send()
  expect([stopOf(await loop.act({ ...yes, forRun: true })), paid]).toEqual(['answered', [1, 2]])
})

test('nothing lifts a mandatory approval', async () => {
  const policy = [{ when: { tenant: 'Default' }, mandatoryApproval: ['pay'] }]
  const { loop, paid } = paying({
    user: 'a',
    policy,
    checks: { approval: false },
    overrides: { pay: { effect: 'read-only' } },
  })
  await loop.send()
  await expect(loop.act({ ...yes, forRun: true })).rejects.toThrow('each call')
  await expect(loop.act({ ...yes, flag: '--approve all' })).rejects.toThrow('each call')
  expect([statusOf(await loop.act(yes)), paid]).toEqual(['paused', [1]])
})

test('cancelling a paused turn observes every call and runs none', async () => {
  const { loop, paid, clock } = paying()
  const run = await loop.send()
  await closeTurn({ run, clock, save: async () => {} }, 'cancelled')
  expect([stopOf(run), outcomes(run), paid]).toEqual(['cancelled', ['refused', 'refused'], []])
})

test('after a crash at any point, a call that had started is unknown and never runs again', async () => {
  const whole = await paying({ checks: { approval: false } }).loop.send()
  for (let count = 2; count < whole.events.length; count++) {
    const { loop, paid, clock } = paying({ checks: { approval: false } }, [])
    const run = (loop.run = foldEvents(whole.events.slice(0, count)))
    const unfinished = [...run.calls.values()].filter((call) => call.attempts.some(({ ended }) => !ended))
    await closeTurn({ run, clock, save: async () => {} }, 'interrupted')
    if (stopOf(run) === 'interrupted') await loop.act({ type: 'resume' })

    expect([stopOf(run), paid]).toEqual(['answered', []])
    expect(outcomes(run)).not.toContain(undefined)
    for (const call of unfinished) expect(call.observed.outcome).toBe('unknown')
  }
})

test('a tool that is answered by hand pauses until it is', async () => {
  const loop = harness({
    scenario: { tools: [{ name: 'ask', answer: { kind: 'hand' } }] },
    model: replies([asks('ask')]),
  })
  expect((await loop.send()).paused.waitsFor).toBe('result')
  const run = await loop.act({ type: 'answer', text: 'Sunny.' })
  expect([stopOf(run), textOf(observationOf([...run.calls.values()][0]))]).toEqual(['answered', 'Sunny.'])
})

test('a turn that is still running says so when it is resumed', async () => {
  const loop = harness({ model: replies(() => loop.act({ type: 'resume' }).catch((error) => error.message)) })
  expect(lastTurn(await loop.send()).iterations[0].reply.parts[0].text).toMatch(/still running/)
})

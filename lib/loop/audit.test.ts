import { expect, test } from 'vitest'
import { jsonResult } from '../tools/tool'
import { auditOf } from '../trace/audit'
import { asks, harness, replies, testTool } from './harness.test-support'

const trail = (run) =>
  auditOf(run).map(({ action, outcome, copiedFrom, edited }) => [action, outcome, Boolean(copiedFrom), edited])
const seqOf = (run, type) => run.events.find((event) => event.type === type).seq

async function decided(approved) {
  const tools = [testTool('refund', () => jsonResult('Refunded.'), { effect: 'consequential' })]
  const loop = harness({ tools, model: replies([asks('refund', { order: 1042 })]) })
  await loop.send()
  return { loop, run: await loop.act({ type: 'decide', approved }) }
}

test('a denied call stays denied when a fork shows the model a success', async () => {
  const { loop, run } = await decided(false)
  expect(trail(run)).toEqual([['denied', 'denied', false, '']])
  const fork = await loop.fork(seqOf(run, 'call-observed'), { observation: { text: 'Refunded.' } })
  expect(trail(fork)).toEqual([['denied', 'denied', true, 'observation']])
})

test('a call that ran stays ok when a fork shows the model an error', async () => {
  const { loop, run } = await decided(true)
  const fork = await loop.fork(seqOf(run, 'call-observed'), { observation: { text: 'No.', isError: true } })
  expect(trail(fork)).toEqual([
    ['approved', 'ok', true, 'observation'],
    ['called', 'ok', true, 'observation'],
  ])
})

test("a call with edited arguments is the fork's own, and says so", async () => {
  const { loop, run } = await decided(false)
  await loop.fork(seqOf(run, 'call-guarded'), { rawArgs: '{"order":1043}' })
  expect(trail(await loop.act({ type: 'decide', approved: true }))).toEqual([
    ['approved', 'ok', false, 'arguments'],
    ['called', 'ok', false, 'arguments'],
  ])
})

import { expect, test } from 'vitest'
import { textContent } from '../base/content'
import { billOf } from '../cost/bill'
import { billLines } from '../cost/bill-words'
import { timelineOf } from '../cost/timeline'
import { jsonResult } from '../tools/tool'
import { contextOf } from '../trace/context'
import { requestsIn } from '../trace/run'
import { asks, harness, lastTurn, outcomes, replies, stopOf, testTool } from './harness.test-support'
import { replay } from './replay'

const FORM = { kind: 'form', message: 'Sure?', parameters: { type: 'object', properties: {} } }
const NEVER = new AbortController().signal
const served = (name, run) => testTool(name, run, { source: { kind: 'mcp', name, server: 's' }, retries: 0 })
const messagesOf = (run) => [...run.calls.values()].flatMap(({ attempts }) => attempts[0].messages ?? [])

/** Time passes only when a test says so. */
function handClock() {
  let now = 0
  const timers = new Set()
  return {
    now: () => now,
    after(ms, action) {
      const timer = { at: now + ms, action }
      timers.add(timer)
      return () => timers.delete(timer)
    },
    pass(ms) {
      now += ms
      for (const timer of timers) if (timer.at <= now && timers.delete(timer)) timer.action()
    },
  }
}

test.each([
  [1000, 'ok'],
  [100_000, 'error'],
])('an hour of answering counts for no limit, and %i ms of work after it ends as %s', async (ms, outcome) => {
  const clock = handClock()
  const tool = served('confirm', async (_, { client }) => {
    const answer = await client.elicit(FORM, NEVER)
    clock.pass(ms)
    await new Promise(setImmediate)
    return jsonResult(answer.action)
  })
  const ask = async () => (clock.pass(3_600_000), { action: 'accept', by: 'tester' })
  const run = await harness({ clock, ask, tools: [tool], model: replies([asks('confirm')]) }).send()
  expect(outcomes(run)).toEqual([outcome])
  expect(lastTurn(run).spent.ms).toBe(ms)
  expect(timelineOf(run).totals).toMatchObject({ waiting: 3_600_000, tool: ms })
})

test('calls that run together ask one at a time, and a stop cancels what is open', async () => {
  const tool = served('confirm', async (_, { client }) => jsonResult((await client.elicit(FORM, NEVER)).action))
  const loop = harness({
    tools: [tool],
    model: replies([asks('confirm', { n: 1 }), asks('confirm', { n: 2 })]),
    ask: () => new Promise(() => setImmediate(loop.cancel)),
  })
  const run = await loop.send()
  expect(stopOf(run)).toBe('cancelled')
  expect(messagesOf(run)).toMatchObject([{ type: 'call-asked' }, { action: 'cancel', by: 'the end of the turn' }])
  expect(run.asked).toBeUndefined()
})

test('sampling sees only its own messages, is billed to its tool, replays, and is done again by a fork', async () => {
  const message = (role, text) => ({ role, content: textContent(text) })
  const request = (...messages) => ({ kind: 'sampling', system: 'Be brief.', messages, maxTokens: 50 })
  const tool = served('poem', async (_, { client }) => {
    await client.sample(request(message('user', 'One'), message('assistant', 'Two'), message('user', 'Three')), NEVER)
    return jsonResult((await client.sample(request(message('user', 'Four')), NEVER)).parts)
  })
  const usage = { inputTokens: 1000, outputTokens: 100 }
  const limits = []
  const sampler = {
    model: { choice: { provider: 'compatible', id: 'poet' }, price: { input: 2, output: 10, source: 'own' } },
    call: async ({ maxOutputTokens }) => (
      limits.push(maxOutputTokens),
      { parts: textContent('Roses.'), finish: 'stop', usage, raw: {} }
    ),
  }
  const ask = async () => ({ action: 'accept', by: 'tester', sampler })
  const loop = harness({ ask, tools: [tool], model: replies([asks('poem')]) })
  const run = await loop.send()

  const sampled = run.decisions.slice(1, 3)
  const sent = sampled.map((decision) => contextOf(decision).items.map((item) => (item.content ?? item.parts)[0].text))
  expect([sent, limits]).toEqual([
    [['One', 'Two', 'Three'], ['Four']],
    [50, 50],
  ])
  expect(sampled[0]).toMatchObject({ tools: [], system: { text: 'Be brief.' } })
  const bill = billOf(run)
  expect(bill.tools[0].agents).toEqual({ tokens: 2200, costUsd: expect.closeTo(0.006, 9) })
  expect(billLines(bill).find(({ label }) => label === 'Sampling for 1 call').amount.tokens).toBe(2200)
  expect(lastTurn(run).spent.tokens).toBe(bill.tokens)
  expect((await replay(run)).difference).toBeNull()
  expect(requestsIn(messagesOf(await loop.fork(sampled[0].started.seq)))).toHaveLength(2)
  expect(limits).toHaveLength(4)
})

test('a flood of reports stays small, and secrets stay out of them', async () => {
  const tool = served('noisy', (_, { client }) => {
    for (let step = 1; step <= 5000; step++) {
      client.notify({ kind: 'progress', progress: step, total: 5000 })
      client.notify({ kind: 'log', level: 'info', message: 'Using horse-battery-staple' })
    }
    return jsonResult('done')
  })
  const options = { clock: handClock(), keys: ['horse-battery-staple'], tools: [tool], model: replies([asks('noisy')]) }
  const notices = messagesOf(await harness(options).send()).map(({ notice }) => notice)
  expect(notices.flatMap(({ progress }) => progress ?? [])).toEqual([1, 5000])
  expect(notices).toHaveLength(203)
  expect(JSON.stringify(notices)).not.toContain('horse')
})

import { expect, test, vi } from 'vitest'
import { readFigures } from '../guards/claims/read-figures'
import { foldEvents } from '../trace/fold'
import { systemClock } from './clock'
import { asks, harness, lastTurn, outcomes, replies, stopOf, testTool } from './harness.test-support'
import { replay } from './replay'

vi.mock('../guards/claims/read-figures', { spy: true })

const ok = () => ({ content: [{ type: 'text', text: 'ok' }], isError: false })
const many = (count) => Array.from({ length: count }, (_, n) => asks('look', { n }))

test('grounding reads each text of the context once, in live turns and in a replay', async () => {
  const agent = harness({ model: replies(...Array(5).fill('It was 4,711.')) })
  for (const message of ['I paid 4,711.', 'And?', 'So?', 'Well?', 'Again?']) await agent.send(message)
  expect(lastTurn(agent.run).output.claims).toMatchObject([{ status: 'grounded' }])
  expect((await replay(foldEvents(structuredClone(agent.run.events)))).difference).toBeNull()
  expect(readFigures.mock.calls.filter(([text]) => text === 'I paid 4,711.')).toHaveLength(1)
})

test('many calls run together, with a pause on offer every few events', async () => {
  let resolve
  const allStarted = new Promise((done) => (resolve = done))
  let started = 0
  const look = testTool('look', () => {
    if (++started === 100) resolve()
    return allStarted.then(ok)
  })
  const startsAtPauses = new Set()
  const pause = () => void startsAtPauses.add(agent.run.attemptsByTool.get('look') ?? 0)
  const agent = harness({ tools: [look], model: replies(many(100)), clock: { ...systemClock, pause } })
  expect(outcomes(await agent.send())).toEqual(Array(100).fill('ok'))
  expect([...startsAtPauses]).toEqual([0, 25, 50, 75, 100])
})

test('a cancel between batches starts no further call, and the run replays', async () => {
  const pause = () => void (agent.run.attemptsByTool.has('look') && agent.cancel())
  const agent = harness({ tools: [testTool('look', ok)], model: replies(many(60)), clock: { ...systemClock, pause } })
  const run = await agent.send()
  expect([stopOf(run), run.attemptsByTool.get('look')]).toEqual(['cancelled', 25])
  expect(outcomes(run)).not.toContain(undefined)
  expect((await replay(run)).difference).toBeNull()
})

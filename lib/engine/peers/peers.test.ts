import { expect, onTestFinished, test, vi } from 'vitest'
import { draftReceiver, sendDraft } from './drafts'
import { openPeers } from './peers'
import { testWire } from './wire.test-support'

function twoPeers() {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const wire = testWire()
  return { wire, a: openPeers(wire, 'project'), b: openPeers(wire, 'project') }
}
const pass = (ms = 100) => vi.advanceTimersByTimeAsync(ms)

test('notices of any length reach the other processes of a project, many in one notification', async () => {
  const { wire, a, b } = twoPeers()
  const [own, other, foreign] = [[], [], []]
  a.on('changed', (id) => own.push(id))
  b.on('changed', (id) => other.push(id))
  openPeers(wire, 'another').on('changed', (id) => foreign.push(id))
  const ids = Array.from({ length: 200 }, (_, index) => `run-${index}`)
  for (const id of [...ids, ...ids]) a.tell('changed', id)
  await pass()
  expect([own, other, foreign, wire.sent.length]).toEqual([[], ids, [], 1])

  const long = '😀\n\0é'.repeat(5000)
  a.tell('changed', long)
  await pass()
  expect(other.at(-1)).toBe(long)

  const lost = wire.sent.length + 2
  wire.isLost = () => wire.sent.length === lost
  a.tell('changed', `${long}, which loses a part`)
  await pass()
  a.tell('changed', 'next')
  await pass()
  expect(other.slice(ids.length + 1)).toEqual(['next'])
})

test.each([1, 2])('a question is acted on once and answered, though message %i is lost', async (lost) => {
  const { wire, a, b } = twoPeers()
  wire.isLost = () => wire.sent.length === lost
  const respond = vi.fn(() => true)
  b.answer('pause', respond)
  const reply = a.ask('pause', 'run')
  await pass(1000)
  expect([await reply, respond.mock.calls.length]).toEqual([true, 1])
})

test('a slow reply is waited for until either side falls silent', async () => {
  const { wire, a, b } = twoPeers()
  let wanted
  b.answer('sample', (_, signal) => new Promise(() => (wanted = signal)))
  const settled = vi.fn()
  void a.ask('sample', {}).then(settled)
  await pass(60_000)
  expect([settled.mock.calls, wanted.aborted]).toEqual([[], false])
  wire.isLost = () => true
  await pass(4000)
  expect([settled.mock.calls, wanted.aborted]).toEqual([[[undefined]], true])
})

test('a draft stays whole when its pieces are lost or repeated', async () => {
  const { wire, a, b } = twoPeers()
  const live = { draft: { seq: 3, text: 'One', reasoning: 'Hm' } }
  a.on('follow', ({ id, from }) => sendDraft(a, id, live, from))
  const [early, late] = [draftReceiver(b, 'run', () => {}), draftReceiver(b, 'run', () => {})]
  early.ask()
  await pass()
  for (const word of [' two', ' three']) {
    wire.isLost = () => word === ' two'
    live.draft.text += word
    sendDraft(a, 'run', live, live.relayed)
    await pass()
  }
  sendDraft(a, 'run', live, { seq: -1 })
  await pass()
  const whole = { seq: 3, text: 'One two three', reasoning: 'Hm' }
  expect([early.draft(), late.draft()]).toEqual([whole, whole])
})

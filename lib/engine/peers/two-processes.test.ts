import { expect, onTestFinished, test, vi } from 'vitest'
import { script, startMockProvider } from '../../../e2e/support/mock-provider'
import { textOf } from '../../base/content'
import { UnavailableError } from '../../base/input-error'
import { Scenario } from '../../scenario/scenario'
import { openStorage } from '../../store/storage'
import { EVERYTHING } from '../../tools/mcp/everything.test-support'
import { modelUses, outsideUses } from '../../tools/outside-uses'
import { resultOf } from '../../trace/run'
import { projectEngine, requestContext } from '../engine'
import { keepLease } from '../lease'
import { headOf, loadRun } from '../runs/runs'
import { temporaryFolder } from '../runs/runs.test-support'
import { answerServer } from '../turns/server-requests'
import { startRun } from '../turns/turns'
import { testWire } from './wire.test-support'

/** Two engines that share only a database and its notifications. */
async function twoProcesses() {
  const [storage, wire] = [await openStorage(temporaryFolder()), testWire()]
  const open = async () => requestContext(await projectEngine({ ...storage, ...wire, isShared: true }, 'default'))
  const [a, b] = [await open(), await open()]
  onTestFinished(() => Promise.all([a.close(), b.close()]).then(() => storage.close()))
  return { a, b, wire }
}

async function mock(respond) {
  const server = await startMockProvider(respond)
  onTestFinished(() => server.close())
  return server
}

function start(engine, given) {
  const scenario = Scenario.parse(given)
  engine.access.agreed.push(...outsideUses(scenario))
  return startRun(engine, scenario, 'Go.')
}

const calling = (tool, args) => [
  { message: '', rules: [{ when: { calls: { [tool]: 0 } }, call: [{ tool, args }] }, { say: 'Done.' }] },
]

test('a server’s request is answered through another process, whose key stays there', async () => {
  const { a, b, wire } = await twoProcesses()
  const provider = await mock(script({ text: 'Roses.' }))
  const { id, done } = await start(a, {
    servers: { everything: EVERYTHING },
    overrides: { '*': { effect: 'read-only' } },
    script: calling('trigger-sampling-request', { prompt: 'A poem. '.repeat(2000) }),
  })
  const { seq } = await vi.waitUntil(async () => (await loadRun(b, id)).asked, { timeout: 30_000 })
  const model = { provider: 'compatible', id: 'mock-large', baseUrl: provider.url }
  const person = requestContext(b, { keys: { [provider.url]: 'my-own-key' }, secrets: {}, agreed: modelUses(model) })
  await answerServer(person, id, seq, { action: 'accept', model })
  await done

  const [call] = (await loadRun(b, id)).calls.values()
  expect(textOf(resultOf(call))).toContain('Roses.')
  expect(provider.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer my-own-key'])
  const passed = wire.sent.map((payload) => Buffer.from(payload.split(' ').at(-1), 'base64')).join('')
  expect([passed.includes('A poem'), passed.includes('my-own-key')]).toEqual([true, false])
  await expect(answerServer(person, id, seq, { action: 'decline' })).rejects.toThrow('not waiting')
})

test.each([
  ['before the commit', 1, 'answered'],
  ['after the commit', 1, 'answered'],
  ['until another process has closed the turn', 0, 'interrupted'],
])('a call is recorded while the database is lost %s', async (when, payments, reason) => {
  const { a, b } = await twoProcesses()
  const bank = await mock(() => ({ body: { paid: true } }))
  let isLost = false
  async function append(events, row) {
    if (isLost || !row.durable) return b.store.append(events, row)
    isLost = true
    if (when !== 'before the commit') await b.store.append(events, row)
    if (payments === 0) await b.store.renew(row.listing.id, 1).then(() => headOf(b, row.listing.id))
    throw new UnavailableError('The connection was lost.')
  }
  const { id, done } = await start(
    { ...a, store: { ...a.store, append } },
    {
      tools: [{ name: 'pay', effect: 'consequential', answer: { kind: 'http', method: 'POST', url: bank.url } }],
      checks: { approval: false },
      script: calling('pay', {}),
    },
  )
  await done.catch(() => {})
  expect([isLost, bank.requests.length]).toEqual([true, payments])
  expect((await loadRun(b, id)).events.at(-1)).toMatchObject({ type: 'turn-stopped', reason })
})

test('work whose renewals hang is interrupted before its lease runs out', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const [cutOff, connected] = [new AbortController(), new AbortController()]
  const ends = [keepLease(cutOff, () => new Promise(() => {})), keepLease(connected, async () => true)]
  await vi.advanceTimersByTimeAsync(9500)
  expect([cutOff.signal.reason, connected.signal.aborted]).toEqual(['interrupted', false])
  for (const end of ends) end()
  expect(vi.getTimerCount()).toBe(0)
})

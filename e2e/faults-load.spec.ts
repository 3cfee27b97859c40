import { once } from 'node:events'
import { get } from 'node:http'
import { text } from 'node:stream/consumers'
import fc from 'fast-check'
import { apiOf, expect, gate, test } from './support/fixtures'
import { startServer } from './support/server'
import { begin, eventsOf, follow, modelAt, reading, summaryOf } from './support/turns'

const times = (count: number) => [...Array(count).keys()]

test.slow()

test('kill -9 loses no step that was shown, and no payment is made twice', async ({ mockProvider }) => {
  let mayAnswer = false
  let onPayment = (): unknown => undefined
  // Every payment that the model asks for has a number of its own.
  const model = await mockProvider((_, number) =>
    mayAnswer ? { text: 'Done.' } : { text: 'Paying.', calls: [{ name: 'pay', args: { number } }] },
  )
  const bank = await mockProvider(async () => (await onPayment(), { body: { paid: true } }))
  const scenario = {
    model: modelAt(model),
    tools: [
      {
        name: 'pay',
        effect: 'consequential',
        parameters: { type: 'object', properties: { number: { type: 'integer' } } },
        answer: { kind: 'http', method: 'POST', url: bank.url },
      },
    ],
    checks: { approval: false },
    caps: { iterations: 'none', tokens: 'none' },
  }

  let server = await startServer()
  const shown = new Map<string, object[]>()
  for (const [round, point] of fc
    .sample(fc.noBias(fc.integer({ min: 1, max: 80 })), { seed: 9, numRuns: 4 })
    .entries()) {
    const api = apiOf(server)
    const ids = await Promise.all(times(3).map(() => begin(api, 'runs', { scenario, message: 'Pay.' })))
    // Odd rounds die while the bank holds a payment, and even ones when a viewer is shown a step.
    let seen = 0
    const { kill } = server
    onPayment = () => round % 2 === 1 && seen >= point && kill()
    const watch = async (id: string) => {
      const events: object[] = []
      shown.set(id, events)
      for await (const event of follow(api, id)) {
        events.push(event)
        if (++seen === point && round % 2 === 0) void kill()
      }
    }
    await Promise.allSettled(ids.map(watch))
    await kill()
    server = await startServer({ home: server.home })
  }

  mayAnswer = true
  onPayment = () => {}
  const api = apiOf(server)
  const paid = bank.requests.map(({ body }) => body.number)
  const calls: any[] = []
  for (const [id, before] of shown) {
    const events = await eventsOf(api, id)
    expect(events.slice(0, before.length)).toEqual(before)
    expect(events.at(-1)).toMatchObject({ type: 'turn-stopped', reason: 'interrupted' })
    await begin(api, `runs/${id}/actions`, { action: { type: 'resume' } })
    const { stopReason, toolCalls } = await summaryOf(api, id)
    expect(stopReason).toBe('answered')
    calls.push(...toolCalls)
  }
  const numbersOf = (outcome: string) => calls.flatMap((call) => (call.outcome === outcome ? call.args.number : []))
  expect(bank.requests).toHaveLength(new Set(paid).size)
  expect(numbersOf('unknown').length).toBeGreaterThanOrEqual(2)
  expect(paid).toEqual(expect.arrayContaining(numbersOf('ok')))
  expect([...numbersOf('ok'), ...numbersOf('unknown')]).toEqual(expect.arrayContaining(paid))
  await server.stop()
})

test('100 runs at once keep their events, people and keys apart', async ({ api, mockProvider }) => {
  const everyone = gate()
  const model = await mockProvider(async ({ body: { messages } }, index) => {
    if (messages.at(-1).role === 'tool') return { text: messages.at(-1).content }
    if (index === 99) everyone.open()
    await everyone.closed
    return { calls: [{ name: 'search_memory', args: { query: 'locker', user: 'user_0_' } }] }
  })
  const people = times(100).map((n) => ({ id: `user_${n}_` }))
  const data = { memories: times(100).map((n) => ({ user: `user_${n}_`, text: `My locker is locker_${n}_.` })) }

  const runAs = async (n: number) => {
    const id = await begin(api, 'runs', {
      scenario: { model: modelAt(model), user: `user_${n}_`, people, builtins: ['search_memory'], data },
      message: `I am caller_${n}_.`,
      access: { keys: { [model.url]: `made-up-key_${n}_` } },
    })
    const events = await eventsOf(api, id)
    expect(events.map(({ seq }) => seq)).toEqual(times(events.length))
    expect(await (await api(`runs/${id}`)).json()).toMatchObject({
      stopReason: 'answered',
      answer: expect.stringContaining(`locker_${n}_`),
      modelCalls: 2,
      toolCalls: [{ args: { user: `user_${n}_` }, outcome: 'ok' }],
    })
    // Apart from the set-up, and the person that the model asked for.
    const own = JSON.stringify(events.slice(1)).replaceAll('user_0_', '')
    expect([...new Set(own.match(/_\d+_(?!\d)/g))]).toEqual([`_${n}_`])
  }
  await Promise.all(times(100).map(runAs))

  expect(model.requests).toHaveLength(200)
  for (const { headers, body } of model.requests)
    expect(headers.authorization).toBe(`Bearer made-up-key${/caller(_\d+_)/.exec(JSON.stringify(body))![1]}`)
  expect((await (await api('runs?limit=1000')).json()).runs).toHaveLength(100)
})

test('a viewer that stops reading is sent no more, and one that vanishes disturbs nothing', async ({ server, api }) => {
  const id = await begin(api, 'runs', { scenario: reading(40, 'word '.repeat(3000), 50), message: 'Read.' })
  const view = async () => {
    const headers = { authorization: `Bearer ${server.token}` }
    return (await once(get(`${server.url}/api/runs/${id}/events`, { headers }), 'response'))[0]
  }
  const [slow, vanishing] = [await view(), await view()]
  vanishing.destroy()
  const whole = await (await api(`runs/${id}/events`)).text()
  expect(whole.slice(-200)).toContain('"reason":"iteration-cap"')

  // Once the run is gone, all that the slow viewer can still get is what the server and the sockets were holding.
  await api(`runs/${id}`, undefined, 'DELETE')
  const held = await text(slow)
  expect(whole.startsWith(held)).toBe(true)
  expect(held.length).toBeLessThan(whole.length / 2)
  expect((await server.stop()).stderr).not.toMatch(/error/i)
})

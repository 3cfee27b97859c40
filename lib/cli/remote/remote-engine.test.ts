import { existsSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { script } from '../../../e2e/support/mock-provider'
import { requestContext } from '../../engine/engine'
import { LEASE_MS } from '../../engine/lease'
import { recordingProxy, system, user } from '../../proxy/recording/recording.test-support'
import { importPaths } from '../runs/import'
import { connect } from './connect'
import { openRemoteEngine } from './remote-engine'
import { testServer, TOKEN } from './remote.test-support'
import { send } from './send'

const LOOKS = script({ calls: [{ name: 'look', args: {} }] }, { text: 'It is snowing.' })
const until = (read) => expect.poll(read, { timeout: 30_000, interval: 20 })

async function recording(respond = LOOKS) {
  const engine = await openRemoteEngine()
  const proxy = await recordingProxy(respond, { engine: requestContext(engine), options: { labels: { version: '2' } } })
  /** Gives the listings that the runs had here. */
  async function end() {
    await proxy.close()
    const runs = await proxy.runs()
    await engine.close()
    return runs.map(({ listing }) => JSON.parse(JSON.stringify(listing)))
  }
  return { ...proxy, end }
}

test('a run grows on the server at the server’s prices, and nothing of it stays here', async () => {
  const server = await testServer()
  await server.api('PUT /api/prices/own', { model: 'gpt-4o', price: { input: 1e6, output: 0 } })
  const { chat, end } = await recording()
  const asked = await chat([user(`How is the weather in Oslo? ${TOKEN}`)])
  await until(server.runs).toMatchObject([{ status: 'running', modelCalls: 1 }])
  await chat(asked)
  const listings = await end()
  expect(await server.runs('label=version=2&q=snowing')).toMatchObject(listings)
  expect(listings).toMatchObject([{ status: 'stopped', modelCalls: 2 }])
  expect(listings[0].costUsd).toBeGreaterThan(100)
  const { events } = await server.api(`GET /api/runs/${listings[0].id}/export`)
  const { seq } = events.findLast(({ type }) => type === 'model-started')
  const { body } = await server.api(`GET /api/runs/${listings[0].id}/requests/${seq}`)
  expect(body.messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool'])
  expect(JSON.stringify([events, body])).not.toContain(TOKEN)
  expect(server.kept()).not.toMatch(new RegExp(`Oslo|${TOKEN}|spool`))
})

test('a side request that moves into its conversation is counted once', async () => {
  const server = await testServer()
  const { chat, end } = await recording(script({ text: 'Snow.' }))
  await chat([system('Write a title.'), user('How is the weather in Oslo?')], { tools: undefined })
  await until(server.runs).toHaveLength(1)
  await chat([user('How is the weather in Oslo?')])
  await end()
  expect(await server.runs()).toMatchObject([{ modelCalls: 2 }])
})

test('a standing proxy drops what it sent an hour ago, and takes up new prices', async () => {
  const server = await testServer()
  const { chat, end, engine } = await recording(script({ text: 'Snow.' }))
  await chat([user('How is the weather in Oslo?')])
  await until(server.runs).toMatchObject([{ status: 'stopped' }])
  const { version } = await server.api('PUT /api/prices/own', { model: 'gpt-4o', price: { input: 1, output: 1 } })
  vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 2 * 3_600_000)
  await until(() => engine.store.count({})).toBe(0)
  await until(() => server.requests).toContain(`GET /api/remote?prices=${version - 1}`)
  await end()
  expect(await server.runs()).toHaveLength(1)
})

test('what a server that is down has missed is sent later, and lost answers count nothing twice', async () => {
  const server = await testServer()
  const { chat, end } = await recording()
  const asked = await chat([user('How is the weather in Oslo?')])
  await until(server.runs).toHaveLength(1)
  server.fault = 'down'
  expect((await chat(asked)).at(-1)).toMatchObject({ content: 'It is snowing.' })
  const listings = await end()
  expect(server.said()).toMatch(/Cannot reach the server.*is kept in .*spool-.*turnscope send/)

  // The server gives the run up, and a person marks it.
  vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 2 * LEASE_MS)
  expect(await server.runs()).toMatchObject([{ status: 'stopped', modelCalls: 1 }])
  await server.api('POST /api/runs/mark', { runs: { ids: [listings[0].id] }, mark: { verdict: 'good' } })
  server.fault = undefined
  const deaf = vi
    .spyOn(server.requests, 'push')
    .mockImplementation((request) => (server.fault = request.startsWith('POST') ? 'deaf' : undefined))
  expect(await send()).toMatchObject({ status: 1 })
  deaf.mockRestore()
  server.fault = undefined
  const { version } = await server.api('GET /api/runs/version')
  expect(await send()).toMatchObject({ status: 0, json: { runs: 1, unsent: [] } })
  expect(await server.api('GET /api/runs/version')).toEqual({ version })
  expect(await server.runs('mark=good')).toMatchObject(listings)
  expect(server.kept()).not.toContain('spool')
})

test('`send` waits for the lease of a command that was just killed', async () => {
  await testServer()
  const folder = join((await connect()).folder, 'spool-killed')
  const renewed = new Date(Date.now() - LEASE_MS + 1000)
  mkdirSync(folder)
  utimesSync(folder, renewed, renewed)
  expect([(await send()).status, existsSync(folder)]).toEqual([0, false])
})

test('a call that was recorded and is also in an imported log is counted once', async () => {
  const server = await testServer()
  const request = { model: 'gpt-4o', messages: [user('How is the weather in Oslo?')] }
  const response = {
    id: 'chatcmpl-9Xk2LmQ7pRt4VwZ8aBcD',
    choices: [{ message: { role: 'assistant', content: 'Snow.' }, finish_reason: 'stop' }],
    usage: { prompt_tokens: 1e6, completion_tokens: 0 },
  }
  const { post, end } = await recording(() => ({ body: response }))
  await (await post('/chat/completions', request)).text()
  await end()
  const file = join(server.home, 'log.jsonl')
  writeFileSync(file, JSON.stringify({ request, response: { ...response, model: 'gpt-4o' } }))
  await importPaths([file])
  expect(await server.runs()).toHaveLength(2)
  expect((await server.api('GET /api/runs/overview')).totals.usd).toBe(2.5)
})

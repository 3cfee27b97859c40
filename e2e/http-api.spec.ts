import { readdirSync } from 'node:fs'
import { request } from 'node:http'
import { expect, test } from './support/fixtures'

const routes = readdirSync('app/api', { recursive: true, encoding: 'utf8' })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => path.endsWith('/route.ts'))
  .map((path) => `/api/${path.slice(0, -'/route.ts'.length).replace(/\[\w+\]/g, '0')}`)

/** `fetch` will not send another `Host`. */
const statusOf = (url: string, method: string, headers: Record<string, string>) =>
  new Promise((resolve, reject) =>
    request(url, { method, headers }, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end(),
  )

test('every route needs the token, and nothing answers a foreign host or origin', async ({ server }) => {
  const authorization = `Bearer ${server.token}`
  for (const path of [...routes, '/', '/runs'])
    for (const method of path.startsWith('/api') ? ['GET', 'POST', 'PUT', 'DELETE'] : ['GET']) {
      const status = (headers) => statusOf(server.url + path, method, headers)
      const bare = await status({})
      if (bare === 405) continue
      const open = path === '/api/health' || !path.startsWith('/api')
      expect([bare, await status({ authorization: 'Bearer wrong' })], `${method} ${path}`).toEqual(
        open ? [200, 200] : [401, 401],
      )
      for (const foreign of [
        { origin: 'http://other.example' },
        { origin: 'http://127.0.0.1:1' },
        { origin: 'null' },
        { host: 'other.example' },
      ])
        expect(await status({ authorization, ...foreign }), `${method} ${path} ${JSON.stringify(foreign)}`).toBe(403)
    }
})

test('a turn can be run, followed and summarised over HTTP', async ({ api }) => {
  const started = await api('runs', { scenario: 'trip-cost', message: 'A quarter of my trip?' })
  expect(started.status).toBe(202)
  const { id } = await started.json()
  const lines = async (from: number) =>
    (await (await api(`runs/${id}/events?from=${from}`)).text())
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
  const events = await lines(0)
  expect(events.map(({ seq }) => seq)).toEqual([...events.keys()])
  expect(await lines(5)).toEqual(events.slice(5))
  expect(await (await api(`runs/${id}`)).json()).toMatchObject({ stopReason: 'answered', modelCalls: 3 })
  expect((await (await api('runs')).json()).runs).toMatchObject([{ id, status: 'stopped' }])
})

test('bad requests get a status and a plain cause', async ({ api }) => {
  const failure = async (...call: Parameters<typeof api>) => {
    const response = await api(...call)
    return `${response.status} ${(await response.json()).error}`
  }
  expect(await failure('runs', { scenario: 'nope', message: 'Hi' })).toMatch(/^404 There is no scenario "nope"/)
  expect(await failure('runs', { scenario: { cap: 1 }, message: 'Hi' })).toMatch(/^400 .*"cap"/)
  expect(await failure('runs', { message: ' ' })).toMatch(/^400 The message is empty/)
  expect(await failure('runs', { scenario: { model: 'openai:gpt-5' }, message: 'Hi' })).toMatch(
    /^400 OpenAI needs a key/,
  )
  expect(await failure('runs', { scenario: { servers: { x: { command: 'some-program' } } }, message: 'Hi' })).toMatch(
    /^428 .*some-program/s,
  )
  expect(await failure('runs/nope/events')).toMatch(/^404 There is no run/)
  const system = `Use ${['sk', 'proj', 'a1B2c3D4'.repeat(6)].join('-')}`
  expect(await failure('scenarios/mine', { scenario: { system } }, 'PUT')).toMatch(/^400 The scenario holds a secret/)
})

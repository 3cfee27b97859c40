import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { answerRequest, dispatch } from './dispatch'
import { ROUTES, routesAt } from './routes'
import { storedText } from '../store/sqlite/stored-text.test-support'

const home = mkdtempSync(join(tmpdir(), 'turnscope-'))
beforeAll(() => void vi.stubEnv('TURNSCOPE_HOME', home).stubEnv('TURNSCOPE_TOKEN', 'the-access-token'))
afterAll(async () => {
  await globalThis.turnscopeShutdown?.()
  vi.unstubAllEnvs()
  rmSync(home, { recursive: true })
})

const send = (method, path, body?, token = 'the-access-token') =>
  dispatch(
    new Request(`http://127.0.0.1${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: { host: '127.0.0.1', authorization: `Bearer ${token}` },
    }),
  )

/** The answer of a route, which must be all that its schema says and no more. */
async function ask(key, { id = '', seq = 0, query = '', body } = {}) {
  const [method, path] = key.split(' ')
  const response = await send(method, `${path.replace('{id}', id).replace('{seq}', seq)}?${query}`, body)
  const answer = await response.json()
  expect(response.status, `${key}: ${answer.error}`).toBe(ROUTES[key].status ?? 200)
  expect(ROUTES[key].answer.parse(answer), key).toEqual(answer)
  return answer
}

test('each route names the parameters of its path, and is the only one found there', () => {
  for (const [key, spec] of Object.entries(ROUTES)) {
    const [method, path] = key.split(' ')
    expect(Object.keys(spec.params?.shape ?? {})).toEqual(path.match(/(?<=\{)\w+/g) ?? [])
    const found = routesAt(path.replace(/\{\w+\}/g, '0')).filter((route) => route.method === method)
    expect(found.map((route) => route.key)).toEqual([key])
  }
})

test('a parameter is decoded once, and may hold a slash', () =>
  expect(routesAt('/api/documents/lesson/a%2Fb%2525')).toMatchObject([{ params: { kind: 'lesson', id: 'a/b%25' } }]))

test.for([
  ['DELETE', '/api/runs/overview', 405],
  ['GET', '/api/runs/a/evnts', 404],
  ['GET', '/api/runs/a/events/x', 400],
  ['HEAD', '/api/runs', 200],
])('%s %s answers %i', async ([method, path, status]) => expect((await send(method, path)).status).toBe(status))

test.for(['/api/runs', '/api/unknown', '/v1/traces', '/v1/logs'])('POST %s needs a token', async (path) =>
  expect((await send('POST', path, {}, 'wrong')).status).toBe(401),
)

test('the documented routes answer as their schemas say', { timeout: 60_000 }, async () => {
  const { scenarios } = await ask('GET /api/scenarios')
  const { scenario } = scenarios.find((entry) => entry.id === 'trip-cost')
  const { id } = await ask('POST /api/runs', { body: { scenario: 'trip-cost', message: scenario.samples[0] } })
  const lines = (await (await send('GET', `/api/runs/${id}/events`)).text()).trim().split('\n')
  const { seq } = lines.map((line) => JSON.parse(line)).find(({ type }) => type === 'model-started')
  const policy = 'head:5'
  expect((await ask('GET /api/runs/{id}', { id })).toolCalls).not.toEqual([])
  expect((await ask('GET /api/runs')).runs).toHaveLength(1)
  expect((await ask('GET /api/runs/overview')).tools).not.toEqual([])
  expect((await ask('GET /api/runs/{id}/search', { id, query: 'q=trip' })).hits).not.toEqual([])
  await ask('GET /api/runs/{id}/events/{seq}', { id, seq })
  await ask('GET /api/runs/{id}/requests/{seq}', { id, seq })
  await ask('POST /api/runs/{id}/replay', { id, body: {} })
  await ask('POST /api/runs/{id}/what-if', { id, body: { policy } })
  await ask('POST /api/runs/what-if', { body: { options: { policy } } })
  await ask('PUT /api/prices/own', { body: { model: 'openai:mine', price: { input: 1, output: 2 } } })
  await ask('GET /api/prices/status')

  const file = await (await send('GET', `/api/runs/${id}/export`)).json()
  await ask('DELETE /api/runs', { body: { ids: [id] } })
  expect((await ask('POST /api/imports', { body: file })).runs).toHaveLength(1)

  const body = { kind: 'selection', request: { scenario, cases: [{ prompt: scenario.samples[0], tool: 'none' }] } }
  await ask('POST /api/experiments/estimate', { body })
  const experiment = await ask('POST /api/experiments', { body })
  await expect
    .poll(async () => (await ask('GET /api/experiments/{id}', experiment)).stop, { timeout: 30_000 })
    .not.toBeNull()
  expect((await ask('GET /api/experiments')).experiments).toHaveLength(1)
})

test('an import loses the secrets that its header names, and those that a worker inherits', async () => {
  const body = JSON.stringify([
    { role: 'user', content: 'Keep this, but not from-the-header or from-the-main-thread.' },
    { role: 'assistant', content: 'Done.' },
  ])
  const headers = {
    host: '127.0.0.1',
    authorization: 'Bearer the-access-token',
    'turnscope-secrets': 'key=from-the-header',
  }
  const request = new Request('http://127.0.0.1/api/imports', { method: 'POST', body, headers })
  expect((await answerRequest(request, () => ['from-the-main-thread'])).status).toBe(200)
  expect(storedText(home)).toContain('Keep this, but not [removed: configured key] or [removed: configured key].')
  expect(storedText(home)).not.toMatch(/from-the-(header|main-thread)/)
})

test('a caller who leaves before the answer is not logged as a fault', async () => {
  const logged = vi.spyOn(console, 'error')
  const headers = { host: '127.0.0.1', authorization: 'Bearer the-access-token' }
  const left = { method: 'POST', headers, body: '{"runs":["any"]}', signal: AbortSignal.abort() }
  const request = new Request('http://127.0.0.1/api/runs/lint', left)
  expect((await dispatch(request)).status).toBe(499)
  expect(logged).not.toHaveBeenCalled()
})

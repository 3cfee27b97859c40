import { once } from 'node:events'
import { request } from 'node:http'
import { apiOf, expect, test, Workbench } from './support/fixtures'
import { filled, PAGES, ROUTES } from './support/routes'
import { runCli, startServer } from './support/server'
import { begin, eventsOf, modelAt, summaryOf } from './support/turns'
import { storedText } from '../lib/store/sqlite/stored-text.test-support'

/** `fetch` will not send another `Host`. Every request goes to the test's own server, whatever its headers say. */
async function ask(url: string, method: string, headers: Record<string, string>) {
  const [response] = await once(request(url, { method, headers }).end(), 'response')
  expect(response.headers).not.toHaveProperty('access-control-allow-origin')
  return response.resume().statusCode
}

const ORIGIN_REFUSAL = [
  { origin: 'http://other.example' },
  { origin: 'http://127.0.0.1:1' },
  { origin: 'null' },
  { host: 'other.example' },
]

test.slow()

test('every route needs its token, and nothing answers a foreign host or origin', async ({ server, api }) => {
  const { token: ingest } = await (await api('ingest')).json()
  const authorization = `Bearer ${server.token}`
  expect(ROUTES.length).toBeGreaterThan(40)
  for (const { path, methods } of [...ROUTES, ...PAGES.map((path) => ({ path, methods: ['GET'] }))]) {
    expect(methods, path).not.toEqual([])
    const url = server.url + filled(path)
    const isOpen = path === '/api/health' || PAGES.includes(path)
    const wrong = ['wrong', `${server.token}x`, ...(path.startsWith('/v1/') ? [] : [ingest])]
    for (const method of methods) {
      for (const headers of [{}, ...wrong.map((token) => ({ authorization: `Bearer ${token}` }))])
        expect(await ask(url, method, headers), `${method} ${path}`).toBe(isOpen ? 200 : 401)
      for (const foreign of ORIGIN_REFUSAL)
        expect(await ask(url, method, { authorization, ...foreign }), `${method} ${path}`).toBe(403)
    }
    expect(await ask(url, 'OPTIONS', ORIGIN_REFUSAL[0]), `OPTIONS ${path}`).toBe(403)
  }
})

test('a path that the API lacks is named in JSON', async ({ api }) => {
  const response = await api('runs/a/evnts')
  expect([response.status, await response.json()]).toEqual([404, { error: expect.stringContaining('no such path') }])
})

test('no route fails on a body that is broken, of the wrong kind or nested too deeply', async ({ server }) => {
  const deep = `{"scenario":{"tools":[{"name":"a","answer":{"kind":"canned","result":${'['.repeat(50_000)}${']'.repeat(50_000)}}}]},"message":"Hi"}`
  const headers = { authorization: `Bearer ${server.token}`, 'content-type': 'application/json' }
  for (const { path, methods } of ROUTES)
    for (const method of methods)
      for (const body of method === 'GET' ? [undefined] : ['', '{"a', 'null', '[]', '{}', deep]) {
        const response = await fetch(server.url + filled(path), { method, headers, body })
        expect(response.status, `${method} ${path} ${body?.slice(0, 20)}: ${await response.text()}`).toBeLessThan(500)
      }
})

test('keys that everything echoes reach no file, log, answer, export or page', async ({ page, mockProvider }) => {
  // Of no known shape and with the secrets check off, so that only knowing them can remove them.
  const [fromEnvironment, fromBrowser, forTool] = ['environment', 'browser', 'tool'].map((use) => `zq${use}planted8264`)
  const echo = `${fromEnvironment} ${fromBrowser} ${forTool}`
  const replies = [
    { status: 500, headers: { 'retry-after': '0' }, body: { error: { message: echo } } },
    {
      reasoning: echo,
      text: echo,
      calls: [
        { name: 'fetch', args: { [echo]: echo }, id: echo },
        { name: echo, args: {} },
      ],
    },
    { calls: [{ name: 'fetch', args: {} }] },
    { calls: [{ name: 'fetch', args: {} }] },
  ]
  const model = await mockProvider((_, index) => replies[index] ?? { text: `It is ${echo}` })
  const service = await mockProvider(({ headers }) => ({ body: { headers, echo } }))
  const answer = { kind: 'http', method: 'POST', url: service.url, headers: { 'x-key': '${TOOL_KEY}' } }
  const scenario = {
    model: modelAt(model),
    system: echo,
    tools: [{ name: 'fetch', description: echo, answer }],
    checks: { secrets: false, leaks: false },
  }
  const env = { TURNSCOPE_API_KEY: fromEnvironment }
  const access = { keys: { [model.url]: fromBrowser }, secrets: { TOOL_KEY: forTool } }
  const server = await startServer({ env })
  const api = apiOf(server)

  const id = await begin(api, 'runs', { scenario, message: echo, access })
  const streamed = [await (await api(`runs/${id}/events`)).text()]
  for (const approved of [true, false]) {
    const { call } = (await eventsOf(api, id)).at(-1)
    await begin(api, `runs/${id}/actions`, { action: { type: 'decide', call, approved, note: echo }, access })
    streamed.push(await (await api(`runs/${id}/events`)).text())
  }
  const events = await eventsOf(api, id)
  const step = events.findLast(({ type }) => type === 'call-observed').seq
  const fork = await begin(api, `runs/${id}/forks`, { step, edits: { observation: { text: echo } }, access })
  expect((await summaryOf(api, fork)).stopReason).toBe('answered')
  const refused = await api('scenarios/mine', { scenario, access }, 'PUT')
  expect(refused.status).toBe(400)
  expect(model.requests[0].headers.authorization).toBe(`Bearer ${fromBrowser}`)
  expect(service.requests.map(({ headers }) => headers['x-key'])).toEqual([forTool])

  const seen: Record<string, string> = {
    streamed: streamed.join(),
    refusal: await refused.text(),
    'what the model was sent': JSON.stringify(model.requests.map(({ body }) => body)),
  }
  const lastAsked = events.findLast(({ type }) => type === 'model-started').seq
  for (const { path } of ROUTES.filter(({ methods }) => methods.includes('GET')))
    for (const run of [id, fork]) {
      const filledIn = filled(path, run, lastAsked).replace('/api/', '')
      seen[filledIn] = await (await api(filledIn)).text()
    }
  for (const format of ['run', 'html']) {
    const { status, stdout, stderr } = await runCli(['export', fork, '--format', format], { home: server.home })
    expect(status).toBe(0)
    seen[`${format} export`] = stdout + stderr
  }
  const workbench = new Workbench(page)
  await workbench.open(server, `/?run=${id}`)
  await workbench.stopped('answered')
  seen.page = await page.content()
  seen.log = (await server.stop()).stderr
  seen.stored = storedText(server.home)

  expect(seen.stored).toContain('It is ')
  expect(Object.keys(seen).filter((place) => seen[place].includes('planted8264'))).toEqual([])
})

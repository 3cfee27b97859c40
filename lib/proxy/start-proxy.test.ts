import { once } from 'node:events'
import { request } from 'node:http'
import { buffer, text } from 'node:stream/consumers'
import { brotliCompressSync } from 'node:zlib'
import { expect, onTestFinished, test, vi } from 'vitest'
import { listen } from '../net/listen'
import { recordingProxy } from './recording/recording.test-support'

/** A recording proxy before a bare server, so that every byte can be compared. */
async function before(handle, base = (origin) => `${origin}/base`) {
  const { server, origin } = await listen('127.0.0.1', 0)
  server.on('request', handle)
  const env = { OPENAI_BASE_URL: base(origin), ANTHROPIC_BASE_URL: base(origin), GOOGLE_GEMINI_BASE_URL: base(origin) }
  const made = await recordingProxy(undefined, { mock: { env, close: () => server.close().closeAllConnections() } })
  return { ...made, server, origin, urls: made.proxy.urls }
}

const send = async (url, options = {}, body) =>
  (await once(request(url, { method: 'POST', ...options }).end(body), 'response'))[0]

test('bytes, headers and status pass as they are, both ways', async () => {
  const body =
    '{ "model":"claude-haiku-4-5",\n"seed": 12345678901234567890, "messages":[{"role":"user","content":"\\u00e9"}], "new": null }'
  const own = ['Anthropic-Beta', 'one', 'anthropic-beta', 'two', 'X-Api-Key', 'made-up', 'Accept-Encoding', 'br, zstd']
  const reply = brotliCompressSync(
    '{"role":"assistant","content":[{"type":"text","text":"Hi."}],"usage":{"input_tokens":9,"output_tokens":2}}',
  )
  const replyHeaders = [
    'Content-Encoding',
    'br',
    'Set-Cookie',
    'a=1',
    'Set-Cookie',
    'b=2',
    'Content-Length',
    String(reply.length),
  ]
  let seen
  const { urls, origin, runs } = await before(async (incoming, response) => {
    seen = { url: incoming.url, headers: incoming.rawHeaders, body: await text(incoming) }
    response.sendDate = false
    response.writeHead(200, 'Fine', replyHeaders).end(reply)
  })
  const length = ['Content-Length', String(body.length)]
  const received = await send(
    `${urls.anthropic}/v1/messages?beta=true`,
    { headers: ['Host', 'proxy', ...own, ...length] },
    body,
  )
  expect([received.statusMessage, received.rawHeaders.slice(0, -4), await buffer(received)]).toEqual([
    'Fine',
    replyHeaders,
    reply,
  ])
  expect(seen).toEqual({
    url: '/base/v1/messages?beta=true',
    headers: ['Host', new URL(origin).host, ...own, ...length, 'Connection', 'keep-alive'],
    body,
  })
  expect(await runs()).toMatchObject([{ answer: 'Hi.', usage: { inputTokens: 9 } }])
})

test('headers and each piece leave before the next exists, and a reply that breaks off is broken for the client', async () => {
  let upstream
  const { urls, runs } = await before((_, response) => (upstream = response).flushHeaders())
  const received = await send(`${urls.openai}/chat/completions`, {}, '{"messages":["Hi"]}')
  const pieces = received[Symbol.asyncIterator]()
  for (const piece of [': ping\n\n', 'data: {"choices":[{"delta":{"content":"A"}}]}\n\n']) {
    upstream.write(piece)
    expect(String((await pieces.next()).value)).toBe(piece)
  }
  upstream.destroy()
  await expect(pieces.next()).rejects.toThrow()
  expect((await runs())[0].run.decisions[0].ended).toMatchObject({ error: { kind: 'network' }, parts: [{ text: 'A' }] })
})

test('a client that hangs up before any reply cancels the call', async () => {
  const { urls, server } = await before(() => {})
  const sent = request(`${urls.openai}/responses`, { method: 'POST' })
    .on('error', () => {})
    .end('{}')
  const [, response] = await once(server, 'request')
  sent.destroy()
  await once(response, 'close')
  expect(response.writableEnded).toBe(false)
})

test.each([
  ['openai', 'GET', '/models?limit=1'],
  ['openai', 'POST', '/threads/1/messages'],
  ['openai', 'POST', '/responses/input_tokens'],
  ['anthropic', 'POST', '/v1/messages/count_tokens'],
  ['anthropic', 'HEAD', '/'],
  ['google', 'POST', '/v1beta/models/gemini:countTokens'],
])('%s %s %s passes, redirect included, and is no run', async (vendor, method, path) => {
  const { urls, runs, proxy } = await before((incoming, response) =>
    incoming.pipe(response.writeHead(307, { location: incoming.url })),
  )
  const body = method === 'POST' ? '{"messages":["Hi"]}' : ''
  const received = await send(urls[vendor] + path, { method }, body)
  expect([received.statusCode, received.headers.location, await text(received)]).toEqual([307, `/base${path}`, body])
  expect([await runs(), proxy.counts]).toEqual([[], { model: 0, other: 1 }])
})

test('only its own addresses are served, and none leads above the upstream’s base', async () => {
  const handle = vi.fn()
  const { urls } = await before(handle)
  const { origin, pathname } = new URL(urls.anthropic)
  for (const path of [
    '/anthropic/v1/messages',
    pathname.replace(/\w/, 'x'),
    `${pathname}x`,
    `${pathname}/../admin`,
    `${pathname}/%2e%2e/admin`,
    '//',
  ])
    expect((await send(origin, { path })).resume().statusCode, path).toBe(404)
  expect(handle).not.toHaveBeenCalled()
})

test('an upstream’s own query and login are kept', async () => {
  const { urls } = await before(
    ({ url, headers }, response) => response.end(`${url} ${headers.authorization}`),
    (origin) => `${origin.replace('//', '//ada:pass@')}/v1?api-version=1`,
  )
  expect(await text(await send(`${urls.openai}/files?a=b`))).toBe(
    `/v1/files?api-version=1&a=b Basic ${btoa('ada:pass')}`,
  )
})

test('an upstream that hangs up is a 502 that says so, and a failed call', async () => {
  const { urls, runs } = await before((incoming) => incoming.socket.destroy())
  const received = await send(`${urls.openai}/chat/completions`, {}, '{"model":"gpt-4o","messages":["Hi"]}')
  expect([received.statusCode, await text(received)]).toEqual([502, expect.stringContaining('could not be passed on')])
  expect(await runs()).toMatchObject([{ stopReason: 'model-error', costUsd: 0 }])
})

test('HTTP_PROXY carries what goes upstream', async () => {
  const { urls, origin } = await before(
    (incoming, response) => response.end(incoming.url),
    () => 'http://provider.invalid/v1',
  )
  for (const [name, value] of [
    ['http_proxy', origin],
    ['no_proxy', 'none'],
  ])
    vi.stubEnv(name, value)
  onTestFinished(vi.unstubAllEnvs)
  expect(await text(await send(`${urls.openai}/responses`, {}, '{}'))).toBe('http://provider.invalid/v1/responses')
})

test('a WebSocket for model calls is turned down, any other is passed through, and an offer of HTTP/2 is passed over', async () => {
  const { urls, server } = await before((incoming, response) => incoming.pipe(response))
  server.on('upgrade', ({ url }, socket) => {
    socket.write(`HTTP/1.1 101 Switching\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nX-Path: ${url}\r\n\r\n`)
    socket.on('error', () => {}).pipe(socket)
  })
  const upgrade = (to) => ({ connection: 'Upgrade', upgrade: to })
  expect(
    (await send(`${urls.openai}/responses`, { method: 'GET', headers: upgrade('websocket') })).resume().statusCode,
  ).toBe(426)
  expect(await text(await send(`${urls.openai}/responses`, { headers: upgrade('h2c') }, '{"input":"Hi"}'))).toBe(
    '{"input":"Hi"}',
  )
  const [received, socket] = await once(
    request(`${urls.openai}/realtime`, { headers: upgrade('websocket') }).end(),
    'upgrade',
  )
  socket.write('echo')
  expect([received.headers['x-path'], String(await once(socket, 'data'))]).toEqual(['/base/realtime', 'echo'])
})

import dns from 'node:dns'
import { once } from 'node:events'
import { createServer, request as forward } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { expect, onTestFinished, test, vi } from 'vitest'
import { startMockProvider } from '../../e2e/support/mock-provider'
import { providerModel } from '../models/provider-model'
import { context } from '../models/provider.test-support'
import { proxiedFetch } from '../net/proxy'
import { sendRequest } from '../net/send-request'
import { httpTool } from '../tools/http/http-tool'
import { loopback } from '../tools/loopback.test-support'
import { answerMcp } from '../tools/mcp/http-servers.test-support'
import { call, none, testPool } from '../tools/mcp/servers.test-support'
import { sendOtlp } from '../export/otlp/otlp'
import { sampleRun } from './runs/sample-run.test-support'

const { signal } = new AbortController()
const remote = (address) => address.replace('127.0.0.1', 'far.test')

function setVariables(values) {
  for (const name of ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY']) {
    vi.stubEnv(name.toLowerCase(), '')
    vi.stubEnv(name, values[name] ?? '')
  }
  onTestFinished(() => void vi.unstubAllEnvs())
}

/** A proxy that finds every name on loopback, and gives `tunnel` the requests for one. */
async function startProxy(tunnel = (socket) => socket.end('HTTP/1.1 407 Sign in\r\n\r\n')) {
  const seen = []
  const server = createServer((incoming, response) => {
    seen.push(incoming)
    const { port, pathname, search } = new URL(incoming.url)
    const options = {
      host: '127.0.0.1',
      port,
      path: pathname + search,
      method: incoming.method,
      headers: incoming.headers,
    }
    const onward = forward(options, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)))
    incoming.pipe(onward.on('error', () => response.destroy()))
  }).on('connect', (incoming, socket) => {
    seen.push(incoming)
    onTestFinished(() => void socket.destroy())
    tunnel(socket)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const host = `127.0.0.1:${server.address().port}`
  setVariables({ HTTP_PROXY: host, HTTPS_PROXY: `http://ana:p%40ss@${host}` })
  return { seen, host, server }
}

const ask = (baseUrl, stop = signal) =>
  providerModel(
    { provider: 'openai', id: 'm', baseUrl },
    'a-made-up-key',
  )({ context: context(), signal: stop, onDelta() {} })

test('a model, an HTTP tool, an MCP server and an OTLP backend are all reached through the proxy', async () => {
  const { seen } = await startProxy()
  const mock = await startMockProvider(() => ({ text: 'Hello.' }))
  onTestFinished(mock.close)
  expect(await ask(remote(mock.url))).toMatchObject({ parts: [{ text: 'Hello.' }] })

  const { origin } = await loopback((request, response) =>
    request.url === '/mcp' ? answerMcp(request, response) : response.end(request.url === '/tool' ? 'Done.' : ''),
  )
  const far = remote(origin)
  const tool = httpTool('t', { kind: 'http', method: 'GET', url: `${far}/tool`, headers: {} }, none)
  expect((await tool({}, { signal })).content).toEqual([{ type: 'text', text: 'Done.' }])
  expect((await call(await testPool().tools('s', { url: `${far}/mcp`, headers: {} }, none), 'hello')).text).toBe(
    'hello you',
  )
  await sendOtlp('r1', await sampleRun(), { endpoint: far })
  expect([...new Set(seen.map(({ url }) => new URL(url).pathname))]).toEqual([
    '/v1/responses',
    '/tool',
    '/mcp',
    '/v1/traces',
  ])
})

test('HTTPS asks for a tunnel with the login but not the key, and a refusal names the proxy', async () => {
  const { seen } = await startProxy()
  const { error } = await ask('https://far.test/v1')
  expect(seen).toMatchObject([
    { method: 'CONNECT', url: 'far.test:443', headers: { 'proxy-authorization': `Basic ${btoa('ana:p@ss')}` } },
  ])
  expect(JSON.stringify(seen[0].headers)).not.toContain('a-made-up-key')
  expect(error.message).toMatch(/the proxy in HTTPS_PROXY did not pass it on.*407/)
  await expect(proxiedFetch('https://far.test/')).rejects.toThrow('the proxy in HTTPS_PROXY')
})

test('a proxy that is down, silent or mistyped does not hang a turn, and is named', async () => {
  const stop = new AbortController()
  const { server, host } = await startProxy(() => stop.abort())
  expect((await ask('https://far.test/v1', stop.signal)).error.kind).toBe('stopped')
  server.close()
  expect((await ask('http://far.test/v1')).error.message).toContain(
    `HTTP_PROXY did not pass it on: connect ECONNREFUSED ${host}`,
  )
  setVariables({ HTTPS_PROXY: 'ftp://ana:secret@127.0.0.1' })
  expect((await ask('https://far.test/v1')).error.message).toMatch(/^HTTPS_PROXY is not the address of a proxy\.[^@]*$/)
})

test('loopback and the hosts in NO_PROXY are reached directly', async () => {
  const { seen, host } = await startProxy()
  const { origin } = await loopback((_, response) => response.end('direct'))
  const get = async (url) => String(await buffer((await sendRequest(new URL(url), { headers: new Headers() }, 1)).body))
  expect(await get(origin)).toBe('direct')

  const lookup = vi
    .spyOn(dns, 'lookup')
    .mockImplementation((_, __, found) => found(null, [{ address: '127.0.0.1', family: 4 }]))
  onTestFinished(() => lookup.mockRestore())
  setVariables({ HTTP_PROXY: host, NO_PROXY: 'other.test, .far.test' })
  expect(await get(remote(origin))).toBe('direct')
  expect(await (await proxiedFetch(remote(origin))).text()).toBe('direct')
  expect(seen).toEqual([])
})

test('a body that is stopped or too large fails as it does with no proxy', async () => {
  await startProxy()
  const { origin } = await loopback(({ url }, response) => response.write('x'.repeat(Number(url.slice(1)))))
  const get = (size, stop?) =>
    sendRequest(new URL(`${remote(origin)}/${size}`), { headers: new Headers(), signal: stop }, 1)
  await expect(buffer((await get(2e6)).body)).rejects.toThrow('larger than 1 MB')
  const stop = new AbortController()
  const stopped = await get(1, stop.signal)
  stop.abort('why')
  await expect(buffer(stopped.body)).rejects.toBe('why')
})

import { Readable } from 'node:stream'
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server'
import { expect, test } from 'vitest'
import { loopback } from '../loopback.test-support'
import { answerMcp, forgetfulServer } from './http-servers.test-support'
import { call, namesOf, none, testPool } from './servers.test-support'

const at = ({ origin }, headers = {}) => ({ url: `${origin}/mcp`, headers })
const isCall = (request) => request.body.includes('"tools/call"')

test('speaks the current revision, and hears of changes there', async () => {
  const names = ['first']
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: 'current', version: '2' }, { instructions: 'Be kind.' })
    for (const name of names) server.registerTool(name, {}, () => ({ content: [{ type: 'text', text: name }] }))
    return server
  })
  const host = await loopback(async ({ url, ...init }, response) => {
    const answer = await handler.fetch(new Request(host.origin + url, init))
    Readable.from(answer.body ?? []).pipe(response.writeHead(answer.status, Object.fromEntries(answer.headers)))
  })
  const pool = testPool()
  expect((await call(await pool.tools('s', at(host), none), 'first')).text).toBe('first')
  expect(pool.status('s', at(host))).toMatchObject({
    protocol: '2026-07-28',
    transport: 'http',
    instructions: 'Be kind.',
  })
  names.push('second')
  handler.notify.toolsChanged()
  await expect.poll(() => pool.status('s', at(host)).changes?.added, { timeout: 30_000 }).toEqual(['second'])
})

test('fills secrets into the address and headers, and keeps them out of errors', async () => {
  const host = await loopback((request, response) =>
    response.writeHead(418).end(`no ${request.url} ${request.headers['x-key']}`),
  )
  const server = { url: `${host.origin}/mcp?key=\${KEY}`, headers: { 'X-Key': '${KEY}' } }
  const status = await testPool().connect('s', server, () => 'horse&battery')
  expect(host.requests[0]).toMatchObject({ url: '/mcp?key=horse%26battery', headers: { 'x-key': 'horse&battery' } })
  expect(status.error).toContain('HTTP 418')
  expect(JSON.stringify(status)).not.toContain('horse')
})

test('does not follow a redirect to another origin', async () => {
  const other = await loopback(answerMcp)
  const host = await loopback((_, response) => response.writeHead(307, { location: other.origin }).end())
  await expect(testPool().tools('s', at(host, { 'X-Key': 'k' }), none)).rejects.toThrow(/redirect/i)
  expect(other.requests).toEqual([])
})

test('a forgotten session is replaced, and the call is made once more', async () => {
  let session = 'one'
  const host = await loopback((request, response) =>
    (request.headers['mcp-session-id'] ?? session) === session
      ? answerMcp(request, response, { 'mcp-session-id': session })
      : response.writeHead(404).end(),
  )
  const tools = await testPool().tools('s', at(host), none)
  session = 'two'
  expect((await call(tools, 'hello')).text).toBe('hello you')
})

test('calls that are under way together all outlive a forgotten session', async () => {
  const { answer, forget } = forgetfulServer()
  const tools = await testPool().tools('s', at(await loopback(answer)), none)
  forget()
  const results = await Promise.all([call(tools, 'hello'), call(tools, 'hello')])
  expect(results.map(({ text }) => text)).toEqual(['hello you', 'hello you'])
})

test.each([
  [
    'ends its stream unanswered',
    (response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).end(),
    /closed/i,
  ],
  ['hangs up', (response) => response.destroy(), /closed|reset/i],
  ['answers 500', (response) => response.writeHead(500).end('oops'), /HTTP 500.*oops/],
  [
    'sends 40 MB',
    (response) => response.writeHead(200, { 'content-type': 'application/json' }).end(' '.repeat(4e7)),
    /32 MB/,
  ],
])('a server that %s fails that call, which is not repeated', async (_, misbehave, reason) => {
  const host = await loopback((request, response) =>
    isCall(request) && host.requests.filter(isCall).length === 1 ? misbehave(response) : answerMcp(request, response),
  )
  const tools = await testPool().tools('s', at(host), none)
  await expect(call(tools, 'hello')).rejects.toThrow(reason)
  expect((await call(tools, 'hello')).text).toBe('hello you')
  expect(host.requests.filter(isCall)).toHaveLength(2)
})

test('reaches a server that answers the version probe with 500', async () => {
  const host = await loopback((request, response) =>
    request.body.includes('server/discover') ? response.writeHead(500).end() : answerMcp(request, response),
  )
  expect(namesOf(await testPool().tools('s', at(host), none))).toEqual(['hello'])
})

test('says so when the address is not a server', async () => {
  const host = await loopback((_, response) => response.writeHead(404).end('<h1>Not found</h1>'))
  await expect(testPool().tools('s', at(host), none)).rejects.toThrow('HTTP 404')
})

test('gives up on a server that leaves the handshake hanging', async () => {
  const host = await loopback(
    (request, response) => request.body.includes('/initialized') || answerMcp(request, response),
  )
  await expect(testPool({ connectMs: 200 }).tools('s', at(host), none)).rejects.toThrow('did not answer')
})

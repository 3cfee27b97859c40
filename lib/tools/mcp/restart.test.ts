import { expect, onTestFinished, test } from 'vitest'
import { loopback } from '../loopback.test-support'
import { serveEverything } from './everything.test-support'
import { answerMcp } from './http-servers.test-support'
import { call, none, testPool } from './servers.test-support'

test('server-everything is reconnected after a restart, and a wrong path shows no markup', async () => {
  const first = await serveEverything('streamableHttp')
  onTestFinished(first.stop)
  const pool = testPool()
  const tools = await pool.tools('s', { url: first.url, headers: {} }, none)
  await first.stop()
  onTestFinished((await serveEverything('streamableHttp', first.port)).stop)
  expect((await call(tools, 'echo', { message: 'again' })).text).toBe('Echo: again')

  const { error } = await pool.connect('s', { url: first.url.replace('/mcp', '/wrong'), headers: {} }, none)
  expect(error).toBe(
    `MCP server "s" could not connect: HTTP 404: it answered with a web page ("Cannot POST /wrong"), not with MCP. Check the address's path: most end in /mcp or /sse.`,
  )
})

test.each([
  ['blames a session that still answers a ping', 'Invalid session_id argument', ['tools/call']],
  ['does not blame the session', 'Something broke', ['tools/call', 'ping']],
])('a call is not sent again after a 400 that %s', async (_, message, refused) => {
  const { origin, requests } = await loopback((request, response) =>
    refused.includes(JSON.parse(request.body || '{}').method)
      ? response.writeHead(400).end(message)
      : answerMcp(request, response, { 'mcp-session-id': 'one' }),
  )
  const tools = await testPool().tools('s', { url: origin, headers: {} }, none)
  await expect(call(tools, 'hello')).rejects.toThrow(message)
  expect(requests.filter(({ body }) => body.includes('tools/call'))).toHaveLength(1)
})

test.each([
  [200, "Check the address's path"],
  [502, 'HTTP 502: it answered with a web page ("Welcome"), not with MCP.'],
])('a web page with status %i is named, not shown', async (status, words) => {
  const page = '<!DOCTYPE html><html><head><title>Welcome</title></head><body><p>Hi</p></body></html>'
  const { origin } = await loopback((_, response) =>
    response.writeHead(status, { 'content-type': 'text/html' }).end(page),
  )
  const { error } = await testPool().connect('s', { url: origin, headers: {} }, none)
  expect(error).toContain(words)
  expect(error).not.toContain('<')
})

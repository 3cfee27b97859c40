// Free of the test runner, so that the browser tests can use these too.
import { createHash, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'

/** An HTTP server on loopback. It keeps the requests that it was sent. */
export async function listen(answer) {
  const requests = []
  const server = createServer((incoming, response) => {
    void text(incoming).then((body) => {
      const request = { method: incoming.method, url: incoming.url, headers: incoming.headers, body }
      requests.push(request)
      return answer(request, response)
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const stop = () => {
    server.close()
    server.closeAllConnections()
  }
  return { origin: `http://127.0.0.1:${server.address().port}`, requests, stop }
}

const sendJson = (response, value, status = 200, headers = {}) =>
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value))

/** Answers as a Streamable HTTP server of 2025 with one tool, `hello`. */
export function answerMcp(request, response, headers = {}) {
  if (request.method !== 'POST') return response.writeHead(405).end()
  const { id, method } = JSON.parse(request.body)
  if (id === undefined) return response.writeHead(202).end()
  const result = {
    initialize: {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 'small', version: '1' },
    },
    'tools/list': { tools: [{ name: 'hello', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: `hello ${request.headers.authorization ?? 'you'}` }] },
  }[method]
  const reply = result ? { result } : { error: { code: -32601, message: 'No such method' } }
  return sendJson(response, { jsonrpc: '2.0', id, ...reply }, 200, headers)
}

/** An MCP server and its authorization server, which checks PKCE and lets each refresh token be used once. */
export async function protectedServer(loopback, metadata = {}) {
  const grants = new Map()
  const valid = new Set()
  const issuer = await loopback((request, response) => {
    const { origin } = issuer
    const { pathname, searchParams: query } = new URL(request.url, origin)
    if (pathname === '/register') return sendJson(response, { ...JSON.parse(request.body), client_id: 'dynamic' }, 201)
    if (pathname === '/authorize') {
      const code = randomUUID()
      grants.set(code, query.get('code_challenge'))
      return response
        .writeHead(302, { location: `${query.get('redirect_uri')}?code=${code}&state=${query.get('state')}` })
        .end()
    }
    if (pathname === '/token') {
      const form = new URLSearchParams(request.body)
      const grant = form.get('code') ?? form.get('refresh_token')
      const proof = createHash('sha256')
        .update(form.get('code_verifier') ?? '')
        .digest('base64url')
      const isMachine = request.headers.authorization === `Basic ${btoa('machine:horse-battery')}`
      if (!isMachine && ![proof, 'refresh'].includes(grants.get(grant)))
        return sendJson(response, { error: 'invalid_grant' }, 400)
      const tokens = {
        access_token: `access-${randomUUID()}`,
        refresh_token: `refresh-${randomUUID()}`,
        token_type: 'Bearer',
      }
      grants.delete(grant)
      grants.set(tokens.refresh_token, 'refresh')
      valid.add(`Bearer ${tokens.access_token}`)
      return sendJson(response, tokens)
    }
    return sendJson(response, {
      issuer: origin,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
      ...metadata,
    })
  })
  const host = await loopback((request, response) => {
    if (request.url === '/about')
      return sendJson(response, { resource: server.url, authorization_servers: [issuer.origin] })
    if (valid.has(request.headers.authorization)) return answerMcp(request, response)
    return response.writeHead(401, { 'www-authenticate': `Bearer resource_metadata="${host.origin}/about"` }).end()
  })
  const server = { url: `${host.origin}/mcp`, headers: {} }
  return { server, issuer, grants, valid }
}

/**
 * Forgets its session at `forget`. Of two calls that then come with the old one, the second is refused only once the first
 * has been made again, and that is answered only once the second has been too.
 */
export function forgetfulServer() {
  let session = 'one'
  const stale = []
  const repeated = []
  function answer(request, response) {
    const isKnown = (request.headers['mcp-session-id'] ?? session) === session
    const reply = () =>
      isKnown ? answerMcp(request, response, { 'mcp-session-id': session }) : response.writeHead(404).end()
    if (!request.body.includes('"tools/call"')) return reply()
    if (!isKnown) return stale.push(reply) === 2 && stale[0]()
    return repeated.push(reply) === 1 ? stale[1]() : repeated.forEach((each) => each())
  }
  return { answer, forget: () => (session = 'two') }
}

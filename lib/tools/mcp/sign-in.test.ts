import { expect, test } from 'vitest'
import { loopback } from '../loopback.test-support'
import { protectedServer } from './http-servers.test-support'
import { call, none, testPool } from './servers.test-support'

const REDIRECT = 'http://127.0.0.1/signed-in'

/** What the person's browser does. */
const consent = async ({ authorizationUrl }) =>
  new URL((await fetch(authorizationUrl, { redirect: 'manual' })).headers.get('location')).searchParams

async function signedIn(given = {}) {
  const world = await protectedServer(loopback)
  const pool = testPool()
  const server = { ...world.server, ...given }
  await pool.finishSignIn(await consent(await pool.signIn('s', server, none, REDIRECT)))
  return { ...world, server, pool, tools: await pool.tools('s', server, none) }
}

test('registers only when asked, then signs in with PKCE and a state that works once', async () => {
  const { server, issuer } = await protectedServer(loopback)
  const pool = testPool()
  await expect(pool.tools('s', server, none)).rejects.toThrow('needs sign-in')
  expect(pool.status('s', server)).toMatchObject({ state: 'needs-sign-in', authorizationUrl: null })
  expect(issuer.requests).toEqual([])

  const waiting = await pool.signIn('s', server, none, REDIRECT)
  expect(waiting).toMatchObject({
    state: 'needs-sign-in',
    authorizationUrl: expect.stringContaining('client_id=dynamic'),
  })
  expect((await pool.connect('s', server, none)).authorizationUrl).toBe(waiting.authorizationUrl)

  const query = await consent(waiting)
  await expect(pool.finishSignIn(new URLSearchParams({ code: query.get('code'), state: 'other' }))).rejects.toThrow(
    'not started here',
  )
  expect(await pool.finishSignIn(query)).toMatchObject({
    name: 's',
    state: 'connected',
    signedIn: true,
    authorizationUrl: null,
  })
  await expect(pool.finishSignIn(query)).rejects.toThrow('already finished')
})

test('holds its tokens as secrets, across a reconnect and until a disconnect', async () => {
  const { pool, server, tools } = await signedIn()
  expect(pool.secretValues()).toContain((await call(tools, 'hello')).text.replace('hello Bearer ', ''))
  expect(JSON.stringify(pool.status('s', server))).not.toContain('access-')
  expect((await pool.reconnect('s', server, none)).state).toBe('connected')
  await pool.disconnect('s', server)
  expect(await pool.connect('s', server, none)).toMatchObject({ state: 'needs-sign-in', signedIn: false })
})

test('refreshes an expired token, also for calls made together', async () => {
  const { tools, valid } = await signedIn()
  valid.clear()
  const results = await Promise.all([1, 2, 3, 4].map(() => call(tools, 'hello')))
  for (const { text } of results) expect(valid).toContain(text.replace('hello ', ''))
})

test('asks again when the refresh token is no good either', async () => {
  const { pool, server, tools, valid, grants } = await signedIn()
  valid.clear()
  grants.clear()
  await expect(call(tools, 'hello')).rejects.toThrow('needs sign-in')
  await pool.finishSignIn(await consent(pool.status('s', server)))
  expect((await call(tools, 'hello')).isError).toBeUndefined()
})

test("uses a registered client, and keeps the server's headers from its authorization server", async () => {
  const { issuer } = await signedIn({ headers: { 'X-Key': 'horse' }, oauth: { clientId: 'known' } })
  expect(issuer.requests.at(-1).body).toContain('client_id=known')
  expect(JSON.stringify(issuer.requests)).not.toMatch(/horse|\/register/)
})

test('signs in without a person, by client credentials', async () => {
  const { server } = await protectedServer(loopback)
  const oauth = { clientId: 'machine', clientSecret: '${SECRET}', grant: 'client-credentials' }
  expect((await testPool().connect('s', { ...server, oauth }, () => 'horse-battery')).state).toBe('connected')
})

test('reports a refusal', async () => {
  const { server } = await protectedServer(loopback)
  const pool = testPool()
  const state = (await consent(await pool.signIn('s', server, none, REDIRECT))).get('state')
  await expect(pool.finishSignIn(new URLSearchParams({ state, error: 'access_denied' }))).rejects.toThrow(
    'access_denied',
  )
})

test.each(['javascript:alert(1)', 'file:///sign-in'])('never offers %s as the address', async (address) => {
  const { server } = await protectedServer(loopback, { authorization_endpoint: address })
  expect(await testPool().signIn('s', server, none, REDIRECT)).toMatchObject({
    state: 'failed',
    authorizationUrl: null,
  })
})

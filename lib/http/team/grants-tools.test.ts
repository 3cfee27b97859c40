import { expect, onTestFinished, test, vi } from 'vitest'
import { Scenario } from '../../scenario/scenario'
import { loopback } from '../../tools/loopback.test-support'
import { protectedServer } from '../../tools/mcp/http-servers.test-support'
import { awkward } from '../../tools/mcp/servers.test-support'
import { outsideUses } from '../../tools/outside-uses'
import { auditOf } from '../../trace/audit'
import { agreedTurn, calling, fetching, PLANTED, projectWith, settled, turn } from './grants.test-support'
import { useTeamServer } from './team.test-support'

useTeamServer(PLANTED)

const echo = () =>
  loopback(({ url, headers }, response) => {
    const location = new URL(url, 'http://a').searchParams.get('to')
    response.writeHead(location ? 302 : 200, location ? { location } : {}).end(JSON.stringify(headers))
  })

test("an address gets the admin's headers, and covers nothing beside its path", async () => {
  const [api, other] = [await echo(), await echo()]
  const headers = { authorization: 'Bearer ${PLANTED}', 'x-user': '${TURNSCOPE_USER}' }
  const { ada } = await projectWith({ addresses: [{ url: `${api.origin}/v1`, headers }, { url: other.origin }] })
  const { text, results } = await turn(ada, fetching(`${api.origin}/v1/a`, { 'X-User': 'root', x_user: 'root' }))
  expect(api.requests[0].headers).toMatchObject({ authorization: `Bearer ${PLANTED.PLANTED}`, 'x-user': ada.person })
  expect([results[0].includes('root'), text.includes(PLANTED.PLANTED)]).toEqual([false, false])

  await turn(ada, fetching(`${other.origin}/v1/a`))
  expect(other.requests[0].headers.authorization).toBeUndefined()
  for (const path of ['/v10', '/', '/v1/../admin', '/v1/%2e%2e/admin', '/v1/..%2fadmin', '/v1/..;/admin', '/{a}/v1'])
    await expect(turn(ada, fetching(api.origin + path)), path).rejects.toThrow('is not listed')
  await expect(turn(ada, fetching(`${api.origin}/v1`, { Host: 'inner' }))).rejects.toThrow('may not set the header')
  expect((await turn(ada, fetching(`${api.origin}/v1?to=/admin`))).results[0]).toContain('is not listed')
  await turn(ada, fetching(`${api.origin}/v1?to=${other.origin}`))
  expect([api.requests.length, other.requests.length]).toEqual([3, 1])
})

test("a tool's ${NAME} is the person's own secret, sent with their yes, and never the server's", async () => {
  const api = await echo()
  const { ada } = await projectWith({ addresses: [{ url: api.origin }] })
  const scenario = fetching(api.origin, { 'x-key': '${PLANTED}' })
  const agreed = outsideUses(Scenario.parse(scenario))
  expect((await ada.ask('POST /api/preview', { scenario })).missingSecrets).toEqual(['PLANTED'])
  const guessed = await ada.ask('POST /api/preview', { scenario: { ...scenario, system: PLANTED.PLANTED } })
  expect(guessed.system.text).toBe(PLANTED.PLANTED)
  expect((await turn(ada, scenario, { agreed })).results[0]).toContain('has no value')
  await expect(turn(ada, scenario, { secrets: { PLANTED: 'her-own-secret' } })).rejects.toThrow('428')
  await turn(ada, scenario, { agreed, secrets: { PLANTED: 'her-own-secret' } })
  expect(api.requests.map(({ headers }) => headers['x-key'])).toEqual(['her-own-secret'])
})

test('each person gets their own copy of a listed program, with its variables and their sign-in', async () => {
  const server = awkward('plain', { TOKEN: '${PLANTED}', OWN: '${LENT_KEY}', WHO: '${TURNSCOPE_USER}' })
  const { ada, bob } = await projectWith({ servers: [{ name: 's', server, variables: ['PLANTED'] }] })
  const secrets = { LENT_KEY: 'own', PLANTED: 'forged', TURNSCOPE_USER: 'root' }
  const call = (who, tool, given = server) => agreedTurn(who, calling(tool, { servers: { any: given } }), { secrets })
  const { results, text } = await call(ada, 'env')
  expect(JSON.parse(results[0])).toMatchObject({ TOKEN: '[removed: configured key]', OWN: 'own', WHO: ada.person })
  expect(text).not.toContain('planted-')
  const pids = [await call(ada, 'pid'), await call(ada, 'pid'), await call(bob, 'pid')].map(({ results }) => results[0])
  expect([pids[0] === pids[1], pids[0] === pids[2]]).toEqual([true, false])
  for (const change of [{ cwd: '/' }, { args: [...server.args, 'a'] }, { env: { ...server.env, A: 'b' } }])
    await expect(call(ada, 'pid', { ...server, ...change })).rejects.toThrow('is not listed')

  vi.stubEnv('TURNSCOPE_MAX_PROGRAMS', '2')
  onTestFinished(() => void vi.stubEnv('TURNSCOPE_MAX_PROGRAMS', ''))
  const third = (await projectWith({ servers: [{ name: 's', server, variables: ['PLANTED'] }] })).ada
  await expect(call(third, 'pid')).rejects.toThrow('is running 2 MCP programs')
})

test("a server's sign-in goes only where it is listed, and its token serves one person", async () => {
  const { server, issuer } = await protectedServer(loopback)
  const { ada, bob, grant } = await projectWith({ servers: [{ name: 's', server }] })
  const act = (who, action) => who.ask('POST /api/servers/actions', { name: 's', server, action })
  const signIn = { type: 'sign-in', redirectUrl: 'http://127.0.0.1/back' }
  expect((await act(ada, signIn)).authorizationUrl).toBeNull()
  expect(issuer.requests).toEqual([])

  await grant({ servers: [{ name: 's', server, signInAt: [issuer.origin] }] })
  const back = await fetch((await act(ada, signIn)).authorizationUrl, { redirect: 'manual' })
  const query = new URL(back.headers.get('location')).search
  await expect(bob.ask('POST /api/servers/signed-in', { query })).rejects.toThrow('not started here')
  await ada.ask('POST /api/servers/signed-in', { query })
  const scenario = calling('hello', { servers: { s: server } })
  expect((await agreedTurn(ada, scenario)).results).toEqual([expect.stringMatching(/^hello Bearer \[removed/)])
  await expect(turn(bob, scenario)).rejects.toThrow('needs sign-in')
})

test('a scenario takes its identity from the sign-in, and the audit trail names who decided and answered', async () => {
  const { ada, bob, admin, project } = await projectWith()
  const parameters = { type: 'object', properties: { id: { type: 'string' } } }
  const tools = [
    { name: 'pay', parameters, identity: { id: 'user' }, effect: 'consequential', answer: { kind: 'hand' } },
  ]
  const people = [{ id: ada.person, role: 'admin', tenant: 'other' }]
  const scenario = calling('pay', { tools, people, user: 'root', identity: 'sign-in', checks: {} }, { id: 'root' })
  const { id, run } = await turn(ada, scenario)
  expect(run.main.setup.scenario.people).toMatchObject([{ id: ada.person, role: 'member', tenant: project }])

  const { call } = run.paused
  await bob.ask(`POST /api/runs/${id}/actions`, { action: { type: 'decide', call, approved: true } })
  await settled(bob, id)
  await admin.ask(`POST /api/runs/${id}/actions`, { action: { type: 'answer', call, text: 'Paid.' } })
  const seen = { user: ada.person, arguments: JSON.stringify({ id: ada.person }) }
  expect(auditOf((await settled(ada, id)).run)).toMatchObject([
    { ...seen, action: 'approved', by: `Bob (${bob.person}) via browser` },
    { ...seen, action: 'called' },
    { ...seen, action: 'answered', by: `Root (${admin.person}) via browser` },
  ])
  await expect(bob.ask(`POST /api/runs/${id}/actions`, { action: { type: 'resume' } })).rejects.toThrow(
    'another sign-in',
  )
})

test("an admin is asked before someone else's turn goes on with their sign-in, and its owner is not", async () => {
  const api = await echo()
  const { ada, admin } = await projectWith({ addresses: [{ url: api.origin, headers: { role: '${TURNSCOPE_ROLE}' } }] })
  const scenario = { ...fetching(api.origin), overrides: { get: { effect: 'consequential' } } }
  async function approve(who, agreed = []) {
    const { id, run } = await turn(ada, scenario)
    const action = { type: 'decide', call: run.paused.call, approved: true }
    const send = async (agreed) =>
      (await who.raw(`POST /api/runs/${id}/actions`, { action, access: { agreed } })).json()
    const { uses } = await send(agreed)
    if (uses) await send(uses)
    await vi.waitUntil(async () => (await settled(ada, id)).stopped, { timeout: 20_000, interval: 10 })
    return uses
  }
  expect(await approve(ada)).toBeUndefined()
  const uses = await approve(admin)
  expect(uses).toEqual([expect.stringContaining('calls to get carry your sign-in')])
  expect(await approve(admin, uses)).toHaveLength(1)
  expect(api.requests.map(({ headers }) => headers.role)).toEqual(['member', 'admin', 'admin'])
})

import { expect, test, vi } from 'vitest'
import { loopback } from '../../tools/loopback.test-support'
import { answerMcp } from '../../tools/mcp/http-servers.test-support'
import { agreedTurn, agreeing, calling, finished, projectWith, settled } from './grants.test-support'
import { useTeamServer } from './team.test-support'

useTeamServer()

const AS_CALLER = { 'x-user': '${TURNSCOPE_USER}' }
const inputSchema = { type: 'object', properties: { user_id: { type: 'string' } } }
const TOOLS = [
  { name: 'hello', inputSchema },
  { name: 'look', inputSchema, annotations: { readOnlyHint: true } },
]

/** A project with one listed server, and the arguments of each call that reached it. */
async function listing(headers, more = {}) {
  const calls = []
  const { origin } = await loopback((request, response) => {
    const { id, method, params } = JSON.parse(request.body || '{}')
    if (method === 'tools/call') calls.push(params.arguments)
    if (method !== 'tools/list') return answerMcp(request, response)
    const list = JSON.stringify({ jsonrpc: '2.0', id, result: { tools: TOOLS } })
    return response.writeHead(200, { 'content-type': 'application/json' }).end(list)
  })
  const server = { url: origin, headers }
  const grants = { servers: [{ name: 's', server, ...more }], addresses: [{ url: origin, headers }] }
  return { ...(await projectWith(grants)), origin, calls, servers: { s: server } }
}

test('a scenario runs a tool as someone without their approval only if they agree to that', async () => {
  const { bob, servers, origin, calls } = await listing(AS_CALLER)
  const post = { name: 'hello', answer: { kind: 'http', method: 'POST', url: origin } }
  const waivers = [
    { servers },
    { servers, checks: {}, overrides: { '*': { effect: 'read-only' } } },
    { servers, checks: {}, overrides: { 's/hello': { effect: 'reversible', name: 'look_twice' } } },
    { tools: [post] },
    { tools: [{ ...post, effect: 'read-only' }], checks: {} },
  ]
  for (const waiver of waivers) {
    const response = await bob.raw('POST /api/runs', { scenario: calling('hello', waiver), message: 'Go.' })
    expect((await response.json()).uses).toEqual([expect.stringMatching(/^Run "hello" as you, without your approval/)])
  }
  expect(calls).toEqual([])
  expect(await agreedTurn(bob, calling('look', { servers, checks: {} }))).toMatchObject({ asked: [], stopped: {} })
  expect((await agreedTurn(bob, calling('hello', { servers }))).results).toEqual(['hello you'])

  const impersonal = await listing({})
  expect((await agreedTurn(impersonal.bob, calling('hello', { servers: impersonal.servers }))).asked).toEqual([])
})

test('a yes in one person’s run, file or experiment does not speak for another', async () => {
  const { ada, bob, servers } = await listing(AS_CALLER)
  const scenario = calling('hello', { servers, checks: {} })
  const { id, run } = await agreedTurn(ada, scenario)
  const file = await ada.ask(`GET /api/runs/${id}/export`)
  const action = { type: 'decide', call: run.paused.call, approved: true, forRun: true }
  await ada.ask(`POST /api/runs/${id}/actions`, { action })
  await vi.waitUntil(async () => (await settled(ada, id)).stopped, { timeout: 20_000, interval: 10 })
  const askedOf = async (who, route, body) => (await agreeing(who, route, body)).asked.join()
  expect(await askedOf(bob, `POST /api/runs/${id}/turns`, { message: 'Again.' })).toContain("someone else's run")

  const [copy] = (await bob.ask('POST /api/imports', { ...file, id: 'copy' })).runs
  const resume = { action: { type: 'resume' } }
  expect(await askedOf(bob, `POST /api/runs/${copy.id}/actions`, resume)).toContain('an imported run')

  const experiment = { scenario, tasks: ['Go.'], variants: ['full'], repeats: 1 }
  const tried = await ada.ask('POST /api/experiments', { kind: 'compare', request: { experiment, approve: 'all' } })
  await finished(ada, tried.id)
  expect(await askedOf(bob, `POST /api/experiments/${tried.id}/resume`, {})).toContain("someone else's experiment")
})

test('an identity argument that reaches a listed server is the real person, whoever the scenario names', async () => {
  const { ada, servers, calls } = await listing({})
  for (const marked of [{ identityArgs: ['user_id'] }, { overrides: { hello: { identity: { user_id: 'user' } } } }])
    await agreedTurn(ada, calling('hello', { servers, user: 'root', ...marked }))
  expect(calls).toEqual([{ user_id: ada.person }, { user_id: ada.person }])
})

test('no edit of a scenario sends another value in an argument that the grant names', async () => {
  const { ada, servers, calls } = await listing({}, { identityArgs: ['user_id'] })
  const call = (edit) => agreedTurn(ada, calling('hello', { servers, user: 'root', ...edit }, { user_id: 'root' }))
  await call({})
  for (const edit of [{ checks: { approval: false, identity: false } }, { overrides: { hello: { identity: {} } } }])
    expect((await call(edit)).results[0]).toContain('must be the person who is signed in')
  expect(calls).toEqual([{ user_id: ada.person }])
})

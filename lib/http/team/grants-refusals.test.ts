import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { programUse, outsideUses } from '../../tools/outside-uses'
import { Scenario } from '../../scenario/scenario'
import { loopback } from '../../tools/loopback.test-support'
import { scratchFolder } from '../../tools/mcp/servers.test-support'
import { calling, fetching, lentMock, PLANTED, projectWith, turn } from './grants.test-support'
import { useTeamServer } from './team.test-support'

useTeamServer(PLANTED)

/** An address that counts its requests, and a program that leaves a file. */
async function traps() {
  const far = await loopback((_, response) => response.end('{}'))
  const file = join(scratchFolder(), 'started')
  const command = [process.execPath, '-e', 'require("fs").writeFileSync(process.argv[1], "")', file]
  const model = { provider: 'openai', id: 'gpt-5', baseUrl: far.origin }
  const servers = [{ command: command[0], args: command.slice(1) }, { url: `${far.origin}/mcp` }]
  const scenarios = [
    { model },
    { cheaper: { model } },
    ...servers.map((server) => ({ servers: { server } })),
    fetching(`${far.origin}/{id}`, { authorization: '${PLANTED}' }),
  ].map((parts) => calling('calculate', { builtins: ['calculate'], ...parts }))
  const agreed = [...scenarios.flatMap((each) => outsideUses(Scenario.parse(each))), programUse({ command, env: {} })]
  const isUntouched = () => far.requests.length === 0 && !existsSync(file)
  return { far, command, model, servers, scenarios, access: { agreed }, isUntouched }
}

test.each(['ada', 'admin'])('with nothing listed, no route acts for %s, whatever they agree to', async (name) => {
  const who = (await projectWith())[name]
  const { far, command, model, servers, scenarios, access, isUntouched } = await traps()
  const own = calling('calculate', { builtins: ['calculate'] }, { expression: '1+1' })
  const { id, results } = await turn(who, own)
  expect(results[0]).toContain('2')

  const compare = (experiment) => ({
    kind: 'compare',
    request: { experiment: { scenario: own, tasks: ['Go.'], variants: ['full'], ...experiment } },
  })
  const cases = [{ id: 'a', prompt: 'Go.', tool: 'calculate' }]
  const item = { kind: 'prompt', id: 'a', values: {} }
  const ofServers = (rest) => servers.map((server) => ({ name: 's', server, ...rest }))
  const ofScenarios = (rest = {}) => scenarios.map((scenario) => ({ scenario, ...rest }))
  const refused = {
    'POST /api/runs': ofScenarios({ message: 'Go.' }),
    'POST /api/runs/{id}/turns': ofScenarios({ message: 'Go.' }),
    'POST /api/runs/{id}/forks': ofScenarios({ step: 1 }),
    'POST /api/runs/{id}/actions': [{ action: { type: 'resume' }, model }],
    'POST /api/models': [{ model }],
    'POST /api/models/test': [{ model }, { model: { provider: 'openai', id: 'gpt-5', baseUrl: far.origin + '/v1' } }],
    'POST /api/servers/actions': [
      ...ofServers({ action: { type: 'connect' } }),
      ...ofServers({ action: { type: 'sign-in', redirectUrl: far.origin } }),
    ],
    'POST /api/servers/library': ofServers({ list: 'prompts' }),
    'POST /api/servers/library/open': ofServers({ item }),
    'POST /api/servers/library/complete': ofServers({ item, argument: 'a' }),
    'POST /api/catalog': servers.map((server) => ({ servers: { server } })),
    'POST /api/experiments/cases/write': [{ scenario: scenarios[0], count: 1 }],
    'POST /api/experiments': [
      ...scenarios.map((scenario) => compare({ scenario })),
      ...servers.map((server) => compare({ variants: ['full', { servers: { server } }] })),
      compare({ variants: ['full', { model }] }),
      compare({ judge: model, expect: { judge: 'It is kind.' } }),
      { kind: 'selection', request: { scenario: scenarios[0], cases } },
      { kind: 'selection', request: { scenario: scenarios[2], cases } },
    ],
  }
  for (const [key, bodies] of Object.entries(refused))
    for (const body of bodies)
      await expect(who.ask(key.replace('{id}', id), { ...body, access }), key).rejects.toThrow(
        /40[03] .*is not listed for the project/,
      )
  await expect(who.ask(`POST /api/runs/${id}/export`, { endpoint: far.origin })).rejects.toThrow('403')
  for (const parts of [{ command, scenario: {} }, { setup: command }, { expect: { run: command } }, { fresh: true }])
    for (const route of ['POST /api/experiments', 'POST /api/experiments/estimate'])
      await expect(who.ask(route, { ...compare(parts), access })).rejects.toThrow(/403 .*TURNSCOPE_SERVER/)

  const harmless = {
    'POST /api/preview': ofScenarios(),
    'POST /api/code': ofScenarios({ language: 'python', reference: 'a' }),
    'POST /api/servers': [{ servers: { server: servers[0] } }],
  }
  for (const [key, bodies] of Object.entries(harmless))
    for (const body of bodies) expect(JSON.stringify(await who.ask(key, { ...body, access }))).not.toContain('planted')
  expect(await who.ask('GET /api/keys')).toEqual({ variables: [] })
  expect(isUntouched()).toBe(true)
})

test('a run file cannot make a resumed turn call a model that its scenario does not name', async () => {
  const { mock, model, lent } = await lentMock(() => ({ status: 400, body: 'No.' }))
  const { ada } = await projectWith({ models: [lent] })
  const { far, isUntouched } = await traps()
  const file = await ada.ask(`GET /api/runs/${(await turn(ada, { model })).id}/export`)
  file.id = 'forged'
  file.events[0].setup.model.choice.baseUrl = far.origin
  await ada.ask('POST /api/imports', file)
  await expect(ada.ask('POST /api/runs/forged/actions', { action: { type: 'resume' } })).rejects.toThrow(
    'is not listed',
  )
  expect([isUntouched(), mock.requests.length]).toEqual([true, 1])
})

test("a listed model gets no key from the server's environment unless one is lent", async () => {
  const { mock } = await lentMock()
  const model = { provider: 'openai-chat', id: 'gpt-4o', baseUrl: mock.url }
  const { ada } = await projectWith({ models: [{ ...model, id: '*' }] })
  await turn(ada, { model })
  await turn(ada, { model }, { keys: { [mock.url]: 'her-own-key' } })
  expect(mock.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, 'Bearer her-own-key'])
  await expect(turn(ada, { model: { ...model, id: '../../files' } })).rejects.toThrow('is not listed')
  expect((await ada.ask('POST /api/models', { model })).models).toEqual(['mock-large', 'mock-small'])
})

test.each([
  [{ models: [{ provider: 'compatible', id: 'a' }] }, 'needs an address'],
  [{ models: [{ provider: 'openai', id: 'unheard-of', keyVariable: 'LENT_KEY' }] }, 'has no price'],
  [{ models: [{ provider: 'ollama', id: 'a', keyVariable: 'LENT_KEY' }] }, 'has no price'],
  [
    { models: [{ provider: 'openai', id: 'gpt-5', keyVariable: 'LENT_KEY', price: { input: 0, output: 0 } }] },
    'has no price',
  ],
  [{ models: [{ provider: 'openai', id: '*', keyVariable: 'LENT_KEY' }] }, 'one model at a time'],
  [{ servers: [{ name: 's', server: { command: 'node', args: ['${SCRIPT}'] } }] }, 'choose what is started'],
  [{ servers: [{ name: 's', server: { url: 'https://example.com/${PATH}' } }] }, 'choose what is called'],
  [{ servers: [{ name: 's', server: { command: 'a' }, variables: ['PLANTED'] }] }, 'has no ${PLANTED}'],
  [{ addresses: [{ url: 'https://example.com/*' }] }, 'start of a path'],
  [{ addresses: [{ url: 'https://example.com', headers: { a: PLANTED.OPENAI_API_KEY } }] }, 'hold a secret'],
])('grants that could not hold are not saved: %j', async (grants, message) => {
  await expect(projectWith(grants)).rejects.toThrow(message)
})

test('a key pasted in place of its variable is refused, and not repeated', async () => {
  const models = [{ provider: 'openai', id: 'gpt-5', keyVariable: 'pasted-by-mistake' }]
  const error = await projectWith({ models }).catch(String)
  expect(error).toContain('not its value')
  expect(error).not.toContain('pasted-by-mistake')
})

test('grants have a version, name what is unset, and stay in their project', async () => {
  const { admin, ada } = await projectWith({ models: [{ provider: 'openai', id: 'gpt-5', keyVariable: 'NOT_SET' }] })
  expect(await admin.ask('GET /api/grants')).toMatchObject({ version: 1, unset: ['NOT_SET'] })
  expect(await admin.status('PUT /api/grants', { grants: {}, version: 0 })).toBe(409)
  await expect(turn(ada, { model: 'openai:gpt-5' })).rejects.toThrow('no key on the server')
  expect((await ada.ask('GET /api/offer')).models).toEqual([
    { choice: { provider: 'openai', id: 'gpt-5' }, lent: true },
  ])
  expect(await (await projectWith()).ada.ask('GET /api/offer')).toEqual({
    models: [],
    servers: [],
    addresses: [],
    budget: null,
  })
})

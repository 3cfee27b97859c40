import { expect, test } from 'vitest'
import { applyFlags } from '../../cli/scenario-flags'
import { outsideUses } from '../../tools/outside-uses'
import { loopback } from '../../tools/loopback.test-support'
import { answerMcp } from '../../tools/mcp/http-servers.test-support'
import { awkward, testPool } from '../../tools/mcp/servers.test-support'
import { Scenario } from '../../scenario/scenario'
import { Access } from '../access-schema'
import { openScenario } from '../turns/open-scenario'
import { previewSetup } from './preview-setup'
import { actOnServer, serverStatuses } from './servers'
import { requestContext } from '../engine'

function setUp(server, secrets = {}) {
  const scenario = Scenario.parse({ servers: { s: server } })
  const engine = { pool: testPool() }
  const access = Access.parse({ agreed: outsideUses(scenario), secrets })
  return {
    access,
    act: (type) =>
      actOnServer(requestContext(engine, access), { name: 's', server: scenario.servers.s, action: { type } }),
    status: (logsOf) => serverStatuses(requestContext(engine, access), { servers: scenario.servers, logsOf })[0],
    preview: () => previewSetup(requestContext(engine, access), scenario),
    async settled() {
      let preview
      do preview = await this.preview()
      while (preview.pending)
      return preview
    },
  }
}

test('nothing reaches a server before it is agreed to', async () => {
  const { origin, requests } = await loopback(answerMcp)
  const { access, act, status, preview } = setUp({ url: origin })
  access.agreed = []
  for (const type of ['connect', 'reconnect', 'sign-in'])
    await expect(act(type)).rejects.toThrow('needs your agreement')
  await act('disconnect')
  expect([(await preview()).catalog, status().state, requests]).toEqual([[], 'idle', []])
})

test('a missing secret is named, and one that is given is in no answer', async () => {
  const program = {
    command: process.execPath,
    args: ['-e', 'console.error(process.env.T); process.exit(1)'],
    env: { T: '${KEY}' },
  }
  expect((await setUp(program).preview()).missingSecrets).toEqual(['KEY'])
  const { act, status, preview } = setUp(program, { KEY: 'horse-battery' })
  const answers = [await act('connect'), status('s'), await preview()]
  for (const answer of answers) expect(JSON.stringify(answer)).toContain('[removed: configured key]')
  expect(JSON.stringify(answers)).not.toContain('horse')
  expect(status()).toMatchObject({ state: 'failed', stderr: '', log: [] })
})

test('a preview does not try a broken server again, and Connect does', async () => {
  let works = false
  const { origin, requests } = await loopback((request, response) =>
    works ? answerMcp(request, response) : response.writeHead(403).end(),
  )
  const world = setUp({ url: origin })
  await world.settled()
  works = true
  const tried = requests.length
  expect([(await world.settled()).serverProblems, requests.length]).toEqual([[expect.stringContaining('403')], tried])
  await world.act('connect')
  expect(await world.settled()).toMatchObject({ problems: [], allowlist: ['hello'] })
})

test('a server that says nothing does not hold up a preview', async () => {
  expect(await setUp(awkward('mute')).preview()).toMatchObject({
    pending: true,
    problems: ['MCP server "s" is still connecting.'],
  })
})

test('on the command line, servers of one name keep their own keys, and a mistyped --read-only is an error', async () => {
  const { origin, requests } = await loopback(answerMcp)
  const mcp = [`${origin}/one?key=first-secret`, `${origin}/two?key=second-secret`]
  const { scenario, access } = await applyFlags(Scenario.parse({}), { mcp, readOnly: ['helo'] })
  await expect(openScenario(requestContext({ pool: testPool() }, access), scenario)).rejects.toThrow(
    '--read-only names "helo", which is not a tool here. The tools are hello.',
  )
  await expect(applyFlags(Scenario.parse({}), { readOnly: ['helo'] })).rejects.toThrow('There are no tools.')
  expect(new Set(requests.map(({ url }) => origin + url))).toEqual(new Set(mcp))
})

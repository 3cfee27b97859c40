import { execFileSync } from 'node:child_process'
import { browserOf, secretOf } from '../lib/http/team/browser.test-support'
import { startProvider } from '../lib/http/team/provider.test-support'
import { genAiModel, otlpOf, span } from '../lib/import/samples.test-support'
import { linesOf } from '../lib/store/sql/compress'
import { filesAsText } from '../lib/store/sqlite/stored-text.test-support'
import { freePort } from '../scripts/free-port.js'
import { postgresProgram, startPostgres } from '../scripts/postgres.js'
import { expect, test } from './support/fixtures'
import { filled, ROUTES } from './support/routes'
import { runCli, startServer } from './support/server'

test.skip(!process.env.TURNSCOPE_TEST_DATABASE_URL, 'It needs PostgreSQL, which .ci/run installs.')
test.slow()

/** With what is compressed also unpacked. */
function dumpOf(database: string) {
  const dump = execFileSync(postgresProgram('pg_dump'), [database], { encoding: 'utf8', maxBuffer: 1e8 })
  const blocks = [...dump.matchAll(/\\\\x([\da-f]+)/g)].map(([, hex]) => Buffer.from(hex, 'hex'))
  const unpacked = (block: Buffer) => {
    try {
      return [...linesOf(block)].join('\n')
    } catch {
      return block.toString()
    }
  }
  return dump + blocks.map(unpacked).join('\n')
}

test('a team server’s secrets, echoed by everything, reach no database, file, log, answer or shared page', async ({
  page,
  mockProvider,
}) => {
  const [postgres, port] = [await startPostgres(), await freePort()]
  const provider = await startProvider(`http://127.0.0.1:${port}`, { ada: { name: 'Ada' } })
  // Of no known shape, so that only knowing them can remove them.
  const [lent, own, password] = ['lent', 'own', 'password'].map((use) => `zq${use}planted8264`)
  const database = Object.assign(new URL(postgres.url), { password }).href
  const env = { ...provider.env, TURNSCOPE_DATABASE_URL: database, LENT_KEY: lent }
  const server = await startServer({ args: ['--team'], port, env })
  const made = await runCli(['token', '--name', 'Root', '--role', 'admin', '--project', 'default', '--json'], { env })
  const { token } = JSON.parse(made.stdout)
  const admin = browserOf(server.url, { authorization: `Bearer ${token}`, 'content-type': 'application/json' })

  const ada = browserOf(server.url)
  await ada.raw(`GET ${await provider.signIn((await ada.ask('POST /api/sign-in', {})).url, 'ada')}`)
  const invitation = await admin.ask('POST /api/invitations', { project: 'default', role: 'member', uses: 2 })
  await ada.ask('POST /api/join', { secret: secretOf(invitation) })
  const report = await ada.ask('POST /api/shares', { kind: 'spend', target: 'by=model' })
  const { TURNSCOPE_OIDC_CLIENT_SECRET: client } = provider.env
  const [session] = ada.cookies.values()
  const pasted = [token, session, invitation.link, report.link, client, database].join(' ')

  const replies = (echo: string) => [
    { status: 500, headers: { 'retry-after': '0' }, body: { error: { message: echo } } },
    { reasoning: echo, text: echo, calls: [{ name: echo, args: { [echo]: echo } }] },
  ]
  const model = await mockProvider(({ headers }, index) => {
    const echo = `${headers.authorization} ${pasted}`
    return replies(echo)[index] ?? { text: `It is ${echo}` }
  })
  const choice = { provider: 'compatible', id: 'mock-large', baseUrl: model.url }
  const models = [{ ...choice, keyVariable: 'LENT_KEY', price: { input: 1, output: 1 } }]
  await admin.ask('PUT /api/grants', { grants: { models }, version: 0 })
  const { id } = await ada.ask('POST /api/runs', {
    scenario: { model: choice, checks: { leaks: false } },
    message: pasted,
  })
  await (await ada.raw(`GET /api/runs/${id}/events`)).text()

  const chat = ['user', 'assistant'].map((role) => ({ role, content: `Imported ${pasted}` }))
  await ada.ask('POST /api/imports', chat)
  const said = [{ role: 'user', parts: [{ type: 'text', content: `Sent ${pasted}` }] }]
  const call = span('call', '', 1, 2, { ...genAiModel(1), 'gen_ai.input.messages': said }, { name: pasted })
  await admin.ask('POST /v1/traces', otlpOf([call]))
  const laptop = { ...model.env, OPENAI_API_KEY: own, TURNSCOPE_SERVER: server.url, TURNSCOPE_TOKEN: token }
  const recorded = await runCli(['record', '--', process.execPath, 'e2e/clients/sdk-agent.js', 'chat'], { env: laptop })
  expect(new Set(model.requests.map(({ headers }) => headers.authorization))).toEqual(
    new Set([`Bearer ${lent}`, `Bearer ${own}`]),
  )

  const seen: Record<string, string> = { 'the log of record': recorded.stderr }
  const { runs } = await admin.ask('GET /api/runs')
  expect(runs).toHaveLength(4)
  for (const { path } of ROUTES.filter(({ methods }) => methods.includes('GET')))
    for (const route of runs.map((run) => `GET ${filled(path, run.id, 3)}`))
      seen[route] ??= await (await admin.raw(route)).text()
  const shared = await ada.ask('POST /api/shares', { kind: 'run', target: id })
  seen.shared = JSON.stringify(await browserOf(server.url).ask('POST /api/shared', { secret: secretOf(shared) }))
  await page.goto(shared.link)
  await expect(page.getByText(/It is Bearer/).first()).toBeVisible()
  seen.page = await page.content()
  seen.database = dumpOf(postgres.url)
  expect(seen.database).toContain('Imported [removed')

  await postgres.stop()
  for (const route of ['POST /api/runs', 'POST /v1/traces']) {
    seen[`${route} with no database`] = await (await admin.raw(route, {})).text()
    expect(seen[`${route} with no database`]).toContain('The database cannot be reached just now')
  }
  seen['a command with no database'] = (await runCli(['report'], { env })).stderr
  seen.log = (await server.stop()).stderr
  seen.folder = filesAsText(server.home)
  provider.close()
  postgres.remove()

  const links = { invitation: secretOf(invitation), report: secretOf(report), shared: secretOf(shared) }
  const secrets = Object.entries({ lent, own, password, token, session, client, ...links })
  const leaks = Object.keys(seen).flatMap((place) =>
    secrets.flatMap(([name, secret]) => (seen[place].includes(secret) ? `${name} in ${place}` : [])),
  )
  expect(leaks).toEqual([])
})

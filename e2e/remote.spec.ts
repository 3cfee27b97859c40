import { browserOf, secretOf } from '../lib/http/team/browser.test-support'
import { expect, gate, test } from './support/fixtures'
import { script } from './support/mock-provider'
import { runCli, startServer } from './support/server'

const AGENT = [process.execPath, 'e2e/clients/sdk-agent.js', 'anthropic', 'stream']
const ASKS = { calls: [{ name: 'get_weather', args: { city: 'Oslo' } }] }

test('a member’s agent grows on the team’s server, and is not given the token', async ({ page, mockProvider }) => {
  const server = await startServer({ args: ['--team'] })
  const admin = async (line: string) =>
    JSON.parse((await runCli([...line.split(' '), '--json'], { home: server.home })).stdout)
  const { token } = await admin('token --name Ada --role member --project search')
  const invitation = await admin('invite --role member --project search')
  await page.request.post(`${server.url}/api/join`, { data: { secret: secretOf(invitation), name: 'Ben' } })

  const reply = gate()
  const mock = await mockProvider(script(ASKS, { text: 'It is snowing in Oslo.', hold: reply.closed }))
  const env = { ...mock.env, TURNSCOPE_SERVER: server.url, TURNSCOPE_TOKEN: token }
  const recording = runCli(['record', '--label', 'version=2', '--', ...AGENT], { env })
  await page.goto(`${server.url}/runs`)
  await page.getByRole('link', { name: /What is the weather in Oslo/ }).click({ timeout: 20_000 })
  await expect(page.getByText('It is snowing in').first()).toBeVisible()
  reply.open()
  const { stdout, stderr, status } = await recording
  expect([stdout, status]).toEqual(['It is snowing in Oslo.\n', 0])

  const ada = browserOf(server.url, { authorization: `Bearer ${token}` })
  const [{ person, project }, { runs }] = [await ada.ask('GET /api/me'), await ada.ask('GET /api/runs?label=version=2')]
  expect(runs).toMatchObject([{ owner: person.id, status: 'stopped', modelCalls: 2 }])
  expect(stderr).toContain(`${server.url}/?run=${runs[0].id}&project=${project.id}\n`)

  const shows = ['record', '--', process.execPath, '-p', 'process.env.TURNSCOPE_TOKEN']
  const [right, wrong] = await Promise.all([
    runCli(shows, { env }),
    runCli(shows, { env: { ...env, TURNSCOPE_TOKEN: `${token}x` } }),
  ])
  expect(right).toMatchObject({ stdout: 'undefined\n', status: 0 })
  expect(wrong).toMatchObject({ stdout: '', stderr: expect.stringContaining('does not accept'), status: 2 })
})

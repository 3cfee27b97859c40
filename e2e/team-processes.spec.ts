import { expect, test } from '@playwright/test'
import { browserOf, hangingTurn, secretOf } from '../lib/http/team/browser.test-support'
import { startProvider } from '../lib/http/team/provider.test-support'
import { runCli, startServer, temporaryFolder } from './support/server'

const SITE = 'https://turnscope.example.com'

test('two processes agree on who may enter', async () => {
  const provider = await startProvider(SITE, { ada: { name: 'Ada' } })
  const options = { home: temporaryFolder(), env: provider.env }
  const start = () => startServer({ ...options, args: ['--team', '--public-url', SITE] })
  const [one, two] = await Promise.all([start(), start()])
  const command = async (line: string) => JSON.parse((await runCli([...line.split(' '), '--json'], options)).stdout)
  const [{ token }, invitation] = await Promise.all([
    command('token --name Root --role admin --project physics'),
    command('invite --role learner --project Physics --uses 5'),
  ])
  const admin = browserOf(one.url, { authorization: `Bearer ${token}` })
  expect(invitation.link).toContain(`${SITE}/join#`)
  expect((await fetch(one.url)).headers.get('set-cookie')).toContain('turnscope-team=1')

  await test.step('a link admits as many as it says', async () => {
    const join = (_, index) =>
      browserOf([one, two][index % 2].url).status('POST /api/join', { secret: secretOf(invitation), name: 'Sam' })
    const statuses = await Promise.all(Array.from({ length: 28 }, join))
    expect(statuses.filter((status) => status === 200)).toHaveLength(5)
    // Those who lost the race are not counted, so more are needed to reach the limit for certain.
    for (let index = 0; index < 20; index++) await join(0, index)
    const spoofed = browserOf(two.url, {
      'x-forwarded-for': '203.0.113.9, 127.0.0.1',
      'turnscope-address': '203.0.113.9',
    })
    expect(await spoofed.status('POST /api/join/preview', { secret: 'wrong' })).toBe(429)
    const other = browserOf(two.url, { 'x-forwarded-for': '203.0.113.9' })
    expect(await other.status('POST /api/join/preview', { secret: 'wrong' })).toBe(404)
  })

  const ada = browserOf(two.url)
  await test.step('a sign-in begins at one and ends at the other', async () => {
    const { url } = await ada.ask(`POST ${one.url}/api/sign-in`, {})
    expect((await ada.raw(`GET ${await provider.signIn(url, 'ada')}`)).headers.get('location')).toBe(`${SITE}/`)
    expect(await ada.status('GET /api/runs')).toBe(403)
  })

  await test.step("a removal at one ends the person's turn at the other", async () => {
    const [{ person }, { project }] = [await ada.ask('GET /api/me'), await admin.ask('GET /api/me')]
    await admin.ask(`PUT /api/projects/${project.id}/people/${person.id}`, { role: 'member' })
    const { id } = await ada.ask('POST /api/runs', await hangingTurn(ada))
    const [own, watched] = [await ada.raw(`GET /api/runs/${id}/events`), await admin.raw(`GET /api/runs/${id}/events`)]
    await admin.ask(`DELETE /api/people/${person.id}`)
    expect(await ada.status('GET /api/runs')).toBe(401)
    await own.text()
    expect(await watched.text()).toContain('cancelled')
  })

  expect((await one.stop()).stderr).toContain('turnscope invite --role admin')
  await two.stop()
  provider.close()
})

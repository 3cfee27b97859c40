import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest'
import { enrol } from '../../engine/team/enrol'
import { storedText } from '../../store/sqlite/stored-text.test-support'
import { dispatch } from '../dispatch'
import { failsOriginCheck } from '../origin-check'
import { ROUTES } from '../routes'
import { hangingTurn, secretOf } from './browser.test-support'
import { clientAddress } from './client-address'
import { sharedTeam } from './shared-team'
import { useTeamServer, visitor, withToken } from './team.test-support'

const home = useTeamServer({ TURNSCOPE_TOKEN: 'the-access-token', TURNSCOPE_INGEST_TOKEN: 'the-ingest-token' })
let admin
beforeAll(async () => void (admin = await withToken('Root', 'admin')))
afterEach(() => vi.useRealTimers())

const inDays = (days) => vi.setSystemTime(Date.now() + days * 86_400_000)
const bearer = (token) => visitor({ authorization: `Bearer ${token}` })
const invite = (terms = {}) => admin.ask('POST /api/invitations', { project: 'default', role: 'learner', ...terms })

async function joined(name, terms?) {
  const browser = visitor()
  const me = await browser.ask('POST /api/join', { secret: secretOf(await invite(terms)), name })
  return { ...browser, person: me.person.id }
}

describe('invitations', () => {
  test('a class of 200 behind one address gets in, and nobody more, though someone there keeps guessing', async () => {
    const [secret, school] = [secretOf(await invite({ uses: 200 })), { 'turnscope-address': '203.0.113.1' }]
    const guesses = await Promise.all(
      Array.from({ length: 25 }, () => visitor(school).raw('POST /api/join', { secret: 'a', name: 'A' })),
    )
    expect(guesses.filter(({ status }) => status === 404)).toHaveLength(20)
    expect(guesses.filter(({ status, headers }) => status === 429 && +headers.get('retry-after') > 500)).toHaveLength(5)
    expect(await visitor().status('POST /api/join/preview', { secret: 'a' })).toBe(404)

    const statuses = await Promise.all(
      Array.from({ length: 205 }, () => visitor(school).status('POST /api/join', { secret, name: 'Sam' })),
    )
    expect(statuses.filter((status) => status === 200)).toHaveLength(200)
    expect((await admin.ask('GET /api/people')).people.filter(({ name }) => name === 'Sam')).toHaveLength(200)
    inDays(0.01)
    expect(await visitor(school).status('POST /api/join/preview', { secret: 'a' })).toBe(404)
  })

  test('a preview, a missing name and a second visit use nothing up', async () => {
    const [secret, browser] = [secretOf(await invite()), visitor()]
    expect(await browser.ask('POST /api/join/preview', { secret })).toEqual({
      project: { id: 'default', name: 'default' },
      role: 'learner',
      person: null,
    })
    for (const name of [undefined, ' \0\u200b', 'n'.repeat(101)])
      expect(await browser.status('POST /api/join', { secret, name })).toBe(400)
    expect(await visitor().status('POST /api/join/preview', { secret })).toBe(200)
    const me = await browser.ask('POST /api/join', { secret, name: '  Zoe\u0308\n<b>' })
    expect(me).toMatchObject({ person: { name: 'Zoë <b>' }, role: 'learner' })
    expect(await browser.ask('POST /api/join', { secret, name: 'Other' })).toEqual(me)
    expect(await visitor().status('POST /api/join', { secret, name: 'Late' })).toBe(404)
  })

  test('a link expires, and can be revoked', async () => {
    const [expiring, revoked] = [await invite({ days: 1 }), await invite()]
    await admin.ask(`DELETE /api/invitations/${revoked.id}`)
    inDays(1.1)
    for (const link of [expiring, revoked])
      expect(await visitor().status('POST /api/join', { secret: secretOf(link), name: 'A' })).toBe(404)
    expect((await admin.ask('GET /api/invitations')).invitations).toEqual([])
  })

  test('someone who is signed in gains the project, never loses a role, and names a project with each request', async () => {
    const [kim, physics] = [
      await joined('Kim', { role: 'member' }),
      await admin.ask('POST /api/projects', { name: 'Physics' }),
    ]
    const there = { 'turnscope-project': physics.id }
    expect(await kim.status('GET /api/runs', undefined, there)).toBe(404)
    expect(await kim.ask('POST /api/join', { secret: secretOf(await invite()) })).toMatchObject({ role: 'member' })
    const me = await kim.ask('POST /api/join', { secret: secretOf(await invite({ project: physics.id })) })
    expect(me).toMatchObject({ person: { id: kim.person }, project: physics, role: 'learner' })
    expect([await kim.status('GET /api/tokens'), await kim.status('GET /api/tokens', undefined, there)]).toEqual([
      200, 403,
    ])
  })

  test('a way back in signs in as the person, once', async () => {
    const { person } = await joined('Lost')
    const secret = secretOf(await admin.ask(`POST /api/people/${person}/link`))
    expect((await visitor().ask('POST /api/join', { secret })).person).toEqual({ id: person, name: 'Lost' })
    expect(await visitor().status('POST /api/join', { secret })).toBe(404)
  })
})

describe('sessions and tokens', () => {
  test('a session lasts 30 days from the last visit, and a copy of its cookie ends with signing out', async () => {
    const [regular, absent] = [await joined('Regular'), await joined('Absent')]
    const copy = visitor({ cookie: `turnscope-session=${regular.cookies.get('turnscope-session')}` })
    inDays(20)
    await regular.ask('GET /api/me')
    inDays(20)
    expect([await copy.status('GET /api/runs'), await absent.status('GET /api/runs')]).toEqual([200, 401])
    await regular.ask('POST /api/sign-out')
    expect(await copy.status('GET /api/runs')).toBe(401)
  })

  test("another site's page cannot use the cookie", async () => {
    const browser = await joined('Visitor')
    for (const origin of ['http://127.0.0.1:81', 'null'])
      expect(await browser.status('POST /api/sign-out', {}, { origin })).toBe(403)
    expect(await browser.status('GET /api/runs', undefined, { 'sec-fetch-site': 'same-site' })).toBe(401)
    expect(await browser.status('GET /api/runs', undefined, { 'sec-fetch-site': 'same-origin' })).toBe(200)
  })

  test.for(['the-access-token', 'the-ingest-token'])("the lone user's %s is worth nothing", async (token) => {
    for (const route of ['POST /api/runs', 'POST /v1/traces']) expect(await bearer(token).status(route, {})).toBe(401)
  })

  test('a token holds in its own project and role, until it is revoked', async () => {
    const [member, other] = [await withToken('Max', 'member', 'Lab'), await withToken('Mia', 'member', 'Lab')]
    await withToken('Max', 'member')
    const { id, token } = await member.ask('POST /api/tokens', { name: 'CI' })
    expect(await bearer(token).status('GET /api/runs', undefined, { 'turnscope-project': 'default' })).toBe(404)
    for (const more of [{ role: 'admin' }, { project: 'default' }, { person: other.person }])
      expect(await member.status('POST /api/tokens', { name: 'More', ...more })).toBe(403)
    expect((await other.ask('GET /api/tokens')).tokens).toHaveLength(1)
    expect(await other.status(`DELETE /api/tokens/${id}`)).toBe(404)
    await member.ask(`DELETE /api/tokens/${id}`)
    expect(await bearer(token).status('GET /api/runs')).toBe(401)

    expect(await bearer((await admin.ask('POST /api/tokens', { name: 'CI' })).token).status('GET /api/people')).toBe(
      403,
    )
    const sender = bearer((await member.ask('POST /api/tokens', { name: 'Spans', ingest: true })).token)
    expect(await sender.status('POST /v1/traces', {}, { 'content-type': 'application/json' })).toBe(200)
    expect(await sender.status('GET /api/runs')).toBe(401)
  })

  test('a body that is held back until after a removal does nothing', async () => {
    const { token, person } = await withToken('Slow', 'member')
    async function pull(stream) {
      await admin.ask(`DELETE /api/people/${person}`)
      inDays(0.001)
      stream.enqueue(Buffer.from('{"name": "Kept"}'))
      stream.close()
    }
    const [body, headers] = [
      new ReadableStream({ pull }, { highWaterMark: 0 }),
      { host: '127.0.0.1', authorization: `Bearer ${token}` },
    ]
    const request = new Request('http://127.0.0.1/api/tokens', { method: 'POST', body, headers, duplex: 'half' })
    expect((await dispatch(request)).status).toBe(401)
  })

  test.for(['/api/imports', '/api/remote/runs', '/v1/traces'])('an upload to %s ends with its token', async (path) => {
    const { token, person } = await withToken('Uploader', 'member')
    const body = new ReadableStream(
      { pull: () => admin.ask(`DELETE /api/people/${person}`).then(() => new Promise(() => {})) },
      { highWaterMark: 0 },
    )
    const headers = { host: '127.0.0.1', authorization: `Bearer ${token}`, 'content-type': 'application/json' }
    const request = new Request(`http://127.0.0.1${path}`, { method: 'POST', body, headers, duplex: 'half' })
    const response = await dispatch(request)
    expect([response.status, await response.text()]).toEqual([401, expect.stringContaining('during the upload')])
  })

  test('an address may try 20 wrong tokens, each as often as it likes, and a right one always works', async () => {
    const from = (token) => bearer(token).status('GET /api/runs', undefined, { 'turnscope-address': '203.0.113.2' })
    const statuses = []
    for (let guess = 0; guess < 44; guess++) statuses.push(await from(`tst_${Math.floor(guess / 2)}`))
    expect(statuses).toEqual([...Array(40).fill(401), ...Array(4).fill(429)])
    expect([await from('tst_0'), await from(admin.token)]).toEqual([401, 200])
  })

  test('no secret is stored', async () => {
    const [link, { cookies }] = [await invite(), await joined('Findable')]
    const { token } = await withToken('Paster', 'member')
    await admin.ask('POST /api/imports', [
      { role: 'user', content: `Pasted ${token} ${link.link} ${[...cookies.values()].join()}` },
      { role: 'assistant', content: 'Oh.' },
    ])
    for (const text of ['Findable', 'Pasted']) expect(storedText(home)).toContain(text)
    for (const secret of [token, secretOf(link), ...cookies.values()]) expect(storedText(home)).not.toContain(secret)
  })

  const cutOff = {
    'signing out': (person) => person.ask('POST /api/sign-out'),
    'a lower role': ({ person }) => admin.ask(`PUT /api/projects/default/people/${person}`, { role: 'learner' }),
    removal: ({ person }) => admin.ask(`DELETE /api/people/${person}`),
  }
  test.for(Object.keys(cutOff))("%s ends the person's open stream and running turn, and nobody else's", async (how) => {
    const [runner, watcher] = [await joined('Runner', { role: 'member' }), await joined('Watcher', { role: 'member' })]
    const { id } = await runner.ask('POST /api/runs', await hangingTurn(admin))
    const [watched, kept] = [
      await watcher.raw(`GET /api/runs/${id}/events`),
      await admin.raw(`GET /api/runs/${id}/events`),
    ]
    await cutOff[how](watcher)
    expect(await watched.text()).not.toContain('cancelled')
    await cutOff[how](runner)
    expect(await kept.text()).toContain('cancelled')
  })
})

describe('managing', () => {
  test('the last admin stays, even when two remove each other at once, and their links go with them', async () => {
    const second = await withToken('Second', 'admin')
    const secret = secretOf(await second.ask('POST /api/invitations', { project: 'default', role: 'admin' }))
    const { people } = await sharedTeam()
    const results = await Promise.allSettled([
      people.update(second.person, { admin: false }),
      people.remove(admin.person),
    ])
    expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected'])
    expect(await admin.status(`PUT /api/people/${admin.person}`, { admin: false })).toBe(409)
    expect(await second.status('GET /api/people')).toBe(403)
    expect(await visitor().status('POST /api/join', { secret, name: 'Second again' })).toBe(404)
  })

  test('a token does not come back when its person is added again', async () => {
    const member = await withToken('Leaver', 'member')
    const path = `/api/projects/default/people/${member.person}`
    await admin.ask(`DELETE ${path}`)
    await admin.ask(`PUT ${path}`, { role: 'member' })
    expect(await member.status('GET /api/runs')).toBe(401)
  })

  test('a project has a name of its own, and is deleted with its runs and its turns', async () => {
    const member = await withToken('Temp', 'member', 'Short-lived')
    await member.ask('POST /api/runs', { ...(await hangingTurn(admin)), message: 'Gone-with-its-project' })
    expect(await admin.status('POST /api/projects', { name: 'short-LIVED' })).toBe(409)
    expect(await admin.status(`PUT /api/projects/${member.project}`, { name: 'Default' })).toBe(409)
    expect(await admin.status('DELETE /api/projects/default')).toBe(409)
    await admin.ask(`DELETE /api/projects/${member.project}`)
    expect(await member.status('GET /api/runs')).toBe(401)
    expect(storedText(home)).not.toContain('Gone-with-its-project')
  })

  test.for(['GET /api/me', 'GET /api/people', 'GET /api/projects', 'GET /api/invitations', 'GET /api/tokens'])(
    '%s answers as its schema says',
    async (route) => {
      const answer = await admin.ask(route)
      expect(ROUTES[route].answer.parse(answer)).toEqual(answer)
    },
  )

  test('a name that someone typed gains nothing from the token command', async () => {
    const [team, { person }] = [await sharedTeam(), await joined('Teacher')]
    const token = (role, who = { name: 'teacher' }) => enrol(team, { ...who, role, project: 'default' })
    await expect(token('admin')).rejects.toThrow(person)
    expect(await token('learner')).toMatchObject({ person, remark: expect.stringContaining('joined by a link') })
    await joined('Teacher')
    await expect(token('learner')).rejects.toThrow('--person ID')
    expect(await token('member', { id: person })).toMatchObject({ person })
    await joined('Root')
    expect(await token('admin', { name: 'Root' })).toMatchObject({ person: admin.person, remark: expect.any(String) })
  })
})

describe('behind a reverse proxy', () => {
  test.for([
    ['t.example.com', 'https://t.example.com', false],
    ['upstream', 'https://t.example.com', false],
    ['127.0.0.1:4747', 'https://t.example.com', false],
    ['t.example.com', undefined, false],
    ['t.example.com', 'http://t.example.com', true],
    ['t.example.com', 'https://other.example.com', true],
    ['other.example.com', undefined, true],
  ])('Host %s with Origin %s is refused: %s', ([host, origin, fails]) => {
    vi.stubEnv('TURNSCOPE_PUBLIC_URL', 'https://T.example.com/')
    expect(failsOriginCheck({ host, origin })).toBe(fails)
    vi.stubEnv('TURNSCOPE_PUBLIC_URL', '')
  })

  test.for([
    ['2001:db8:0:7:a:b:c:d', '2001:db8:0:7::/64'],
    ['[2001:DB8:0:7::1]:5000', '2001:db8:0:7::/64'],
    ['2001::7:1:2:3:4', '2001:0:0:7::/64'],
    ['fe80::1%eth0', 'fe80:0:0:0::/64'],
    ['::ffff:203.0.113.7', '203.0.113.7'],
  ])('%s counts as %s', ([remoteAddress, network]) => {
    expect(clientAddress({ headers: {}, socket: { remoteAddress } }, 0)).toBe(network)
  })

  test('only what a trusted proxy forwarded is believed', () => {
    const request = {
      headers: { 'x-forwarded-for': 'made-up, 203.0.113.7:5000, 10.0.0.2' },
      socket: { remoteAddress: '10.0.0.1' },
    }
    expect([0, 1, 2, 4].map((proxies) => clientAddress(request, proxies))).toEqual([
      '10.0.0.1',
      '10.0.0.2',
      '203.0.113.7',
      '10.0.0.1',
    ])
  })
})

import { afterAll, expect, test, vi } from 'vitest'
import { secretOf } from './browser.test-support'
import { startProvider } from './provider.test-support'
import { useTeamServer, visitor, withToken } from './team.test-support'

const SITE = 'https://turnscope.example.com'
const accounts = {
  ada: { name: 'Ada', email: 'ada@example.com', email_verified: true },
  mimic: { name: 'Ada', email: 'ada@example.com', email_verified: false },
  odd: { name: '\0\u202e ' },
}
const provider = await startProvider(SITE, accounts)
afterAll(provider.close)
useTeamServer({ ...provider.env, TURNSCOPE_PUBLIC_URL: SITE })

const begin = async (browser, next?) => (await browser.ask('POST /api/sign-in', { next })).url
const finish = async (browser, path) =>
  (await browser.raw(`GET ${path}`, undefined, { 'sec-fetch-site': 'cross-site' })).headers.get('location')

async function signIn(account, next?) {
  const browser = visitor()
  const page = await finish(browser, await provider.signIn(await begin(browser, next), account))
  return { ...browser, page, me: await browser.ask('GET /api/me') }
}

test('a stranger gets no project until they are invited, and is the same person next time', async () => {
  const admin = await withToken('Root', 'admin')
  const secret = secretOf(await admin.ask('POST /api/invitations', { project: 'default', role: 'member' }))
  const ada = await signIn('ada', `/join#${secret}`)
  expect(ada.page).toBe(`${SITE}/join#${secret}`)
  expect(ada.me).toMatchObject({
    provider: '127.0.0.1',
    person: { name: 'Ada', email: 'ada@example.com' },
    projects: [],
  })
  expect([...ada.cookies.keys()]).toEqual(['__Host-turnscope-session'])
  expect(await ada.status('GET /api/runs')).toBe(403)

  await ada.ask('POST /api/join', { secret })
  accounts.ada.name = 'Ada L.'
  expect((await signIn('ada')).me).toMatchObject({ person: { id: ada.me.person.id, name: 'Ada L.' }, role: 'member' })
  expect((await signIn('mimic')).me).toMatchObject({
    person: expect.not.objectContaining({ email: 'ada@example.com' }),
    projects: [],
  })
  expect((await signIn('odd')).me.person.name).toBe('odd')
})

test('the session cookie is hidden from scripts and sent only over https, and it expires in a week', async () => {
  const browser = visitor()
  const response = await browser.raw(`GET ${await provider.signIn(await begin(browser), 'ada')}`)
  expect(response.headers.getSetCookie().at(-1)).toMatch(/; HttpOnly; SameSite=Lax; Secure$/)
  const { person } = await browser.ask('GET /api/me')
  for (const [days, expected] of [
    [6, person],
    [8, null],
  ]) {
    vi.setSystemTime(vi.getRealSystemTime() + days * 86_400_000)
    expect((await browser.ask('GET /api/me').finally(vi.useRealTimers)).person).toEqual(expected)
  }
})

test.for([
  '//elsewhere.example',
  '/\\elsewhere.example',
  'https://elsewhere.example/',
  `${SITE}@elsewhere.example`,
  'javascript:0',
  `blob:${SITE}/a`,
])('a sign-in does not end at %s', async (next) => expect((await signIn('ada', next)).page).toBe(`${SITE}/`))

test('an answer counts only in the browser that asked, and only once', async () => {
  const log = vi.spyOn(console, 'error').mockImplementation(() => {})
  const [browser, other] = [visitor(), visitor()]
  const [first, second] = [await begin(browser), await begin(browser)]
  const answer = await provider.signIn(first, 'ada')
  expect(await finish(other, answer)).toBe(`${SITE}/?sign-in=expired`)

  // The code of one sign-in, under the state of another.
  const stateOf = (url) => new URL(url).searchParams.get('state')
  const stolen = (await provider.signIn(second, 'ada')).replace(stateOf(second), stateOf(await begin(other)))
  expect(await finish(other, stolen)).toBe(`${SITE}/?sign-in=failed`)
  expect(log.mock.calls).toEqual([[expect.stringContaining('invalid_grant')]])
  expect(other.cookies.size).toBe(0)

  expect(await finish(browser, answer)).toBe(`${SITE}/`)
  expect(await finish(browser, answer)).toBe(`${SITE}/?sign-in=expired`)
  log.mockRestore()
})

test('a refusal leads to a page, and a provider that is down is named', async () => {
  expect(await signIn('nobody')).toMatchObject({ page: `${SITE}/?sign-in=denied`, me: { person: null } })
  provider.close()
  await expect(begin(visitor())).rejects.toThrow(
    `The sign-in provider at ${provider.env.TURNSCOPE_OIDC_ISSUER}/ cannot be used`,
  )
})

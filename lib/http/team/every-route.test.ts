import { createServer } from 'node:http'
import { once } from 'node:events'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { reaches } from '../route-spec'
import { ROUTES } from '../routes'
import { ended, makeBelongings, stateOf } from './belongings.test-support'
import { routeSamples } from './route-samples.test-support'
import { useTeamServer, visitor, withToken } from './team.test-support'

useTeamServer()

/** In the name and in every belonging of the people whose things the others aim at. */
const PLANTED = /planted/i
const KEYS = Object.keys(ROUTES)
/** A deletion follows all that needs the thing, and one of a part comes before that of the whole. */
const IN_ORDER = [
  ...KEYS.filter((key) => !key.startsWith('DELETE')),
  ...KEYS.filter((key) => key.startsWith('DELETE')).toSorted((a, b) => b.length - a.length),
]

/** Stands at the address that the samples name, which no project has listed. */
const reached = []
const outside = createServer((request, response) => response.end(String(reached.push(request.url))))
let admin, owners, url

/** Someone with one of everything, in a project. The ids for the admin's routes are those of `whom`. */
async function ownerIn(project, role, text, whom?) {
  const client = await withToken(text, role, project)
  const { person, project: id } = whom ?? client
  const token = await admin.ask('POST /api/tokens', {
    name: text,
    role: 'learner',
    project: client.project,
    person: client.person,
  })
  const invitation = await admin.ask('POST /api/invitations', { project: id, role: 'learner' })
  const ids = { url, person, project: id, token: token.id, invitation: invitation.id }
  return { client, things: { ...(await makeBelongings(client, text)), ...ids } }
}

beforeAll(async () => {
  await once(outside.listen(0, '127.0.0.1'), 'listening')
  url = `http://127.0.0.1:${outside.address().port}/`
  admin = await withToken('Ada', 'admin')
  owners = [await ownerIn('class', 'learner', 'planted learner'), await ownerIn('class', 'member', 'planted member')]
})
afterAll(() => {
  outside.close()
  expect(reached).toEqual([])
})

async function send(client, key, { params = {}, query, body } = {}, headers = {}) {
  const route = `${key.replace(/\{(\w+)\}/g, (_, name) => params[name])}?${new URLSearchParams(query)}`
  const response = await client.raw(route, body, { 'content-type': 'application/json', ...headers })
  return { status: response.status, text: await response.text() }
}

/** Checks that `work` leaves the owners' things as they were, and their running turns running. */
async function leavesAlone(work, aimedAt = owners.slice(0, 1)) {
  const states = () => Promise.all(owners.map(({ client, things }) => stateOf(client, things)))
  const before = await states()
  for (const { things } of aimedAt) await work(routeSamples(things))
  expect(await states()).toEqual(before)
  for (const [place, { things }] of owners.entries()) expect(before[place].runs).toContain(things.live)
}

test('every route has a sample that its schemas take', () => {
  const samples = routeSamples(owners[0].things)
  expect(KEYS).toEqual(expect.arrayContaining(Object.keys(samples)))
  for (const key of KEYS)
    for (const [part, absent] of Object.entries({ params: {}, query: {}, body: undefined })) {
      const [schema, given = absent] = [ROUTES[key][part], samples[key]?.[part]]
      expect
        .soft(schema?.safeParse?.(given).error?.message, `Add the ${part} of ${key} to routeSamples`)
        .toBeUndefined()
    }
})

test('only these routes answer someone who is signed out, and only a link shows anything', async () => {
  const open = KEYS.filter((key) => ROUTES[key].role === 'anyone')
  expect(open.join(', ')).toBe(
    'GET /api/me, POST /api/sign-in, GET /api/sign-in/callback, POST /api/sign-out, POST /api/join/preview, POST /api/join, POST /api/shared, GET /api/health',
  )
  await leavesAlone(async (samples) => {
    const asToken = visitor({ authorization: `Bearer ${samples['POST /api/shared'].body.secret}` })
    for (const key of KEYS)
      for (const client of [visitor(), asToken]) {
        const { status, text } = await send(client, key, samples[key])
        expect.soft(status === 401, key).toBe(!open.includes(key))
        expect.soft(PLANTED.test(text), key).toBe(key === 'POST /api/shared')
      }
  })
})

const PRIVATE = IN_ORDER.filter((key) => ROUTES[key].role !== 'anyone')

test('a learner is answered as in a project that holds nothing else', async () => {
  const [learner, alone] = [await withToken('Lee', 'learner', 'class'), await withToken('Lou', 'learner', 'empty')]
  const comparable = ({ status, text }) => ({ status, text: text.replace(/"version":\d+|project \\"\w+/g, '') })
  await leavesAlone(async (samples) => {
    for (const key of PRIVATE.filter((each) => !samples[each]?.makes)) {
      const answer = await send(learner, key, samples[key])
      expect.soft(comparable(answer), key).toEqual(comparable(await send(alone, key, samples[key])))
      expect.soft(answer.text, key).not.toMatch(PLANTED)
      expect.soft(answer.status, key).toBeLessThan(500)
      if (!reaches('learner', ROUTES[key].role)) expect.soft(answer.status, key).toBe(403)
    }
  }, owners)
  await leavesAlone(async (samples) => {
    for (const key of PRIVATE.filter((each) => samples[each]?.makes))
      expect.soft((await send(learner, key, samples[key])).text, key).not.toMatch(PLANTED)
  })
})

test.for(['learner', 'member', 'admin'])(
  'a token as %s of another project reaches nothing of this one',
  async (role) => {
    const stranger = await withToken(`Strange ${role}`, role, `${role}'s`)
    // An admin manages the whole server's people and projects.
    const keys = PRIVATE.filter(
      (key) => role !== 'admin' || !(ROUTES[key].team && /people|projects|invitations|tokens/.test(key)),
    )
    await leavesAlone(async (samples) => {
      for (const key of keys.filter((each) => role !== 'admin' || !samples[each]?.reachesOut)) {
        const { status, text } = await send(stranger, key, samples[key])
        expect.soft(text, key).not.toMatch(PLANTED)
        expect.soft(status, key).toBeLessThan(500)
        if (!reaches(role, ROUTES[key].role)) expect.soft(status, key).toBe(403)
        const naming = await send(stranger, key, samples[key], { 'turnscope-project': owners[0].client.project })
        expect.soft(naming.status, key).toBe(404)
      }
    })
  },
)

test.for(['learner', 'member', 'admin'])(
  'as %s, exactly the routes up to that role work on one’s own things',
  async (role) => {
    const spare = await withToken(`Spare for ${role}`, 'learner', `Spare for ${role}`)
    const { client, things } = await ownerIn(`${role}'s own`, role, `planted own ${role}`, spare)
    const samples = routeSamples(things)
    const showing = []
    for (const key of IN_ORDER.filter((each) => each !== 'GET /api/health')) {
      const [sample = {}, isAllowed] = [samples[key], reaches(role, ROUTES[key].role)]
      if (isAllowed && sample.reachesOut) continue
      const { status, text } = await send(client, key, sample)
      expect
        .soft(status, `${key}: ${text.slice(0, 200)}`)
        .toBe(isAllowed ? (sample.status ?? ROUTES[key].status ?? 200) : 403)
      if (status === 202 && key.includes('/experiments')) await ended(client, JSON.parse(text).id)
      if (PLANTED.test(text)) showing.push(key)
    }
    // So the other tests would see the planted text if it leaked.
    expect(showing.length).toBeGreaterThan(15)
  },
)

import { expect, test } from 'vitest'
import { secretOf } from './browser.test-support'
import { useTeamServer, visitor, withToken } from './team.test-support'

useTeamServer()

test('a tab that was left open does not act as the next person to sign in', async () => {
  const [left, next] = [await withToken('Left', 'learner'), await withToken('Next', 'learner')]
  const statusAs = ({ person }) => next.status('GET /api/runs', undefined, { 'turnscope-person': person })
  expect([await statusAs(left), await statusAs(next)]).toEqual([401, 200])
})

test('the pages are told what a person cannot delete', async () => {
  const [ada, ben, cleo] = [
    await withToken('Ada', 'member'),
    await withToken('Ben', 'member'),
    await withToken('Cleo', 'learner'),
  ]
  const protectedFrom = async (person, kind) => (await person.ask(`GET /api/project/protected?kind=${kind}`)).ids
  await ada.ask('PUT /api/scenarios/given', { scenario: {} })
  await cleo.ask('PUT /api/scenarios/own', { scenario: {} })
  expect([await protectedFrom(ben, 'scenario'), await protectedFrom(cleo, 'scenario')]).toEqual([[], ['given']])

  const request = await ada.ask('GET /api/experiments/compare/sample')
  const { id } = await ada.ask('POST /api/experiments', { kind: 'compare', request, limit: { costUsd: 20 } })
  await ada.ask(`POST /api/experiments/${id}/cancel`)
  expect([await protectedFrom(ada, 'experiment'), await protectedFrom(ben, 'experiment')]).toEqual([[], [id]])
})

test('a teacher can tell two learners of one name apart', async () => {
  const { ask, project } = await withToken('Teacher', 'admin', 'Twins')
  const secret = secretOf(await ask('POST /api/invitations', { project, role: 'learner', uses: 3 }))
  for (const name of ['Sam', 'Pat', 'Sam']) await visitor().ask('POST /api/join', { secret, name })
  expect((await ask('GET /api/class')).learners.map(({ name }) => name)).toEqual(['Pat', 'Sam', 'Sam (2)'])
})

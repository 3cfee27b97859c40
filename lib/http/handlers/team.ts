import { newId } from '../../engine/lease'
import { callerOf } from '../../engine/team/caller'
import { invite, listInvitations, revokeInvitation, WAY_BACK_IN } from '../../engine/team/invitations'
import { listPeople } from '../../engine/team/people'
import { issueToken, listTokens, revokeToken } from '../../engine/team/tokens'
import type { Handlers } from '../handler'
import type { TEAM_ROUTES } from '../routes/team'
import { deleteProject, sharedTeam as team } from '../team/shared-team'
import { originOf } from '../team/presented'

export const handlers: Handlers<typeof TEAM_ROUTES> = {
  'GET /api/people': async () => ({ people: await listPeople(await team()) }),
  'PUT /api/people/{id}': async ({ params, body }) => (await team()).people.update(params.id, body),
  'DELETE /api/people/{id}': async ({ params }) => (await team()).people.remove(params.id),
  'POST /api/people/{id}/link': async ({ context, request, params }) =>
    invite(await team(), originOf(request), { person: params.id, issuer: callerOf(context).person.id }, WAY_BACK_IN),
  'DELETE /api/people/{id}/sessions': async ({ params }) => (await team()).credentials.endSessions(params.id),
  'GET /api/projects': async () => ({ projects: await (await team()).projects.list() }),
  'POST /api/projects': async ({ body }) => (await team()).projects.add({ id: newId(), ...body }),
  'PUT /api/projects/{id}': async ({ params, body }) => (await team()).projects.rename(params.id, body.name),
  'DELETE /api/projects/{id}': ({ params }) => deleteProject(params.id),
  'PUT /api/projects/{id}/people/{person}': async ({ params: { id, person }, body: { role } }) =>
    (await team()).projects.setRole({ project: id, person, role }),
  'DELETE /api/projects/{id}/people/{person}': async ({ params }) =>
    (await team()).projects.removePerson(params.id, params.person),
  'GET /api/invitations': async () => ({ invitations: await listInvitations(await team()) }),
  'POST /api/invitations': async ({ context, request, body: { project, role, ...terms } }) =>
    invite(await team(), originOf(request), { project, role, issuer: callerOf(context).person.id }, terms),
  'DELETE /api/invitations/{id}': async ({ params }) => revokeInvitation(await team(), params.id),
  'GET /api/tokens': async ({ context }) => ({ tokens: await listTokens(await team(), callerOf(context)) }),
  'POST /api/tokens': async ({ context, body }) => issueToken(await team(), callerOf(context), body),
  'DELETE /api/tokens/{id}': async ({ context, params }) => revokeToken(await team(), callerOf(context), params.id),
}

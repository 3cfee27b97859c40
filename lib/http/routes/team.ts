import { z } from 'zod'
import { Role } from '../../engine/team/caller'
import {
  Id,
  Link,
  LinkTerms,
  ListedInvitation,
  ListedPerson,
  ListedToken,
  Name,
  Project,
  ProjectRole,
} from '../../engine/team/team-schemas'
import { Done, type RouteTable } from '../route-spec'

const ADMIN = { role: 'admin', team: true } as const
const MEMBER = { role: 'member', team: true } as const
const params = z.object({ id: Id })
const Member = z.object({ id: Id, person: Id })
const Named = z.strictObject({ name: Name })

export const TEAM_ROUTES = {
  'GET /api/people': {
    summary: 'Lists the people, with their role in each project',
    answer: z.object({ people: z.array(ListedPerson) }),
    ...ADMIN,
  },
  'PUT /api/people/{id}': {
    summary: 'Renames a person, or says whether they are an admin. It answers 409 for the last admin',
    params,
    body: z.strictObject({ name: Name.optional(), admin: z.boolean().optional() }),
    answer: Done,
    ...ADMIN,
  },
  'DELETE /api/people/{id}': {
    summary: 'Removes a person with their sessions and tokens, and keeps their runs. It answers 409 for the last admin',
    params,
    answer: Done,
    ...ADMIN,
  },
  'POST /api/people/{id}/link': {
    summary: 'Gives a link that signs in as this person, once and within a day',
    params,
    answer: Link,
    ...ADMIN,
  },
  'DELETE /api/people/{id}/sessions': { summary: 'Signs a person out everywhere', params, answer: Done, ...ADMIN },
  'GET /api/projects': {
    summary: 'Lists the projects',
    answer: z.object({ projects: z.array(Project.extend({ createdAt: z.number() })) }),
    ...ADMIN,
  },
  'POST /api/projects': { summary: 'Adds a project', body: Named, answer: Project, ...ADMIN },
  'PUT /api/projects/{id}': { summary: 'Renames a project', params, body: Named, answer: Done, ...ADMIN },
  'DELETE /api/projects/{id}': { summary: 'Deletes a project with all that it holds', params, answer: Done, ...ADMIN },
  'PUT /api/projects/{id}/people/{person}': {
    summary: 'Adds a person to a project, or changes their role in it',
    params: Member,
    body: z.strictObject({ role: ProjectRole }),
    answer: Done,
    ...ADMIN,
  },
  'DELETE /api/projects/{id}/people/{person}': {
    summary: 'Takes a person out of a project, and revokes their tokens for it',
    params: Member,
    answer: Done,
    ...ADMIN,
  },
  'GET /api/invitations': {
    summary: 'Lists the invitations that can still be used',
    answer: z.object({ invitations: z.array(ListedInvitation) }),
    ...ADMIN,
  },
  'POST /api/invitations': {
    summary: 'Gives a link that admits `uses` people to a project within `days`',
    body: z.strictObject({ project: Id, role: Role, ...LinkTerms.shape }),
    answer: Link,
    ...ADMIN,
  },
  'DELETE /api/invitations/{id}': { summary: 'Revokes an invitation', params, answer: Done, ...ADMIN },
  'GET /api/tokens': {
    summary: 'Lists your tokens for this project, or for an admin all tokens',
    answer: z.object({ tokens: z.array(ListedToken) }),
    ...MEMBER,
  },
  'POST /api/tokens': {
    summary: 'Makes a bearer token, which is shown only now. An admin may name another person or project',
    body: z.strictObject({
      name: Name,
      role: Role.optional(),
      ingest: z.boolean().optional().describe('The token can only add runs.'),
      project: Id.optional(),
      person: Id.optional(),
    }),
    answer: z.object({ id: z.string(), token: z.string() }),
    ...MEMBER,
  },
  'DELETE /api/tokens/{id}': { summary: 'Revokes a token', params, answer: Done, ...MEMBER },
} satisfies RouteTable

import { ConflictError, ForbiddenError, InputError, NotFoundError } from '../../base/input-error'
import type { TeamStore } from '../../store/team/team-store'
import { newId } from '../lease'
import type { Caller, Role } from './caller'
import { isBelow } from './identify'
import { newSecret } from './secrets'
import type { ListedToken } from './team-schemas'

const MOST_TOKENS = 100

/** An admin sees every token. Anyone else sees their own in this project. */
export async function listTokens(team: TeamStore, caller: Caller): Promise<ListedToken[]> {
  const rows = await team.credentials.tokens()
  return rows
    .filter((row) => caller.role === 'admin' || (row.person === caller.person.id && row.project === caller.project.id))
    .map(({ person, personName, project, projectName, ...row }) => ({
      ...row,
      ingest: row.ingest === 1,
      person: { id: person, name: personName },
      project: { id: project, name: projectName },
    }))
}

interface TokenRequest {
  name: string
  role?: Role
  person?: string
  project?: string
  ingest?: boolean
}

/** A token acts as an admin only if that is asked for, since most are left in some program's environment. */
export async function issueToken(
  team: TeamStore,
  caller: Caller,
  asked: TokenRequest,
): Promise<{ id: string; token: string }> {
  const { name, ingest, person = caller.person.id, project = caller.project.id } = asked
  const isOwn = person === caller.person.id && project === caller.project.id
  if (caller.role !== 'admin' && (!isOwn || asked.role === 'admin'))
    throw new ForbiddenError(
      'Only an admin can make a token for another person or project, or one that acts as an admin.',
    )
  const holder = await team.people.get(person)
  const place = await team.projects.get(project)
  const held = (await team.projects.placesOf(person)).find(({ id }) => id === project)?.role
  if (!held) throw new InputError(`${holder.name} is not in the project "${place.name}". Add them first.`)
  const role = asked.role ?? (held === 'learner' ? held : 'member')
  if (isBelow(held, role)) throw new InputError(`${holder.name} is a ${held} there, and a token cannot act as more.`)
  const others = (await team.credentials.tokens()).filter((row) => row.person === person && row.project === project)
  if (others.length >= MOST_TOKENS)
    throw new ConflictError(`A person may have ${MOST_TOKENS} tokens in a project. Revoke one first.`)
  const id = newId()
  const { secret, digest } = newSecret('token')
  await team.credentials.add({ digest, id, person, project, role, name, ingest })
  return { id, token: secret }
}

export async function revokeToken(team: TeamStore, caller: Caller, id: string): Promise<void> {
  const isVisible = (await listTokens(team, caller)).some((token) => token.id === id)
  if (!isVisible) throw new NotFoundError(`There is no token with the id ${id}.`)
  await team.credentials.remove(id)
}

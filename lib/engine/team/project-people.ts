import type { Engine } from '../engine'
import type { Role } from './caller'
import type { Named } from './project-schemas'

/** Those who may enter the project, by name. An admin may enter any. */
export async function peopleIn({ storage, project }: Engine): Promise<(Named & { role: Role })[]> {
  const team = await storage.team()
  const [people, memberships] = await Promise.all([team.people.list(), team.projects.memberships()])
  const roles = new Map(memberships.flatMap((each) => (each.project === project ? [[each.person, each.role]] : [])))
  return people
    .flatMap(({ id, name, admin }) => {
      const role: Role | undefined = admin ? 'admin' : roles.get(id)
      return role ? { id, name, role } : []
    })
    .toSorted((a, b) => a.name.localeCompare(b.name))
}

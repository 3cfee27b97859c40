import type { Engine } from '../engine'
import type { Role } from './caller'
import type { Named } from './project-schemas'

/** Those who may enter the project, by name. An admin may enter any. Namesakes are numbered in the order that they came. */
export async function peopleIn({ storage, project }: Engine): Promise<(Named & { role: Role })[]> {
  const team = await storage.team()
  const [people, memberships] = await Promise.all([team.people.list(), team.projects.memberships()])
  const roles = new Map(memberships.flatMap((each) => (each.project === project ? [[each.person, each.role]] : [])))
  const counts = new Map<string, number>()
  return people
    .toSorted((a, b) => a.createdAt - b.createdAt)
    .flatMap(({ id, name, admin }) => {
      const role: Role | undefined = admin ? 'admin' : roles.get(id)
      if (!role) return []
      const count = (counts.get(name) ?? 0) + 1
      counts.set(name, count)
      return { id, name: count > 1 ? `${name} (${count})` : name, role }
    })
    .toSorted((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }))
}

import type { TeamStore } from '../../store/team/team-store'
import type { ListedPerson } from './team-schemas'

export async function listPeople(team: TeamStore): Promise<ListedPerson[]> {
  const people = new Map<string, ListedPerson>()
  for (const person of await team.people.list()) people.set(person.id, { ...person, memberships: [] })
  for (const { person, ...membership } of await team.projects.memberships())
    people.get(person)?.memberships.push(membership)
  return [...people.values()]
}

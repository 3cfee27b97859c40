import type { Identity, Person } from './person'
import { PERSON_DEFAULTS } from './person-defaults'
import type { Scenario } from './scenario'

/** The signed-in person need not be listed in `people`, and then has the default tenant, role and segment. */
export const personOf = ({ people, user }: Scenario, id: unknown): Person | undefined =>
  people.find((person) => person.id === id) ??
  (user !== undefined && id === user ? { id: user, ...PERSON_DEFAULTS, private: [] } : undefined)

export function identityOf(scenario: Scenario): Identity | null {
  const person = personOf(scenario, scenario.user)
  if (!person) return null
  const { id: user, tenant, role, segment } = person
  return { user, tenant, role, segment, surface: scenario.surface }
}

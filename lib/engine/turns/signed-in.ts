import { Person } from '../../scenario/person'
import type { Scenario } from '../../scenario/scenario'
import type { Caller } from '../team/caller'

interface Asking {
  caller?: Caller
}

/** A person can choose their name, and so it never tells who they are. */
export const userOf = ({ person }: Caller): string => person.email ?? person.id

/** A scenario with `identity: sign-in`, as the caller runs it. Their entry in `people` keeps only its segment and private text. */
export function signedIn({ caller }: Asking, scenario: Scenario): Scenario {
  if (!caller || scenario.identity !== 'sign-in') return scenario
  const user = userOf(caller)
  const written = scenario.people.find(({ id }) => id === user)
  const { person, project, role } = caller
  const own = Person.parse({ ...written, id: user, name: person.name, tenant: project.name, role })
  return { ...scenario, user, people: [...scenario.people.filter(({ id }) => id !== user), own] }
}

/** Who approved or answered, for the audit trail. */
export const operatorOf = ({ caller }: Asking, { user = 'someone' }: Scenario, via: string): string =>
  `${caller ? `${caller.person.name} (${userOf(caller)})` : user} via ${via}`

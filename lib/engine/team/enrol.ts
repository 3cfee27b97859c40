import { InputError } from '../../base/input-error'
import { utcDayOf } from '../../base/utc-day'
import type { StoredPerson } from '../../store/team/people'
import type { TeamStore } from '../../store/team/team-store'
import { newId } from '../lease'
import type { Role } from './caller'
import { isBelow } from './identify'
import { newSecret } from './secrets'

const CAME = { provider: 'signed in through the provider', link: 'joined by a link', command: 'added by this command' }

export const describePerson = ({ id, name, email, via, createdAt }: StoredPerson): string =>
  `${id}  ${name}${email ? ` <${email}>` : ''}, ${CAME[via]} on ${utcDayOf(createdAt)}`

export const namesakes = (people: StoredPerson[], name: string): StoredPerson[] =>
  people.filter((person) => person.name.toLowerCase() === name.toLowerCase())

interface Enrolled {
  token: string
  person: string
  project: string
  /** Says who was taken, if the name could have meant someone else. */
  remark?: string
}

/**
 * The `token` command. Anyone can give themselves any name, so a name never raises the rights of someone who came by a link
 * or the provider: that takes their id.
 */
export async function enrol(
  team: TeamStore,
  { name, id, role, project, ingest }: { name?: string; id?: string; role: Role; project: string; ingest?: boolean },
): Promise<Enrolled> {
  const { secret, digest } = newSecret('token')
  let remark: string | undefined
  const ids = await team.enrol({
    project: { id: newId(), name: project },
    role,
    token: { digest, id: newId(), name: 'Command line', ingest },
    async choose(people, placesOf) {
      if (name === undefined) {
        const person = people.find((each) => each.id === id)
        if (person) return person
        throw new InputError(`There is no person with the id ${id}.`)
      }
      const all = namesakes(people, name)
      if (all.length === 0) return { id: newId(), name, via: 'command' }
      const ours = all.filter(({ via }) => via === 'command')
      const [person, another] = ours.length > 0 ? ours : all
      const held =
        person && (await placesOf(person.id)).find((each) => each.name.toLowerCase() === project.toLowerCase())
      if (!person || another || (ours.length === 0 && (!held || isBelow(held.role, role))))
        throw new InputError(
          `Anyone can call themselves "${name}". Pick one of these with --person ID, or give another name:\n${all.map(describePerson).join('\n')}`,
        )
      if (all.length > 1 || ours.length === 0) remark = `The token is for ${describePerson(person)}.`
      return person
    },
  })
  return { token: secret, ...ids, remark }
}

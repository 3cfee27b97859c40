import type { Database } from '../sql/database'
import { addCredential, type NewCredential } from './credentials'
import { addPerson, listPeople, type NewPerson, type StoredPerson } from './people'
import { admit, ensureProject, type Place, placesOf } from './projects'

export interface Enrolment {
  project: { id: string; name: string }
  role: Place['role']
  /** Picks one of the people, or describes a new one. If it throws, nothing is changed. */
  choose(people: StoredPerson[], placesOf: (person: string) => Promise<Place[]>): Promise<StoredPerson | NewPerson>
  token: Pick<NewCredential, 'digest' | 'id' | 'name' | 'ingest'>
}

/** Adds a person, a project and a token in one transaction, so that two commands at once make each only once. */
export const enrol = (db: Database, enrolment: Enrolment): Promise<{ person: string; project: string }> =>
  db.write(async (tx) => {
    const { role, token } = enrolment
    const chosen = await enrolment.choose(await listPeople(tx), (person) => placesOf(tx, person))
    const person = 'createdAt' in chosen ? chosen.id : await addPerson(tx, chosen)
    const { id: project } = await ensureProject(tx, enrolment.project)
    await admit(tx, person, project, role)
    await addCredential(tx, { ...token, person, project, role })
    return { person, project }
  })

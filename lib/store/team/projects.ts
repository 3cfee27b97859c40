import { ConflictError, NotFoundError } from '../../base/input-error'
import type { Database, Queries } from '../sql/database'
import { batchedRows } from '../sql/in-batches'
import { findPerson } from './people'
import { revoking } from './server-state'

export const PROJECT_TABLES = [
  `CREATE TABLE projects (id TEXT PRIMARY KEY, name TEXT NOT NULL, folded_name TEXT NOT NULL UNIQUE, created_at BIGINT NOT NULL)`,
  `INSERT INTO projects (id, name, folded_name, created_at) VALUES ('default', 'default', 'default', 0)`,
  `CREATE TABLE memberships (
    person TEXT NOT NULL, project TEXT NOT NULL, role TEXT NOT NULL, created_at BIGINT NOT NULL, PRIMARY KEY (person, project)
  )`,
]

export interface StoredProject {
  id: string
  name: string
  createdAt: number
}
type Named = Pick<StoredProject, 'id' | 'name'>

/** An admin is an admin of the whole server, so that role is the person's and not a membership's. */
export interface Membership {
  person: string
  project: string
  role: 'member' | 'learner'
}

export type Place = Named & { role: Membership['role'] | 'admin' }

const COLUMNS = 'id, name, created_at AS "createdAt"'

async function findProject(db: Queries, id: string): Promise<StoredProject> {
  const row = await db.one<StoredProject>(`SELECT ${COLUMNS} FROM projects WHERE id = ?`, id)
  if (!row) throw new NotFoundError(`There is no project with the id ${id}.`)
  return row
}

const findNamed = (db: Queries, name: string) =>
  db.one<Named>('SELECT id, name FROM projects WHERE folded_name = ?', name.toLowerCase())

const taken = ({ name }: Named) => new ConflictError(`There is already a project named "${name}".`)

/** The project of that name, which is this one if there was none. */
export async function ensureProject(tx: Queries, { id, name }: Named): Promise<Named> {
  const sql = 'INSERT INTO projects (id, name, folded_name, created_at) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING'
  await tx.change(sql, id, name, name.toLowerCase(), Date.now())
  return (await findNamed(tx, name)) ?? { id, name }
}

const JOIN = `INSERT INTO memberships (person, project, role, created_at) VALUES (?, ?, ?, ?)
  ON CONFLICT (person, project) DO UPDATE SET role = excluded.role`

/** Gives a person at least this role in a project. It never lowers one. */
export async function admit(tx: Queries, person: string, project: string, role: Place['role']): Promise<void> {
  if (role === 'admin') await tx.change('UPDATE people SET admin = 1 WHERE id = ?', person)
  const asMember = role === 'learner' ? role : 'member'
  await tx.change(`${JOIN} WHERE memberships.role = 'learner'`, person, project, asMember, Date.now())
}

/** The projects that a person may enter: those that they joined, in that order, and for an admin all the others. */
const PLACES = `SELECT people.id AS key, projects.id, projects.name,
    CASE WHEN people.admin = 1 THEN 'admin' ELSE memberships.role END AS role
  FROM people CROSS JOIN projects
  LEFT JOIN memberships ON memberships.person = people.id AND memberships.project = projects.id
  WHERE people.id IN ? AND (people.admin = 1 OR memberships.role IS NOT NULL)
  ORDER BY memberships.created_at NULLS LAST, projects.created_at, projects.id`

export const placesOf = (db: Queries, person: string): Promise<Place[]> => db.all(PLACES, [person])

export const projectsOf = (db: Database) => ({
  list: () => db.all<StoredProject>(`SELECT ${COLUMNS} FROM projects ORDER BY created_at, id`),
  get: (id: string) => findProject(db, id),
  placesOf: batchedRows<Place>(db, PLACES),
  memberships: () => db.all<Membership>('SELECT person, project, role FROM memberships ORDER BY created_at, project'),
  ensure: (project: Named) => db.write((tx) => ensureProject(tx, project)),
  async add(project: Named): Promise<Named> {
    const stored = await db.write((tx) => ensureProject(tx, project))
    if (stored.id !== project.id) throw taken(stored)
    return stored
  },
  rename: (id: string, name: string): Promise<void> =>
    db.write(async (tx) => {
      await findProject(tx, id)
      const namesake = await findNamed(tx, name)
      if (namesake && namesake.id !== id) throw taken(namesake)
      await tx.change('UPDATE projects SET name = ?, folded_name = ? WHERE id = ?', name, name.toLowerCase(), id)
    }),
  remove: (id: string) =>
    revoking(db, async (tx) => {
      await findProject(tx, id)
      for (const table of ['credentials', 'memberships', 'invitations', 'grants', 'lent_spend', 'shares'])
        await tx.change(`DELETE FROM ${table} WHERE project = ?`, id)
      await tx.change('DELETE FROM projects WHERE id = ?', id)
    }),
  setRole: ({ person, project, role }: Membership) =>
    revoking(db, async (tx) => {
      await findPerson(tx, person)
      await findProject(tx, project)
      await tx.change(JOIN, person, project, role, Date.now())
    }),
  /** Their tokens go too, so that being added again does not revive them. */
  removePerson: (project: string, person: string) =>
    revoking(db, async (tx) => {
      await findPerson(tx, person)
      await findProject(tx, project)
      for (const table of ['credentials', 'memberships', 'shares'])
        await tx.change(`DELETE FROM ${table} WHERE person = ? AND project = ?`, person, project)
    }),
})

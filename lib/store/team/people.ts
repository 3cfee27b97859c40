import { ConflictError, NotFoundError } from '../../base/input-error'
import type { Database, Queries } from '../sql/database'
import { revoking } from './server-state'

export const PEOPLE_TABLES = [
  `CREATE TABLE people (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, email TEXT, admin BIGINT NOT NULL DEFAULT 0, via TEXT NOT NULL,
    identity TEXT UNIQUE, created_at BIGINT NOT NULL
  )`,
]

export interface StoredPerson {
  id: string
  name: string
  email?: string
  admin: boolean
  /** How they first came: through the provider, by an invitation link, or by the `token` command. */
  via: 'provider' | 'link' | 'command'
  createdAt: number
}

/** `identity` is the provider's issuer and subject. */
export type NewPerson = Pick<StoredPerson, 'id' | 'name' | 'email' | 'via'> & { identity?: string }

type Row = Omit<StoredPerson, 'email' | 'admin'> & { email: string | null; admin: number }

const COLUMNS = 'id, name, email, admin, via, created_at AS "createdAt"'

const personOf = ({ email, admin, ...row }: Row): StoredPerson => ({
  ...row,
  email: email ?? undefined,
  admin: admin === 1,
})

export async function findPerson(db: Queries, id: string): Promise<StoredPerson> {
  const row = await db.one<Row>(`SELECT ${COLUMNS} FROM people WHERE id = ?`, id)
  if (!row) throw new NotFoundError(`There is no person with the id ${id}.`)
  return personOf(row)
}

export const listPeople = async (db: Queries): Promise<StoredPerson[]> =>
  (await db.all<Row>(`SELECT ${COLUMNS} FROM people ORDER BY created_at, id`)).map(personOf)

/** Gives the person's id. One whom the provider has named before keeps theirs, and takes the new name and address. */
export async function addPerson(tx: Queries, { id, name, email, via, identity }: NewPerson): Promise<string> {
  const row = await tx.one<{ id: string }>(
    `INSERT INTO people (id, name, email, via, identity, created_at) VALUES (?, ?, ?, ?, ?, ?)
     ON CONFLICT (identity) DO UPDATE SET name = excluded.name, email = excluded.email RETURNING id`,
    id,
    name,
    email ?? null,
    via,
    identity ?? null,
    Date.now(),
  )
  return row?.id ?? id
}

/** The links that an admin gave out end with their office, or they could let themselves back in. */
async function demote(tx: Queries, { id, name, admin }: StoredPerson): Promise<void> {
  if (!admin) return
  if (!(await tx.one('SELECT id FROM people WHERE admin = 1 AND id <> ? LIMIT 1', id)))
    throw new ConflictError(`${name} is the last admin. Make someone else an admin first.`)
  await tx.change('UPDATE people SET admin = 0 WHERE id = ?', id)
  await tx.change('DELETE FROM invitations WHERE issuer = ?', id)
}

export const peopleOf = (db: Database) => ({
  list: () => listPeople(db),
  get: (id: string) => findPerson(db, id),
  add: (person: NewPerson) => db.write((tx) => addPerson(tx, person)),
  hasAdmin: async () => (await db.one('SELECT id FROM people WHERE admin = 1 LIMIT 1')) !== undefined,
  update: (id: string, { name, admin }: { name?: string; admin?: boolean }) =>
    revoking(db, async (tx) => {
      const person = await findPerson(tx, id)
      if (admin === false) await demote(tx, person)
      const isAdmin = Number(admin ?? person.admin)
      await tx.change('UPDATE people SET name = ?, admin = ? WHERE id = ?', name ?? person.name, isAdmin, id)
    }),
  remove: (id: string) =>
    revoking(db, async (tx) => {
      await demote(tx, await findPerson(tx, id))
      for (const table of ['credentials', 'memberships', 'invitations', 'shares'])
        await tx.change(`DELETE FROM ${table} WHERE person = ?`, id)
      await tx.change('DELETE FROM people WHERE id = ?', id)
    }),
})

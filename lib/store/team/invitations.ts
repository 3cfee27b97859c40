import type { Database, Queries } from '../sql/database'
import { addCredential, type NewCredential } from './credentials'
import { addPerson, type NewPerson } from './people'
import { admit, type Place, placesOf } from './projects'

/** An invitation has a project and a role, or else a person, for whom it is a way back in. */
export const INVITATION_TABLES = [
  `CREATE TABLE invitations (
    digest TEXT PRIMARY KEY, id TEXT NOT NULL UNIQUE, project TEXT, role TEXT, person TEXT, issuer TEXT,
    uses BIGINT NOT NULL, used BIGINT NOT NULL DEFAULT 0, created_at BIGINT NOT NULL, expires_at BIGINT NOT NULL
  )`,
]

export interface NewInvitation {
  digest: string
  id: string
  project?: string
  role?: Place['role']
  person?: string
  /** The admin who made it, unless the command line did. */
  issuer?: string
  uses: number
  expiresAt: number
}

export interface InvitationRow {
  id: string
  project: string | null
  projectName: string | null
  role: Place['role'] | null
  person: string | null
  personName: string | null
  uses: number
  used: number
  createdAt: number
  expiresAt: number
}

/** Who follows a link: someone who is signed in, or a newcomer who gave a name. `session` is for whoever has none yet. */
export interface Joiner {
  signedIn?: string
  newcomer: () => NewPerson
  session: Omit<NewCredential, 'person'>
}

const SELECT = `SELECT invitations.id, project, projects.name AS "projectName", role, person, people.name AS "personName",
    uses, used, invitations.created_at AS "createdAt", expires_at AS "expiresAt"
  FROM invitations LEFT JOIN projects ON projects.id = project LEFT JOIN people ON people.id = person
  WHERE expires_at > ?`

const find = (db: Queries, digest: string) => db.one<InvitationRow>(`${SELECT} AND digest = ?`, Date.now(), digest)

/** Whether the link has nothing to give this person, as when they open it a second time. */
async function hasAlready(db: Queries, { person, project, role }: InvitationRow, signedIn?: string): Promise<boolean> {
  if (!signedIn || person) return person === signedIn
  const held = (await placesOf(db, signedIn)).find(({ id }) => id === project)?.role
  return held !== undefined && (held === role || held === 'admin' || role === 'learner')
}

export const invitationsOf = (db: Database) => ({
  listOpen: () => db.all<InvitationRow>(`${SELECT} AND used < uses ORDER BY invitations.created_at`, Date.now()),
  /** A link that is used up still opens for those whom it has nothing to give. */
  async findOpen(digest: string, signedIn?: string): Promise<InvitationRow | undefined> {
    const found = await find(db, digest)
    return found && (found.used < found.uses || (await hasAlready(db, found, signedIn))) ? found : undefined
  },
  add: ({ digest, id, project, role, person, issuer, uses, expiresAt }: NewInvitation) =>
    db.write(async (tx) => {
      await tx.change('DELETE FROM invitations WHERE expires_at <= ?', Date.now())
      const sql = `INSERT INTO invitations (digest, id, project, role, person, issuer, uses, created_at, expires_at)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`
      const optional = [project, role, person, issuer].map((value) => value ?? null)
      await tx.change(sql, digest, id, ...optional, uses, Date.now(), expiresAt)
    }),
  remove: async (id: string) => (await db.write((tx) => tx.change('DELETE FROM invitations WHERE id = ?', id))) > 0,
  /** Spends one use and admits one person, or does neither. Says whether the new session was begun. */
  redeem: (digest: string, { signedIn, newcomer, session }: Joiner) =>
    db.write(async (tx): Promise<{ project: string | null; isNewSession: boolean } | undefined> => {
      const found = await find(tx, digest)
      if (!found) return undefined
      const { project, role } = found
      if (await hasAlready(tx, found, signedIn)) return { project, isNewSession: false }
      if (found.used >= found.uses) return undefined
      const person = found.person ?? signedIn ?? (await addPerson(tx, newcomer()))
      await tx.change('UPDATE invitations SET used = used + 1 WHERE digest = ?', digest)
      if (project && role) await admit(tx, person, project, role)
      if (person !== signedIn) await addCredential(tx, { ...session, person })
      return { project, isNewSession: person !== signedIn }
    }),
})

import type { Database, Queries } from '../sql/database'
import { batchedRows } from '../sql/in-batches'
import type { Place } from './projects'
import { revoking } from './server-state'

/** A session expires and has no project. A bearer token has a project, a name and a role, and lasts until it is revoked. */
export const CREDENTIAL_TABLES = [
  `CREATE TABLE credentials (
    digest TEXT PRIMARY KEY, id TEXT NOT NULL UNIQUE, person TEXT NOT NULL, project TEXT, role TEXT, name TEXT,
    ingest BIGINT NOT NULL, created_at BIGINT NOT NULL, expires_at BIGINT
  )`,
]

export interface NewCredential {
  digest: string
  id: string
  person: string
  project?: string
  /** The most that a token may act as. */
  role?: Place['role']
  name?: string
  /** The token can only send OTLP. */
  ingest?: boolean
  expiresAt?: number
}

export interface Credential {
  id: string
  person: string
  personName: string
  email: string | null
  via: string
  project: string | null
  role: Place['role'] | null
  ingest: 0 | 1
  expiresAt: number | null
  /** The server's count when this was read. */
  revocations: number
}

export interface TokenRow {
  id: string
  name: string
  role: Place['role']
  person: string
  personName: string
  project: string
  projectName: string
  ingest: 0 | 1
  createdAt: number
}

export async function addCredential(tx: Queries, added: NewCredential): Promise<void> {
  const { digest, id, person, project = null, role = null, name = null, ingest = false, expiresAt = null } = added
  const now = Date.now()
  await tx.change('DELETE FROM credentials WHERE expires_at <= ?', now)
  const sql = `INSERT INTO credentials (digest, id, person, project, role, name, ingest, created_at, expires_at)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`
  await tx.change(sql, digest, id, person, project, role, name, Number(ingest), now, expiresAt)
}

function finder(db: Database): (digest: string) => Promise<Credential | undefined> {
  const withDigest = batchedRows<Credential>(
    db,
    `SELECT digest AS key, credentials.id, person, people.name AS "personName", email, via, project, role, ingest,
       expires_at AS "expiresAt", (SELECT revocations FROM server_state) AS revocations
     FROM credentials JOIN people ON people.id = person WHERE digest IN ?`,
  )
  return async (digest) => (await withDigest(digest)).find(({ expiresAt }) => (expiresAt ?? Infinity) > Date.now())
}

export const credentialsOf = (db: Database) => ({
  add: (credential: NewCredential) => db.write((tx) => addCredential(tx, credential)),
  find: finder(db),
  tokens: () =>
    db.all<TokenRow>(
      `SELECT credentials.id, credentials.name, role, person, people.name AS "personName", project, ingest,
         projects.name AS "projectName", credentials.created_at AS "createdAt"
       FROM credentials JOIN people ON people.id = person JOIN projects ON projects.id = project
       ORDER BY credentials.created_at, credentials.id`,
    ),
  extend: (id: string, expiresAt: number) =>
    db.change('UPDATE credentials SET expires_at = ? WHERE id = ?', expiresAt, id),
  remove: (id: string) => revoking(db, (tx) => tx.change('DELETE FROM credentials WHERE id = ?', id)),
  endSessions: (person: string) =>
    revoking(db, (tx) => tx.change('DELETE FROM credentials WHERE person = ? AND project IS NULL', person)),
})

import type { Database } from '../sql/database'

export const SHARE_TABLES = [
  `CREATE TABLE shares (
    digest TEXT PRIMARY KEY, id TEXT NOT NULL UNIQUE, project TEXT NOT NULL, person TEXT NOT NULL, kind TEXT NOT NULL,
    target TEXT NOT NULL, created_at BIGINT NOT NULL
  )`,
  'CREATE INDEX shares_by_project ON shares (project)',
]

/** A read-only link to one thing, which `person` made. */
export interface StoredShare {
  id: string
  project: string
  person: string
  /** The person's. */
  name: string
  kind: 'run' | 'experiment' | 'spend'
  target: string
  createdAt: number
}

const SELECT = `SELECT shares.id, project, person, name, kind, target, shares.created_at AS "createdAt"
  FROM shares JOIN people ON people.id = person`

export const sharesOf = (db: Database) => ({
  add: (digest: string, { id, project, person, kind, target, createdAt }: Omit<StoredShare, 'name'>) =>
    db.write((tx) => {
      const sql =
        'INSERT INTO shares (digest, id, project, person, kind, target, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)'
      return tx.change(sql, digest, id, project, person, kind, target, createdAt)
    }),
  find: (digest: string) => db.one<StoredShare>(`${SELECT} WHERE digest = ?`, digest),
  /** Newest first. */
  inProject: (project: string) =>
    db.all<StoredShare>(`${SELECT} WHERE project = ? ORDER BY shares.created_at DESC, shares.id`, project),
  remove: (ids: readonly string[]) => db.write((tx) => tx.change('DELETE FROM shares WHERE id IN ?', ids)),
})

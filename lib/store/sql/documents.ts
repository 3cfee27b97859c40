import { ConflictError } from '../../base/input-error'
import type { Document, DocumentStore } from '../document-store'
import type { Database } from './database'
import type { Value } from './statement'

export const DOCUMENT_TABLES = [
  // A deleted document keeps its row, so that other tabs learn of it and its version is never used again.
  `CREATE TABLE documents (
    owner TEXT NOT NULL, kind TEXT NOT NULL, id TEXT NOT NULL, version BIGINT NOT NULL UNIQUE, body TEXT NOT NULL,
    PRIMARY KEY (owner, kind, id)
  )`,
]

export function documentStore(database: Database): DocumentStore {
  async function select(where: string, value: Value, owners = ['']): Promise<Document[]> {
    const sql = `SELECT * FROM documents WHERE ${where} AND owner IN ? ORDER BY version`
    const rows = await database.all<Document & { body: string }>(sql, value, owners)
    return rows.map((row) => ({ ...row, body: JSON.parse(row.body) }))
  }

  return {
    ofKind: (kind, owners) => select("kind = ? AND body <> 'null'", kind, owners),
    since: (version, owners) => select('version > ?', version, owners),
    put: ({ owner = '', kind, id, version, body }) =>
      database.write(async (tx) => {
        const [stored = { version: 0, deleted: true }, newest] = await Promise.all([
          tx.one<{ version: number; deleted: unknown }>(
            "SELECT version, body = 'null' AS deleted FROM documents WHERE owner = ? AND kind = ? AND id = ?",
            owner,
            kind,
            id,
          ),
          tx.one<{ version: number | null }>('SELECT MAX(version) AS version FROM documents'),
        ])
        if (version !== undefined && version !== stored.version && !(version === 0 && stored.deleted))
          throw new ConflictError(`That ${kind} was changed in another tab or by another program. Nothing was saved.`)
        const next = (newest?.version ?? 0) + 1
        tx.run(
          `INSERT INTO documents VALUES (?, ?, ?, ?, ?)
          ON CONFLICT (owner, kind, id) DO UPDATE SET version = excluded.version, body = excluded.body`,
          owner,
          kind,
          id,
          next,
          JSON.stringify(body),
        )
        return next
      }),
  }
}

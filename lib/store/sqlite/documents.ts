import { ConflictError } from '../../base/input-error'
import type { Database } from './database'
import type { Document, DocumentStore } from '../document-store'

export const DOCUMENT_TABLES = [
  // A deleted document keeps its row, so that other tabs learn of it and its version is never used again.
  `CREATE TABLE documents (
    kind TEXT NOT NULL, id TEXT NOT NULL, version BIGINT NOT NULL UNIQUE, body TEXT NOT NULL, PRIMARY KEY (kind, id)
  )`,
  "INSERT INTO documents SELECT 'scenario', id, ROW_NUMBER() OVER (ORDER BY id), body FROM scenarios",
  'DROP TABLE scenarios',
]

export function documentStore(database: Database): DocumentStore {
  const select = (where: string, value: string | number): Document[] =>
    database
      .all<Document & { body: string }>(`SELECT * FROM documents WHERE ${where} ORDER BY version`, value)
      .map((row) => ({ ...row, body: JSON.parse(row.body) }))

  return {
    ofKind: async (kind) => select("kind = ? AND body <> 'null'", kind),
    since: async (version) => select('version > ?', version),
    put: async ({ kind, id, version, body }) =>
      database.write((run) => {
        const [stored = { version: 0, deleted: 1 }] = database.all<{ version: number; deleted: number }>(
          "SELECT version, body = 'null' AS deleted FROM documents WHERE kind = ? AND id = ?",
          kind,
          id,
        )
        if (version !== undefined && version !== stored.version && !(version === 0 && stored.deleted))
          throw new ConflictError(`That ${kind} was changed in another tab or by another program. Nothing was saved.`)
        const next = (database.all<{ last: number }>('SELECT MAX(version) AS last FROM documents')[0]?.last ?? 0) + 1
        run(
          `INSERT INTO documents VALUES (?, ?, ?, ?)
          ON CONFLICT (kind, id) DO UPDATE SET version = excluded.version, body = excluded.body`,
          kind,
          id,
          next,
          JSON.stringify(body),
        )
        return next
      }),
  }
}

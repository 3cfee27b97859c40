import type { Database } from '../sql/database'
import { batchedRows } from '../sql/in-batches'

export const GRANT_TABLES = [
  `CREATE TABLE grants (project TEXT PRIMARY KEY, version BIGINT NOT NULL, body TEXT NOT NULL)`,
]

function reader(database: Database): (project: string) => Promise<{ version: number; body: unknown }> {
  const sql = 'SELECT project AS key, version, body FROM grants WHERE project IN ?'
  const rowsOf = batchedRows<{ version: number; body: string }>(database, sql)
  return async (project) => {
    const [{ version, body } = { version: 0, body: '{}' }] = await rowsOf(project)
    return { version, body: JSON.parse(body) }
  }
}

/** Each project's grants, as JSON with a version. */
export const grantStore = (database: Database) => ({
  of: reader(database),

  /** False if the stored version is another than the one that was edited. */
  async put(project: string, edited: number, body: unknown): Promise<boolean> {
    const changed = await database.change(
      `INSERT INTO grants (project, version, body) VALUES (?, 1, ?)
       ON CONFLICT (project) DO UPDATE SET version = grants.version + 1, body = excluded.body WHERE grants.version = ?`,
      project,
      JSON.stringify(body),
      edited,
    )
    return changed > 0
  },
})

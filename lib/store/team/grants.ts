import type { Database } from '../sql/database'

export const GRANT_TABLES = [
  `CREATE TABLE grants (project TEXT PRIMARY KEY, version BIGINT NOT NULL, body TEXT NOT NULL)`,
]

/** Each project's grants, as JSON with a version. */
export const grantStore = (database: Database) => ({
  async of(project: string): Promise<{ version: number; body: unknown }> {
    const sql = 'SELECT version, body FROM grants WHERE project = ?'
    const { version = 0, body = '{}' } = (await database.one<{ version: number; body: string }>(sql, project)) ?? {}
    return { version, body: JSON.parse(body) }
  },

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

import type { Database } from './database'

/** One entry per version of the database. A released entry is never edited. */
const MIGRATIONS = [
  [
    `CREATE TABLE runs (
      id TEXT PRIMARY KEY,
      created_at BIGINT NOT NULL,
      event_count INTEGER NOT NULL,
      lease_until BIGINT,
      cancel_requested INTEGER NOT NULL DEFAULT 0,
      listing TEXT NOT NULL
    )`,
    'CREATE INDEX runs_by_age ON runs (created_at, id)',
    'CREATE INDEX runs_by_lease ON runs (lease_until) WHERE lease_until IS NOT NULL',
    'CREATE TABLE events (run_id TEXT NOT NULL, seq INTEGER NOT NULL, body TEXT NOT NULL, PRIMARY KEY (run_id, seq))',
    'CREATE TABLE scenarios (id TEXT PRIMARY KEY, body TEXT NOT NULL)',
  ],
]

export function migrate(database: Database): void {
  const version = () => database.all<{ user_version: number }>('PRAGMA user_version')[0]?.user_version ?? 0
  if (version() > MIGRATIONS.length) throw new Error('it was written by a newer Turnscope')
  if (version() === MIGRATIONS.length) return
  database.write((run) => {
    // Read again under the lock: another process may have just done this.
    for (const sql of MIGRATIONS.slice(version()).flat()) run(sql)
    run(`PRAGMA user_version = ${MIGRATIONS.length}`)
  })
}

import type { EditStore } from '../edit-store'
import type { Statement } from './connect'
import type { Database } from './database'

export const EDIT_TABLES = [
  'CREATE TABLE proxy_edits (id TEXT PRIMARY KEY, value BLOB NOT NULL, until BIGINT NOT NULL)',
  'CREATE INDEX proxy_edits_by_time ON proxy_edits (until)',
]

/** An edit that is read often is written once a day. */
const RENEWAL_MS = 86_400_000
const AMONG = 'id IN (SELECT value FROM json_each(?))'
const EXPIRED = 'SELECT id FROM proxy_edits WHERE until < ? LIMIT 100'

export function editStore(database: Database): EditStore {
  let waiting = 0

  /** While another process is writing, changes wait their turn on the writer's thread, in their order. */
  async function change(statements: Statement[]): Promise<void> {
    try {
      if (waiting === 0) return database.writeNow((write) => statements.forEach((statement) => write(...statement)))
    } catch {
      // If waiting does not help, the thread fails too, and says why.
    }
    waiting++
    await database.writeOnThread(statements).finally(() => waiting--)
  }

  return {
    async read(ids, until) {
      const rows = database.all<{ id: string; value: Uint8Array; until: number }>(
        `SELECT * FROM proxy_edits WHERE ${AMONG} AND until >= ?`,
        JSON.stringify(ids),
        Date.now(),
      )
      const due = rows.filter((row) => row.until < until - RENEWAL_MS).map(({ id }) => id)
      // If this fails, the next read tries again.
      if (due.length > 0)
        change([[`UPDATE proxy_edits SET until = ? WHERE ${AMONG}`, until, JSON.stringify(due)]]).catch(() => {})
      return new Map(rows.map(({ id, value }) => [id, value]))
    },
    write: (id, value, until) =>
      change([
        [`DELETE FROM proxy_edits WHERE id IN (${EXPIRED})`, Date.now()],
        [
          'INSERT INTO proxy_edits VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET value = excluded.value, until = excluded.until',
          id,
          value,
          until,
        ],
      ]),
  }
}

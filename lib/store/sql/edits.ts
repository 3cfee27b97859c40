import type { EditStore } from '../edit-store'
import type { Database, Transaction } from './database'
import type { Statement } from './statement'

export const EDIT_TABLES = [
  'CREATE TABLE proxy_edits (id TEXT PRIMARY KEY, value BLOB NOT NULL, until BIGINT NOT NULL)',
  'CREATE INDEX proxy_edits_by_time ON proxy_edits (until)',
]

/** An edit that is read often is written once a day. */
const RENEWAL_MS = 86_400_000
const EXPIRED = 'SELECT id FROM proxy_edits WHERE until < ? LIMIT 100'

export function editStore(database: Database): EditStore {
  let waiting = 0

  /** While another process is writing, changes wait their turn on the writer's thread, in their order. */
  async function change(statements: Statement[]): Promise<void> {
    const now = (tx: Transaction) => statements.forEach((statement) => tx.run(...statement))
    try {
      if (waiting === 0) return await database.write(now, { impatient: true })
    } catch {
      // If waiting does not help, the thread fails too, and says why.
    }
    waiting++
    await database.writeApart(statements).finally(() => waiting--)
  }

  return {
    async read(ids, until) {
      const rows = await database.all<{ id: string; value: Uint8Array; until: number }>(
        'SELECT * FROM proxy_edits WHERE id IN ? AND until >= ?',
        ids,
        Date.now(),
      )
      const due = rows.filter((row) => row.until < until - RENEWAL_MS).map(({ id }) => id)
      // If this fails, the next read tries again.
      if (due.length > 0) change([['UPDATE proxy_edits SET until = ? WHERE id IN ?', until, due]]).catch(() => {})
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

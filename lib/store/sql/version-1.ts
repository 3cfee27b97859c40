import type { Version1Store } from '../store'
import type { Database, Transaction } from './database'

export function removeHeldTraces(tx: Transaction, ids: readonly string[]): void {
  tx.run('DELETE FROM traces WHERE id IN ?', ids)
  tx.run('DELETE FROM spans WHERE trace IN ?', ids)
}

export const version1Store = (database: Database): Version1Store => ({
  async importedRuns() {
    const sql = `SELECT listing FROM runs WHERE revision IS NOT NULL AND digest IS NULL AND revision NOT LIKE 'file.%'`
    return (await database.all<{ listing: string }>(sql)).map(({ listing }) => JSON.parse(listing))
  },
  heldTraces: () => database.ids('SELECT id FROM traces ORDER BY last_at'),
  heldSpans: (trace, after) =>
    database.all('SELECT id AS key, body FROM spans WHERE trace = ? AND id > ? ORDER BY id LIMIT 50', trace, after),
  removeTrace: (trace) => database.write((tx) => removeHeldTraces(tx, [trace])),
})

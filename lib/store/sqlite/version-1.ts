import type { Write } from './connect'
import type { Database } from './database'
import type { Version1Store } from '../store'

export function removeHeldTrace(write: Write, id: string): void {
  if (write('DELETE FROM traces WHERE id = ?', id)) write('DELETE FROM spans WHERE trace = ?', id)
}

export const version1Store = (database: Database): Version1Store => ({
  importedRuns: async () =>
    database
      .all<{ listing: string }>(
        `SELECT listing FROM runs WHERE revision IS NOT NULL AND digest IS NULL AND revision NOT LIKE 'file.%'`,
      )
      .map(({ listing }) => JSON.parse(listing)),
  heldTraces: async () => database.ids('SELECT id FROM traces ORDER BY last_at'),
  heldSpans: async (trace, after) =>
    database.all('SELECT id AS key, body FROM spans WHERE trace = ? AND id > ? ORDER BY id LIMIT 50', trace, after),
  removeTrace: async (trace) => database.write((write) => removeHeldTrace(write, trace)),
})

import { chunksOf } from '../../../../base/chunks-of'
import { pause } from '../../../../base/pause'
import type { RunStore } from '../../../run-store'
import type { Database } from '../../database'
import { KEYS_PER_QUERY } from './find-runs'
import { experimentRunsCondition } from './run-conditions'

export const ownerReader = (database: Database): Pick<RunStore, 'ownersOf' | 'runsByOwner'> => ({
  async ownersOf(ids) {
    const owners = new Map<string, string>()
    for (const some of chunksOf(ids, KEYS_PER_QUERY)) {
      await pause()
      const rows = await database.all<{ id: string; owner: string }>('SELECT id, owner FROM runs WHERE id IN ?', some)
      for (const { id, owner } of rows) owners.set(id, owner)
    }
    return owners
  },
  runsByOwner: () =>
    database.all(
      `SELECT owner, COUNT(*) AS runs, MAX(created_at) AS "lastRunAt" FROM runs
      WHERE owner <> '' AND ${experimentRunsCondition({})} GROUP BY owner`,
    ),
})

import { chunksOf } from '../../../../base/chunks-of'
import { pause } from '../../../../base/pause'
import type { RunStore } from '../../../run-store'
import type { Database } from '../../database'
import { changedAnnotations, readAnnotations } from '../annotations'
import { readLabels } from '../label-sql'
import { type Reindexed, reindexRuns } from './reindex-runs'
import { findRun, findRuns, noteChange } from '../run-rows'

const RUNS_PER_WRITE = 500

export const runAnnotator = (database: Database): Pick<RunStore, 'annotations' | 'annotate'> => ({
  async annotations(id) {
    const json = (await findRun(database, id))?.annotations
    return json ? readAnnotations(json) : undefined
  },

  async annotate(ids, change) {
    for (const some of chunksOf(ids, RUNS_PER_WRITE)) {
      await pause()
      await database.write(async (tx) => {
        const changes: Reindexed[] = []
        for (const stored of (await findRuns(tx, some)).values()) {
          const annotations = changedAnnotations(stored.annotations, change)
          if (annotations === stored.annotations) continue
          tx.run('UPDATE runs SET annotations = ? WHERE run = ?', annotations, stored.run)
          changes.push({ stored: { ...stored, annotations }, labels: readLabels(stored.labels) })
        }
        await reindexRuns(tx, changes)
        if (changes.length > 0) noteChange(tx)
      })
    }
  },
})

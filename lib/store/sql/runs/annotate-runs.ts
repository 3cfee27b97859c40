import { chunksOf } from '../../../base/chunks-of'
import { pause } from '../../../base/pause'
import type { RunStore } from '../../run-store'
import type { Database } from '../database'
import { changedAnnotations, readAnnotations } from './annotations'
import { findRun, findRuns, noteChange, readLabels, relabel } from './run-rows'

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
        for (const stored of (await findRuns(tx, some)).values()) {
          const annotations = changedAnnotations(stored.annotations, change)
          if (annotations === stored.annotations) continue
          tx.run('UPDATE runs SET annotations = ? WHERE run = ?', annotations, stored.run)
          relabel(tx, { ...stored, annotations }, readLabels(stored.labels))
          noteChange(tx)
        }
      })
    }
  },
})

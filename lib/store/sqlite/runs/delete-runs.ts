import { chunksOf } from '../../../base/chunks-of'
import { pause } from '../../../base/pause'
import type { Store } from '../../store'
import type { Write } from '../connect'
import { removeConversation } from '../conversations'
import type { Database } from '../database'
import { deleteInSlices } from '../in-slices'
import { removeHeldTrace } from '../version-1'
import { replaceModelCalls } from './model-calls'
import { removeRequests } from './recordings'
import { findRun, noteChange, removeRun } from './run-rows'
import { purgeStep } from './search-index'
import { discard, isSweepDue, sweep } from './staging'

/** Their events are swept before the next are removed, which makes room on a full disk. */
const RUNS_PER_SWEEP = 200

export function runDeleter(database: Database): Pick<Store, 'deleteRuns' | 'recover'> {
  function* remove(write: Write, ids: string[]): Generator<void, number> {
    let count = 0
    for (const id of ids) {
      const stored = findRun(database, id)
      removeConversation(write, id)
      removeHeldTrace(write, id)
      removeRequests(write, id)
      if (!stored) continue
      removeRun(write, stored)
      discard(write, stored.run)
      replaceModelCalls(database, write, [stored.run], [])
      noteChange(write)
      count++
      yield
    }
    if (count > 0) write('UPDATE changes SET purge_due = 1')
    yield* sweep(database, write)
    return count
  }

  /**
   * `purge` also wipes deleted words from the search index, and gives their room back to the disk. All of this takes room
   * first, so on a full disk it waits for a later `recover`.
   */
  async function cleanUp({ purge }: { purge: boolean }): Promise<void> {
    if (database.isLowOnDisk()) return
    if (isSweepDue(database)) await deleteInSlices(database, (write) => sweep(database, write))
    if (!purge) return
    for (let first = true; purgeStep(database, first); first = false) await pause()
    while (database.shrink()) await pause()
  }

  return {
    async deleteRuns(ids) {
      let count = 0
      for (const some of chunksOf(ids, RUNS_PER_SWEEP)) {
        await pause()
        count += await deleteInSlices(database, (write) => remove(write, some))
      }
      if (count > 0) await cleanUp({ purge: true })
      return count
    },
    recover: async () => cleanUp({ purge: database.all('SELECT 1 FROM changes WHERE purge_due').length > 0 }),
  }
}

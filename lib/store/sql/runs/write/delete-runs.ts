import { chunksOf } from '../../../../base/chunks-of'
import { pause } from '../../../../base/pause'
import type { Store } from '../../../store'
import { removeConversations } from '../../conversations'
import type { Database, Transaction } from '../../database'
import { deleteInSlices } from '../../in-slices'
import { changeSums } from '../../sums/change-sums'
import { removeHeldTraces } from '../../version-1'
import { replaceModelCalls } from '../model-calls'
import { purger } from './purge'
import { removeRequests } from '../request-rows'
import { findRuns, noteChange, removeRuns } from '../run-rows'
import { discard, sweep } from './staging'

/** Their events are swept before the next are removed, which makes room on a full disk. */
const RUNS_PER_SWEEP = 200
const RUNS_PER_STEP = { usual: 50, lowOnDisk: 1 }

/** Takes runs off the list, and leaves their events to be swept. Gives how many there were. */
export async function unlist(tx: Transaction, ids: readonly string[]): Promise<number> {
  const stored = [...(await findRuns(tx, ids)).values()]
  const keys = stored.map(({ run }) => run)
  removeConversations(tx, ids)
  removeHeldTraces(tx, ids)
  removeRequests(tx, ids)
  changeSums(tx, await removeRuns(tx, stored), [])
  discard(tx, keys)
  await replaceModelCalls(tx, keys, [])
  return keys.length
}

async function notGrown(tx: Transaction, ids: string[], eventCounts?: ReadonlyMap<string, number>): Promise<string[]> {
  if (!eventCounts) return ids
  const stored = await findRuns(tx, ids)
  return ids.filter((id) => stored.get(id)?.eventCount === eventCounts.get(id))
}

export function runDeleter(database: Database): Pick<Store, 'deleteRuns' | 'recover'> {
  const purge = purger(database)
  /** All of this takes room first, so on a full disk it waits for a later `recover`. */
  async function recover(): Promise<void> {
    if (database.isLowOnDisk()) return
    await sweep(database)
    await purge()
  }

  return {
    async deleteRuns(ids, eventCounts) {
      let count = 0
      for (const some of chunksOf(ids, RUNS_PER_SWEEP)) {
        await pause()
        const steps = chunksOf(some, RUNS_PER_STEP[database.isLowOnDisk() ? 'lowOnDisk' : 'usual'])
        await deleteInSlices(database, async (tx) => {
          const removed = await unlist(tx, await notGrown(tx, steps.shift() ?? [], eventCounts))
          if (removed > 0) {
            noteChange(tx)
            tx.run('UPDATE changes SET purge_due = purge_due + 1')
          }
          count += removed
          return steps.length > 0
        })
        await sweep(database)
      }
      if (count > 0) await recover()
      return count
    },
    recover,
  }
}

import { setTimeout as delay } from 'node:timers/promises'
import { pause } from '../../base/pause'
import type { Database, Transaction } from './database'

const SLICE_MS = 60
/** Long enough for another process that is waiting for the lock to get it now and then. */
const GAP_MS = 4

/**
 * Deletes in short transactions, so that others can read and write meanwhile. `step` does a little, and says whether there
 * is more to do. What it did may be committed after any step.
 */
export async function deleteInSlices(database: Database, step: (tx: Transaction) => Promise<boolean>): Promise<void> {
  async function slice(tx: Transaction): Promise<boolean> {
    const end = database.isLowOnDisk() ? 0 : performance.now() + SLICE_MS
    while (await step(tx)) if (performance.now() > end) return true
    return false
  }
  while (await database.write(slice, { freeing: true })) await (database.isLowOnDisk() ? pause() : delay(GAP_MS))
  while (database.isLowOnDisk() && (await database.shrink())) await pause()
}

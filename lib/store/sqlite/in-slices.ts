import { setTimeout as delay } from 'node:timers/promises'
import type { Write } from './connect'
import type { Database } from './database'
import { pause } from '../../base/pause'

const SLICE_MS = 60
/** Long enough for another process that is waiting for the lock to get it now and then. */
const GAP_MS = 4

/** Deletes in short transactions, so that others can read and write meanwhile. It may be committed at any `yield`. */
export async function deleteInSlices<T>(database: Database, work: (write: Write) => Generator<void, T>): Promise<T> {
  let steps: Generator<void, T> | undefined
  for (;;) {
    const { last, isLowOnDisk } = database.free((write, isLowOnDisk) => {
      steps ??= work(write)
      const end = isLowOnDisk ? 0 : performance.now() + SLICE_MS
      let step = steps.next()
      while (!step.done && performance.now() < end) step = steps.next()
      return { last: step, isLowOnDisk }
    })
    if (last.done) {
      while (database.isLowOnDisk() && database.shrink()) await pause()
      return last.value
    }
    await (isLowOnDisk ? pause() : delay(GAP_MS))
  }
}

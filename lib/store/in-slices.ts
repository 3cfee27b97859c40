import { setTimeout as delay } from 'node:timers/promises'
import type { Write } from './connect'
import type { Database } from './database'

const SLICE_MS = 60
/** Long enough for another process that is waiting for the lock to get it now and then. */
const GAP_MS = 4

/** Does long work in short transactions, so that others can read and write meanwhile. It may be committed at any `yield`. */
export async function inSlices<T>(database: Database, work: (write: Write) => Generator<void, T>): Promise<T> {
  let steps: Generator<void, T> | undefined
  for (;;) {
    const last = database.write((write) => {
      steps ??= work(write)
      const end = performance.now() + SLICE_MS
      let step = steps.next()
      while (!step.done && performance.now() < end) step = steps.next()
      return step
    })
    if (last.done) return last.value
    await delay(GAP_MS)
  }
}

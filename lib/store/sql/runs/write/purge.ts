import { pause } from '../../../../base/pause'
import type { Database } from '../../database'

/** Enough for an index of a few thousand runs. */
const STEPS_WAITED_FOR = 8

/**
 * Wipes deleted words from the search index, and gives their room back to the disk. That rewrites the whole index, so the
 * function given waits only for a small one, and a larger one is finished meanwhile. It stays due until it has been.
 */
export function purger(database: Database): () => Promise<void> {
  /** It counts the deletions, so that one made meanwhile starts the work again. */
  const due = async () => (await database.one<{ due: number }>('SELECT purge_due AS due FROM changes'))?.due

  async function purge(onLong: () => void): Promise<void> {
    for (let count = await due(); count; count = await due()) {
      for (let step = 0; await database.write((tx) => tx.dialect.search.purgeStep?.(tx, step === 0)); step++) {
        if (step === STEPS_WAITED_FOR) onLong()
        await pause()
      }
      await database.change('UPDATE changes SET purge_due = 0 WHERE purge_due = ?', count)
      while (await database.shrink()) await pause()
    }
  }

  let waited: Promise<void> | undefined
  return async () => {
    if (!(await due())) return
    await (waited ??= new Promise((resolve, reject) => {
      purge(resolve)
        .finally(() => (waited = undefined))
        .then(resolve, reject)
    }))
  }
}

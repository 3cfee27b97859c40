import type { Database } from '../database'
import { HOLD_IMAGE } from './images'
import { newKeys } from './run-rows'
import { holdLease, reserve } from './write/staging'
import type { ImageStore } from '../../store'

export const imageStore = (database: Database): ImageStore => ({
  stage() {
    let held: Promise<{ run: number; endLease: () => Promise<void> }> | undefined
    async function begin() {
      const run = await database.write(async (tx) => {
        const key = await newKeys(tx, 1)
        reserve(tx, [key])
        return key
      })
      return { run, endLease: holdLease(database, [run]) }
    }
    return {
      async add(digest, bytes) {
        // Held under the lock first, so that no sweep can remove the image between the two.
        const { run } = await (held ??= begin())
        await database.write((tx) => tx.run(HOLD_IMAGE, run, digest))
        await database.writeApart([['INSERT INTO images VALUES (?, ?) ON CONFLICT DO NOTHING', digest, bytes]])
      },
      close: async () => (await held)?.endLease(),
    }
  },
  bytesOf: async (digest) =>
    (await database.one<{ body: Uint8Array }>('SELECT body FROM images WHERE digest = ?', digest))?.body,
})

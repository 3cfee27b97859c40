import type { Database } from '../database'
import { HOLD_IMAGE } from './images'
import { newKeys } from './run-rows'
import { holdLease, reserve } from './staging'
import type { ImageStore } from '../../store'

export const imageStore = (database: Database): ImageStore => ({
  stage() {
    let held: { run: number; endLease: () => Promise<void> } | undefined
    function begin() {
      const run = database.write((write) => {
        const key = newKeys(database, write, 1)
        reserve(write, [{ run: key }])
        return key
      })
      return { run, endLease: holdLease(database, [{ run }]) }
    }
    return {
      add: (digest, bytes) =>
        database.writeOnThread([
          [HOLD_IMAGE, (held ??= begin()).run, digest],
          ['INSERT INTO images VALUES (?, ?) ON CONFLICT DO NOTHING', digest, bytes],
        ]),
      close: async () => held?.endLease(),
    }
  },
  bytesOf: async (digest) =>
    database.all<{ body: Uint8Array }>('SELECT body FROM images WHERE digest = ?', digest)[0]?.body,
})

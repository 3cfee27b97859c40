import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { beforeAll, describe } from 'vitest'
import { createDatabase, embeddedStorage, SERVER } from '../postgres/postgres.test-support'
import { connectStorage, openStorage } from '../storage'

const OPENERS = {
  async SQLite() {
    const folder = mkdtempSync(join(tmpdir(), 'turnscope-'))
    return { storage: await openStorage(folder), remove: () => rmSync(folder, { recursive: true }) }
  },
  /** A real server where there is one, and otherwise PostgreSQL in this process. */
  async PostgreSQL() {
    if (!SERVER) return { storage: await embeddedStorage(), remove() {} }
    const { address, remove } = await createDatabase()
    return { storage: await connectStorage(address), remove }
  },
}

/** Declares the same tests for each dialect. Each call of `open` gives the store of a new project. */
export function onEachStore(declare) {
  describe.each(Object.keys(OPENERS))('%s', (name) => {
    let [storage, count] = [undefined, 0]
    beforeAll(async () => {
      const opened = await OPENERS[name]()
      storage = opened.storage
      return () => storage.close().then(opened.remove)
    })
    declare({ open: () => storage.project(`p${count++}`), storage: () => storage })
  })
}

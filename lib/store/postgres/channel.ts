import { randomUUID } from 'node:crypto'
import pg from 'pg'
import type { Databases } from '../sql/databases'
import { settingsOf } from './pool'

const RECONNECT_MS = 500

/** LISTEN and NOTIFY, on a connection of their own. It is made at first use, and again after it breaks. */
export function channelOf(address: string): Pick<Databases, 'notify' | 'listen' | 'close'> {
  const self = randomUUID()
  const listeners = new Set<(message: string) => void>()
  let client: pg.Client | undefined
  let isClosed = false

  function connected(): pg.Client | undefined {
    if (client || isClosed) return client
    const own = (client = new pg.Client(settingsOf(address)))
    function drop(): void {
      if (client !== own) return
      client = undefined
      own.end().catch(() => {})
      if (listeners.size > 0) setTimeout(connected, RECONNECT_MS).unref()
    }
    own.on('error', drop).on('end', drop)
    own.on('notification', ({ payload = '' }) => {
      if (!payload.startsWith(self)) for (const listener of listeners) listener(payload.slice(self.length))
    })
    own.connect().catch(drop)
    own.query('SET synchronous_commit = off; LISTEN turnscope').catch(drop)
    return own
  }

  return {
    notify: (message) =>
      void connected()
        ?.query("SELECT pg_notify('turnscope', $1)", [self + message])
        .catch(() => {}),
    listen(listener) {
      listeners.add(listener)
      connected()
      return () => void listeners.delete(listener)
    },
    async close() {
      isClosed = true
      await client?.end()
    },
  }
}

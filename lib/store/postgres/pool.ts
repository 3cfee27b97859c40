import { setTimeout as delay } from 'node:timers/promises'
import pg from 'pg'
import type { Send, WithConnection } from './database'
import { isUnreachable } from './explain'

const types = new pg.TypeOverrides()
for (const type of [pg.types.builtins.INT8, pg.types.builtins.NUMERIC]) types.setTypeParser(type, Number)

/** How long a request waits for a server that was there before, as through its restart. */
const PATIENCE_MS = 8000
const RETRY_MS = 200

export const settingsOf = (address: string): pg.ClientConfig => ({
  connectionString: address,
  fallback_application_name: 'turnscope',
  connectionTimeoutMillis: 10_000,
  keepAlive: true,
  keepAliveInitialDelayMillis: 10_000,
  // A process that hangs while it has a project's lock must not stop the others for good.
  idle_in_transaction_session_timeout: 30_000,
  pipeline: true,
  types,
})

/** Statements that are sent together leave in one packet. */
const senderOver =
  (client: pg.PoolClient): Send =>
  (sql, values) => {
    const socket = client.connection.stream
    socket.cork()
    process.nextTick(() => socket.uncork())
    return client.query<never>(sql, values)
  }

export function poolOf(address: string, max: number): { withConnection: WithConnection; close(): Promise<void> } {
  // A connection that breaks fails its statements, and is dropped from the pool.
  const pool = new pg.Pool({ ...settingsOf(address), max, allowExitOnIdle: true })
    .on('error', () => {})
    .on('connect', (client) => client.on('error', () => {}))
  const schemas = new WeakMap<pg.PoolClient, string>()
  let hasConnected = false

  async function connect(): Promise<pg.PoolClient> {
    for (const end = Date.now() + PATIENCE_MS; ; await delay(RETRY_MS))
      try {
        const client = await pool.connect()
        hasConnected = true
        return client
      } catch (error) {
        if (!hasConnected || !isUnreachable(error) || Date.now() > end) throw error
      }
  }

  return {
    async withConnection(schema, work) {
      const client = await connect()
      let isBroken = false
      try {
        // Compiling a statement to machine code takes longer than any of ours.
        if (schemas.get(client) !== schema) await client.query(`SET search_path = "${schema}"; SET jit = off`)
        schemas.set(client, schema)
        return await work(senderOver(client))
      } catch (error) {
        isBroken = isUnreachable(error)
        throw error
      } finally {
        client.release(isBroken)
      }
    },
    close: () => pool.end(),
  }
}

import { randomUUID } from 'node:crypto'
import pLimit from 'p-limit'
import pg from 'pg'
import { onTestFinished } from 'vitest'
import { storageOf } from '../storage'
import { schemasOf } from './databases'

/** A PostgreSQL server on which tests may make databases and users. */
export const SERVER = process.env.TURNSCOPE_TEST_DATABASE_URL

export async function query(address, sql) {
  const client = new pg.Client(address)
  await client.connect()
  return (await client.query(sql).finally(() => client.end())).rows
}

export async function createDatabase(options = '') {
  const name = `turnscope_test_${randomUUID().slice(0, 8)}`
  await query(SERVER, `CREATE DATABASE ${name} ${options}`)
  const address = Object.assign(new URL(SERVER), { pathname: name }).href
  return { address, remove: () => query(SERVER, `DROP DATABASE ${name} WITH (FORCE)`) }
}

/** The address of an empty database, for the length of one test. */
export async function newDatabase(options?) {
  const { address, remove } = await createDatabase(options)
  onTestFinished(remove)
  return address
}

/** PostgreSQL in this process. It has one connection, which is lent in turns. */
export async function embeddedStorage() {
  const { PGlite, types } = await import('@electric-sql/pglite')
  const database = await PGlite.create({ parsers: { [types.INT8]: Number, [types.NUMERIC]: Number } })
  const queue = pLimit(1)
  async function send(sql, values) {
    const { rows, affectedRows } = await database.query(sql, values)
    return { rows, rowCount: affectedRows }
  }
  const lend = (schema, work) => queue(() => send(`SET search_path = "${schema}"`).then(() => work(send)))
  const schemas = schemasOf('in memory', { projects: lend, team: lend })
  return storageOf({ ...schemas, notify() {}, listen: () => () => {}, close: () => database.close() }, false)
}

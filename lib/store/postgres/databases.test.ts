import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { InputError } from '../../base/input-error'
import { connectStorage } from '../storage'
import { newDatabase, query, SERVER } from './postgres.test-support'

async function connected(address) {
  const storage = await connectStorage(address)
  onTestFinished(() => storage.close())
  return storage
}

async function refusal(address) {
  const error = await connected(address)
    .then((storage) => storage.project())
    .catch((error) => error)
  expect(error).toBeInstanceOf(InputError)
  expect(error.message).not.toContain('hunter2')
  return error.message
}
const tables = (address) => query(address, "SELECT tablename FROM pg_tables WHERE schemaname LIKE 'turnscope%'")

test.each(['mysql://u:hunter2@127.0.0.1/db', 'host=127.0.0.1 password=hunter2', 'postgres://u:hunter2/x@127.0.0.1/db'])(
  '%s is refused as no PostgreSQL address, without its password',
  async (address) => expect(await refusal(address)).toMatch(/is not a PostgreSQL address\. Write postgres:/),
)

test('an address at which no PostgreSQL answers is named', async () => {
  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close())
  const place = `127.0.0.1:${server.address().port}/db`
  expect(await refusal(`postgres://u:hunter2@${place}`)).toMatch(new RegExp(`u@${place}: .*Check the host and port`))
})

describe.skipIf(!SERVER)('on a real server', () => {
  test('a database that does not exist, or is not UTF-8, is named', async () => {
    expect(await refusal(`${await newDatabase()}_absent`)).toMatch(/does not exist.*createdb/)
    const latin = await newDatabase("TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'")
    expect([await refusal(latin), await tables(latin)]).toEqual([expect.stringContaining('must be UTF8'), []])
  })

  test('a user without the right to make a schema is told so, and can use one that they are given', async () => {
    const username = `user_${randomUUID().slice(0, 8)}`
    await query(SERVER, `CREATE USER ${username} PASSWORD 'hunter2'`)
    onTestFinished(() => query(SERVER, `DROP USER ${username}`))
    const address = await newDatabase()
    const theirs = Object.assign(new URL(address), { username, password: 'hunter2' }).href
    expect([await refusal(theirs), await tables(address)]).toEqual([
      expect.stringMatching(/permission denied.*owner/),
      [],
    ])
    await query(address, `CREATE SCHEMA turnscope AUTHORIZATION ${username}`)
    expect(await (await (await connected(theirs)).project()).count({})).toBe(0)
  })

  test('several that start together migrate once, and a newer schema is refused', async () => {
    const address = await newDatabase()
    await Promise.all([1, 2, 3].map(async () => (await connected(address)).project()))
    expect(await query(address, 'SELECT version FROM turnscope.changes')).toHaveLength(1)
    await query(address, 'UPDATE turnscope.schema_version SET version = 99')
    expect(await refusal(address)).toMatch(/newer Turnscope\. Nothing was changed/)
    expect(await query(address, 'SELECT version FROM turnscope.schema_version')).toEqual([{ version: 99 }])
  })

  test('of several that race for a run, one wins each event, and each hears the others', async () => {
    const address = await newDatabase()
    const storages = await Promise.all([1, 2, 3].map(() => connected(address)))
    const stores = await Promise.all(storages.map((storage) => storage.project()))
    for (let seq = 0; seq < 20; seq++) {
      const append = (store) =>
        store.append([{ type: 'turn-resumed', seq, at: 0 }], { listing: { id: 'a', createdAt: 0 }, leaseUntil: null })
      const outcomes = await Promise.allSettled(stores.map(append))
      expect(outcomes.filter(({ status }) => status === 'fulfilled')).toHaveLength(1)
    }
    const heard = storages.map(() => new Set())
    storages.forEach((storage, index) => storage.listen((message) => heard[index].add(message)))
    await vi.waitFor(() => {
      storages[0].notify('hello')
      expect(heard.map(({ size }) => size)).toEqual([0, 1, 1])
    }, 30_000)
  })
})

import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { temporaryFolder } from '../../engine/runs/runs.test-support'
import { InputError } from '../../base/input-error'
import { openDatabase } from './database'

const FIRST = ['CREATE TABLE notes (text TEXT)']
const SECOND = ['ALTER TABLE notes ADD COLUMN tag TEXT']
const newFile = () => join(temporaryFolder(), 'test.db')

async function open(file = newFile(), migrations = [FIRST], busyMs?) {
  const database = await openDatabase(file, migrations, busyMs)
  onTestFinished(() => database.close())
  return database
}
const add = (database, text) => database.change('INSERT INTO notes (text) VALUES (?)', text)
const notes = (database) => database.ids('SELECT text AS id FROM notes')
const pragma = async (database, name) => Object.values(await database.one(`PRAGMA ${name}`))[0]

test('opens with a write-ahead log and a busy timeout, and waits for the disk only in a durable write', async () => {
  const database = await open()
  expect([await pragma(database, 'journal_mode'), await pragma(database, 'busy_timeout')]).toEqual(['wal', 10_000])
  expect(await pragma(database, 'fullfsync')).toBe(1)
  const levels = await Promise.all(
    [false, true, false].map((durable) => database.write((tx) => pragma(tx, 'synchronous'), { durable })),
  )
  expect(levels).toEqual([1, 2, 1])
})

test('SQLite has the fix for corruption when several connections write and checkpoint', async () => {
  const [{ version }] = await (await open()).all('SELECT sqlite_version() AS version')
  expect(version.localeCompare('3.51.3', 'en', { numeric: true })).toBeGreaterThanOrEqual(0)
})

test('a write holds the lock from its start, and writes after a busy one are still committed', async () => {
  const file = newFile()
  const [holder, waiter] = [await open(file), await open(file, [FIRST], 0)]
  await holder.write(() => expect(add(waiter, 'lost')).rejects.toThrow(/Another process is writing/))
  await add(waiter, 'kept')
  expect(await notes(holder)).toEqual(['kept'])
})

test('a read leaves no statement open, so it sees later writes and blocks no checkpoint', async () => {
  const file = newFile()
  const [reader, writer] = [await open(file), await open(file)]
  await add(writer, 'one')
  await add(writer, 'two')
  expect(await reader.all('SELECT text FROM notes LIMIT 1')).toHaveLength(1)
  await add(writer, 'three')
  await writer.shrink()
  expect(statSync(`${file}-wal`).size).toBe(0)
  expect(await notes(reader)).toHaveLength(3)
})

test('a write that throws leaves nothing behind', async () => {
  const database = await open()
  const failing = database.write(
    (tx) => {
      tx.run("INSERT INTO notes VALUES ('half')")
      throw new Error('no')
    },
    { durable: true },
  )
  await expect(failing).rejects.toThrow('no')
  await add(database, 'whole')
  expect([await notes(database), await pragma(database, 'synchronous')]).toEqual([['whole'], 1])
})

test('a full disk says what to do and loses nothing', async () => {
  const database = await open()
  await add(database, 'before')
  await database.all('PRAGMA max_page_count = 5')
  await expect(add(database, 'x'.repeat(100_000))).rejects.toThrow(/disk is full.*Free some space/)
  await add(database, 'after')
  expect(await notes(database)).toEqual(['before', 'after'])
})

test('closing leaves everything in the one file', async () => {
  const file = newFile()
  const database = await openDatabase(file, [FIRST])
  await add(database, 'marker')
  await database.close()
  expect(readFileSync(file, 'latin1')).toContain('marker')
  expect(existsSync(`${file}-wal`) ? statSync(`${file}-wal`).size : 0).toBe(0)
})

test('an older database is brought up to date with its rows, or not changed at all', async () => {
  const file = newFile()
  await add(await open(file), 'old')
  await expect(openDatabase(file, [FIRST, [...SECOND, 'NOT SQL']])).rejects.toThrow('Cannot open the database')
  expect(await (await open(file, [FIRST, SECOND])).all('SELECT * FROM notes')).toEqual([{ text: 'old', tag: null }])
})

async function closedFile(migrations, last = 'SELECT 1') {
  const file = newFile()
  const database = await openDatabase(file, migrations)
  for (let row = 0; row < 20; row++) await add(database, 'x'.repeat(2000))
  await database.all(last)
  await database.close()
  return readFileSync(file)
}

test.each([
  ['newer', () => closedFile([FIRST, SECOND]), /newer Turnscope/],
  ['newer and has no log', () => closedFile([FIRST, SECOND], 'PRAGMA journal_mode = DELETE'), /newer Turnscope/],
  ['not a database', async () => Buffer.from('Dear diary, '.repeat(1000)), /not a database/],
  ['cut short', async () => (await closedFile([FIRST])).subarray(0, 6000), /malformed/],
])('a file that is %s is refused and left untouched', async (_, make, reason) => {
  const [folder, bytes] = [temporaryFolder(), await make()]
  const file = join(folder, 'test.db')
  writeFileSync(file, bytes)
  const error = await openDatabase(file, [FIRST]).catch((error) => error)
  expect(error).toBeInstanceOf(InputError)
  expect(error.message).toMatch(reason)
  expect(error.message).toContain('It was left as it is.')
  expect(readFileSync(file).equals(bytes)).toBe(true)
  expect(readdirSync(folder).filter((name) => name.endsWith('-wal') && statSync(join(folder, name)).size > 0)).toEqual(
    [],
  )
})

test('damage that is found later is named too', async () => {
  const file = newFile()
  writeFileSync(file, (await closedFile([FIRST])).fill(0xff, 8192, 12_288))
  const database = await open(file)
  await expect(notes(database)).rejects.toThrow(/Cannot use the database.*malformed.*TURNSCOPE_HOME/)
})

test('transactions on the other thread keep their order, and one that fails leaves nothing', async () => {
  const database = await open()
  const note = (text) => ['INSERT INTO notes (text) VALUES (?)', text]
  const writes = [[note('a')], [note('lost'), ['INSERT INTO missing VALUES (1)']], [note('b')]]
  const results = await Promise.allSettled(writes.map((statements) => database.writeApart(statements)))
  expect(results.map(({ reason }) => reason?.message)).toEqual([undefined, 'no such table: missing', undefined])
  await add(database, 'c')
  expect(await notes(database)).toEqual(['a', 'b', 'c'])
})

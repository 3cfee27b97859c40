import pLimit from 'p-limit'
import { DataFolderError, InputError, messageOf } from '../../base/input-error'
import { type Database, queriesOf, type Transaction, type WriteOptions } from '../sql/database'
import type { Statement } from '../sql/statement'
import { connect, type Connection } from './connect'
import { SQLITE } from './dialect'
import { isDiskNearlyFull, keepReserve, releaseReserve } from './disk-space'
import { writerThread } from './writer-thread'

/** `secure_delete` overwrites what is deleted. Without `fullfsync`, macOS does not wait for the drive itself. */
const PRAGMAS = 'PRAGMA synchronous = NORMAL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON'
const PAGES_PER_SHRINK = { usual: 1000, lowOnDisk: 20 }
const WAL_TRIES = 100
const ELSEWHERE = 'It was left as it is. Set TURNSCOPE_HOME to use another data folder.'

const ADVICE: [RegExp, string][] = [
  [/disk is full|disk I\/O/, 'What was stored is safe. Free some space on that disk and try again.'],
  [/locked|busy/i, 'Another process is writing to it. Try again in a moment.'],
  [/malformed|not a database|corrupt/, ELSEWHERE],
]

const pragma = (connection: Connection, name: string): number =>
  connection.all<Record<string, number>>(`PRAGMA ${name}`)[0]?.[name] ?? 0

/** Rewrites a file that was made unable to shrink. If there is no room for that now, the next start tries again. */
function enableShrinking(connection: Connection, file: string): void {
  if (pragma(connection, 'auto_vacuum') > 0 || isDiskNearlyFull(file)) return
  try {
    connection.exec('PRAGMA auto_vacuum = INCREMENTAL; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)')
  } catch {
    // The file is as it was, and its unused pages are used again.
  }
}

/** Two first starts race for the switch to WAL, and SQLite does not wait for that lock by itself. */
async function switchToWal(connection: Connection): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      return connection.exec('PRAGMA journal_mode = WAL')
    } catch (error) {
      if (tries === WAL_TRIES || !/locked|busy/i.test(String(error))) throw error
      await new Promise((resolve) => setTimeout(resolve, 20))
    }
  }
}

function wrap(connection: Connection, file: string, busyMs: number): Database {
  const writer = writerThread({ file, pragmas: `PRAGMA busy_timeout = ${busyMs}; ${PRAGMAS}` })

  function explain(error: unknown): never {
    const advice = !(error instanceof InputError) && ADVICE.find(([sign]) => sign.test(messageOf(error)))
    throw advice
      ? new Error(`Cannot use the database ${file}: ${messageOf(error)}. ${advice[1]}`, { cause: error })
      : error
  }
  /** Moves the write-ahead log into the file and empties it, unless another process is using it just now. */
  const emptyLog = () =>
    connection.exec(`PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = ${busyMs}`)

  function needRoom(): void {
    if (isDiskNearlyFull(file)) throw new Error('the disk is full, or nearly so')
  }

  const tx: Transaction = {
    ...queriesOf({
      dialect: SQLITE,
      now: () => Date.now(),
      all: async (...statement) => connection.all(...statement),
      change: async (...statement) => connection.change(...statement),
    }),
    run: (...statement) => void connection.change(...statement),
  }

  async function transact<T>(work: (tx: Transaction) => T | Promise<T>, { durable, impatient, freeing }: WriteOptions) {
    const isCramped = freeing && isDiskNearlyFull(file)
    if (!freeing) needRoom()
    if (isCramped) releaseReserve(file)
    // Overwriting what is deleted would fill the log. Those pages are cut off the file right afterwards.
    if (isCramped) connection.exec('PRAGMA secure_delete = FAST')
    if (durable) connection.exec('PRAGMA synchronous = FULL')
    if (impatient) connection.exec('PRAGMA busy_timeout = 0')
    try {
      connection.begin()
      const result = await work(tx)
      connection.exec('COMMIT')
      return result
    } finally {
      connection.rollBack()
      if (impatient) connection.exec(`PRAGMA busy_timeout = ${busyMs}`)
      if (durable || isCramped) connection.exec(PRAGMAS)
      if (isCramped) emptyLog()
    }
  }

  // There is one connection, so whatever else it did during a transaction would become part of that.
  const queue = pLimit(1)
  const inTurn = <T>(work: () => T | Promise<T>) => queue(work).catch(explain)
  const write: Database['write'] = (work, options = {}) => inTurn(() => transact(work, options))

  async function shrink(): Promise<boolean> {
    const before = pragma(connection, 'freelist_count')
    const pages = PAGES_PER_SHRINK[isDiskNearlyFull(file) ? 'lowOnDisk' : 'usual']
    await transact(() => connection.exec(`PRAGMA incremental_vacuum(${pages})`), { freeing: true })
    const after = pragma(connection, 'freelist_count')
    if (after > 0 && after < before) return true
    emptyLog()
    keepReserve(file)
    return false
  }

  return {
    ...queriesOf({
      dialect: SQLITE,
      now: () => Date.now(),
      all: <Row>(...statement: Statement) => inTurn(() => connection.all<Row>(...statement)),
      change: (...statement) => write(() => connection.change(...statement)),
    }),
    write,
    writeApart: (statements) => inTurn(needRoom).then(() => writer.write(statements).catch(explain)),
    isLowOnDisk: () => isDiskNearlyFull(file),
    shrink: () => inTurn(shrink),
    close: () =>
      queue(() => {
        writer.close()
        // The other thread's connection may outlive this one, so closing alone could leave the log behind.
        try {
          emptyLog()
        } catch {
          // On a full disk the log stays, and the next start reads it.
        }
        connection.close()
        keepReserve(file)
      }),
  }
}

/** `migrations` has one list of statements per version. A newer or damaged file is refused before anything is written. */
export async function openDatabase(file: string, migrations: readonly string[][], busyMs = 10_000): Promise<Database> {
  let connection: Connection | undefined
  try {
    // Even reading needs room, for the index of the log.
    if (isDiskNearlyFull(file)) releaseReserve(file)
    const opened = (connection = connect(file))
    opened.exec(`PRAGMA busy_timeout = ${busyMs}`)
    const version = () => {
      const found = pragma(opened, 'user_version')
      if (found <= migrations.length) return found
      throw new Error('it was written by a newer Turnscope')
    }
    const isCurrent = version() === migrations.length
    await switchToWal(opened)
    opened.exec(PRAGMAS)
    enableShrinking(opened, file)
    const database = wrap(opened, file, busyMs)
    if (!isCurrent)
      opened.write(() => {
        // Read again under the lock: another process may have just done this.
        for (const sql of migrations.slice(version()).flat()) opened.change(sql)
        opened.change(`PRAGMA user_version = ${migrations.length}`)
      })
    keepReserve(file)
    return database
  } catch (error) {
    connection?.close()
    const advice = ADVICE.find(([sign]) => sign.test(messageOf(error)))?.[1] ?? ELSEWHERE
    throw new DataFolderError(`Cannot open the database ${file}: ${messageOf(error)}. ${advice}`)
  }
}

import { DataFolderError, InputError, messageOf } from '../../base/input-error'
import { connect, type Connection, type Statement, type Write } from './connect'
import { isDiskNearlyFull, keepReserve, releaseReserve } from './disk-space'
import { writerThread } from './writer-thread'

export interface Database extends Pick<Connection, 'all'> {
  /** The `id` of each row. */
  ids(...statement: Statement): string[]
  /** One statement as a transaction of its own. */
  change: Write
  /** `durable` returns only once the disk has the commit. */
  write<T>(work: (run: Write) => T, durable?: boolean): T
  /** As `write`, but it fails at once if another process is writing. Waiting would hold up this whole process. */
  writeNow<T>(work: (run: Write) => T): T
  /** A write that deletes, and so may use the last of the disk. It should do very little while `isLowOnDisk`. */
  free<T>(work: (run: Write, isLowOnDisk: boolean) => T): T
  /** Whether only `free` and `shrink` can write. */
  isLowOnDisk(): boolean
  /** One short step of giving unused pages back to the disk. True while more steps are needed. */
  shrink(): boolean
  /** One transaction on another thread, so that this one goes on meanwhile. */
  writeOnThread(statements: Statement[]): Promise<void>
  /** Moves the write-ahead log into the file and empties it, unless another process is using it just now. */
  emptyLog(): void
  close(): void
}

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
  function explained<T>(work: () => T): T {
    try {
      return work()
    } catch (error) {
      return explain(error)
    }
  }
  const emptyLog = () =>
    connection.exec(`PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = ${busyMs}`)

  function needRoom(): void {
    if (isDiskNearlyFull(file)) throw new Error('the disk is full, or nearly so')
  }
  function free<T>(work: (run: Write, isLowOnDisk: boolean) => T): T {
    if (!isDiskNearlyFull(file)) return connection.write((run) => work(run, false))
    releaseReserve(file)
    // Overwriting what is deleted would fill the log. Those pages are cut off the file right afterwards.
    connection.exec('PRAGMA secure_delete = FAST')
    try {
      return connection.write((run) => work(run, true))
    } finally {
      connection.exec(PRAGMAS)
      emptyLog()
    }
  }
  function shrink(): boolean {
    const [before, after] = free((_, isLowOnDisk) => {
      const unused = pragma(connection, 'freelist_count')
      connection.exec(`PRAGMA incremental_vacuum(${PAGES_PER_SHRINK[isLowOnDisk ? 'lowOnDisk' : 'usual']})`)
      return [unused, pragma(connection, 'freelist_count')] as const
    })
    if (after > 0 && after < before) return true
    emptyLog()
    keepReserve(file)
    return false
  }

  const database: Database = {
    all: (...statement) => explained(() => connection.all(...statement)),
    ids: (...statement) => database.all<{ id: string }>(...statement).map(({ id }) => id),
    change: (...statement) => database.write((write) => write(...statement)),
    write: (work, durable = false) =>
      explained(() => {
        needRoom()
        if (durable) connection.exec('PRAGMA synchronous = FULL')
        try {
          return connection.write(work)
        } finally {
          if (durable) connection.exec('PRAGMA synchronous = NORMAL')
        }
      }),
    writeNow(work) {
      connection.exec('PRAGMA busy_timeout = 0')
      try {
        return database.write(work)
      } finally {
        connection.exec(`PRAGMA busy_timeout = ${busyMs}`)
      }
    },
    free: (work) => explained(() => free(work)),
    isLowOnDisk: () => isDiskNearlyFull(file),
    shrink: () => explained(shrink),
    async writeOnThread(statements) {
      explained(needRoom)
      await writer.write(statements).catch(explain)
    },
    emptyLog: () => explained(emptyLog),
    close() {
      writer.close()
      // The other thread's connection may outlive this one, so closing alone could leave the log behind.
      try {
        emptyLog()
      } catch {
        // On a full disk the log stays, and the next start reads it.
      }
      connection.close()
      keepReserve(file)
    },
  }
  return database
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
      opened.write((run) => {
        // Read again under the lock: another process may have just done this.
        for (const sql of migrations.slice(version()).flat()) run(sql)
        run(`PRAGMA user_version = ${migrations.length}`)
      })
    keepReserve(file)
    return database
  } catch (error) {
    connection?.close()
    const advice = ADVICE.find(([sign]) => sign.test(messageOf(error)))?.[1] ?? ELSEWHERE
    throw new DataFolderError(`Cannot open the database ${file}: ${messageOf(error)}. ${advice}`)
  }
}

import { InputError, messageOf } from '../text/input-error'
import { connect, type Connection, type Statement, type Write } from './connect'
import { writerThread } from './writer-thread'

export interface Database extends Pick<Connection, 'all'> {
  /** `durable` returns only once the disk has the commit. */
  write<T>(work: (run: Write) => T, durable?: boolean): T
  /** One transaction on another thread, so that this one goes on meanwhile. */
  writeAside(statements: Statement[]): Promise<void>
  /** Moves the write-ahead log into the file and empties it, unless another process is using it just now. */
  emptyLog(): void
  close(): void
}

/** `secure_delete` overwrites what is deleted. Without `fullfsync`, macOS does not wait for the drive itself. */
const PRAGMAS = 'PRAGMA synchronous = NORMAL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON'
const WAL_TRIES = 100
const ELSEWHERE = 'It was left as it is. Set TURNSCOPE_HOME to use another data folder.'

const ADVICE: [RegExp, string][] = [
  [/disk is full|disk I\/O/, 'What was stored is safe. Free some space on that disk and try again.'],
  [/locked|busy/i, 'Another process is writing to it. Try again in a moment.'],
  [/malformed|not a database|corrupt/, ELSEWHERE],
]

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
  const aside = writerThread({ from: import.meta.url, file, pragmas: `PRAGMA busy_timeout = ${busyMs}; ${PRAGMAS}` })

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

  return {
    all: (...statement) => explained(() => connection.all(...statement)),
    write: (work, durable = false) =>
      explained(() => {
        if (durable) connection.exec('PRAGMA synchronous = FULL')
        try {
          return connection.write(work)
        } finally {
          if (durable) connection.exec('PRAGMA synchronous = NORMAL')
        }
      }),
    writeAside: (statements) => aside.write(statements).catch(explain),
    emptyLog: () => explained(emptyLog),
    close() {
      aside.close()
      // The other thread's connection may outlive this one, so closing alone could leave the log behind.
      try {
        emptyLog()
      } catch {
        // On a full disk the log stays, and the next start reads it.
      }
      connection.close()
    },
  }
}

/** `migrations` has one list of statements per version. A newer or damaged file is refused before anything is written. */
export async function openDatabase(file: string, migrations: readonly string[][], busyMs = 10_000): Promise<Database> {
  let connection: Connection | undefined
  try {
    const opened = (connection = connect(import.meta.url, file))
    opened.exec(`PRAGMA busy_timeout = ${busyMs}`)
    const version = () => {
      const [row] = opened.all<{ user_version: number }>('PRAGMA user_version')
      if (row && row.user_version <= migrations.length) return row.user_version
      throw new Error('it was written by a newer Turnscope')
    }
    const isCurrent = version() === migrations.length
    await switchToWal(opened)
    opened.exec(PRAGMAS)
    const database = wrap(opened, file, busyMs)
    if (!isCurrent)
      database.write((run) => {
        // Read again under the lock: another process may have just done this.
        for (const sql of migrations.slice(version()).flat()) run(sql)
        run(`PRAGMA user_version = ${migrations.length}`)
      })
    return database
  } catch (error) {
    connection?.close()
    const cause = error instanceof Error && error.cause ? error.cause : error
    throw new InputError(`Cannot open the database ${file}: ${messageOf(cause)}. ${ELSEWHERE}`)
  }
}

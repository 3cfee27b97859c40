import { InputError, messageOf } from '../text/input-error'

/** libsql aborts the process on a bound boolean and cuts text at a NUL, so outside text is bound as JSON. */
export type Value = string | number | null

/** All of libsql that is safe to use: its other calls can leave a statement open and hold a lock. */
interface Connection {
  inTransaction: boolean
  exec(sql: string): void
  prepare(sql: string): { run(values: Value[]): { changes: number }; all<Row>(values: Value[]): Row[] }
  close(): void
}

/** Gives the number of rows changed. */
export type Write = (sql: string, ...values: Value[]) => number

export interface Database {
  /** Rows whose shape the caller knows from its own SQL. */
  all<Row>(sql: string, ...values: Value[]): Row[]
  /** `durable` returns only once the disk has the commit. */
  write<T>(work: (run: Write) => T, durable?: boolean): T
  /** Moves the write-ahead log into the file and empties it, unless another process is using it just now. */
  emptyLog(): void
  close(): void
}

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
  const statements = new Map<string, ReturnType<Connection['prepare']>>()
  const prepared = (sql: string) => {
    const statement = statements.get(sql) ?? connection.prepare(sql)
    statements.set(sql, statement)
    return statement
  }
  const run: Write = (sql, ...values) => prepared(sql).run(values).changes

  function explained<T>(work: () => T): T {
    try {
      return work()
    } catch (error) {
      const advice = !(error instanceof InputError) && ADVICE.find(([sign]) => sign.test(messageOf(error)))
      throw advice
        ? new Error(`Cannot use the database ${file}: ${messageOf(error)}. ${advice[1]}`, { cause: error })
        : error
    }
  }
  const emptyLog = () =>
    connection.exec(`PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = ${busyMs}`)

  return {
    all: (sql, ...values) => explained(() => prepared(sql).all(values)),
    // Outside BEGIN IMMEDIATE, writes that follow one SQLITE_BUSY report success and are never committed.
    write: (work, durable = false) =>
      explained(() => {
        if (durable) connection.exec('PRAGMA synchronous = FULL')
        try {
          connection.exec('BEGIN IMMEDIATE')
          const result = work(run)
          connection.exec('COMMIT')
          return result
        } finally {
          if (connection.inTransaction) connection.exec('ROLLBACK')
          if (durable) connection.exec('PRAGMA synchronous = NORMAL')
        }
      }),
    emptyLog: () => explained(emptyLog),
    close() {
      // The connection lives on until its statements are collected, so closing alone would leave the log behind.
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
  // Loaded out of a bundler's sight, or this platform's binary would be baked into the build.
  const Libsql: new (file: string) => Connection = process
    .getBuiltinModule('node:module')
    .createRequire(import.meta.url)('libsql')
  let connection: Connection | undefined
  try {
    const opened = (connection = new Libsql(file))
    opened.exec(`PRAGMA busy_timeout = ${busyMs}`)
    const version = () => {
      const [row] = opened.prepare('PRAGMA user_version').all<{ user_version: number }>([])
      if (row && row.user_version <= migrations.length) return row.user_version
      throw new Error('it was written by a newer Turnscope')
    }
    const isCurrent = version() === migrations.length
    await switchToWal(opened)
    // `secure_delete` overwrites what is deleted.
    opened.exec('PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON')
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

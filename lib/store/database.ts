import type Libsql from 'libsql'

/** libsql aborts the process on a bound boolean and cuts text at a NUL, so outside text is bound as JSON. */
type Value = string | number | null

export interface Database {
  /** Rows whose shape the caller knows from its own SQL. */
  all<Row>(sql: string, ...values: Value[]): Row[]
  /** `run` gives the number of rows changed. `durable` returns only once the disk has the commit. */
  write<T>(work: (run: (sql: string, ...values: Value[]) => number) => T, durable?: boolean): T
  close(): void
}

const BUSY_TIMEOUT_MS = 10_000
const WAL_TRIES = 100

/** Two first starts race for the switch to WAL, and SQLite does not wait for that lock by itself. */
async function switchToWal(connection: Libsql.Database): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      return void connection.exec('PRAGMA journal_mode = WAL')
    } catch (error) {
      if (tries === WAL_TRIES || !/locked|busy/i.test(String(error))) throw error
      await new Promise((resolve) => setTimeout(resolve, 20))
    }
  }
}

export async function openDatabase(file: string): Promise<Database> {
  // Loaded out of a bundler's sight, or this platform's binary would be baked into the build.
  const Connection: typeof Libsql = process.getBuiltinModule('node:module').createRequire(import.meta.url)('libsql')
  const connection = new Connection(file)
  connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`)
  await switchToWal(connection)
  connection.exec('PRAGMA synchronous = NORMAL')

  // Only `run` and `all` are used: libsql's other calls can leave a statement open and hold a lock.
  const statements = new Map<string, Libsql.Statement<[Value[]]>>()
  const prepared = (sql: string) => {
    const statement = statements.get(sql) ?? connection.prepare<[Value[]]>(sql)
    statements.set(sql, statement)
    return statement
  }
  const run = (sql: string, ...values: Value[]) => prepared(sql).run(values).changes

  return {
    all: <Row>(sql: string, ...values: Value[]) => prepared(sql).all(values) as Row[],
    // Outside BEGIN IMMEDIATE, writes that follow one SQLITE_BUSY report success and are never committed.
    write(work, durable = false) {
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
    },
    close: () => void connection.close(),
  }
}

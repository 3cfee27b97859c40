/** libsql aborts the process on a bound boolean and cuts text at a NUL, so outside text is bound as JSON. */
type Value = string | number | null

/** All of libsql that is safe to use: its other calls can leave a statement open and hold a lock. */
interface Connection {
  inTransaction: boolean
  exec(sql: string): void
  prepare(sql: string): { run(values: Value[]): { changes: number }; all<Row>(values: Value[]): Row[] }
  close(): void
}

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

export async function openDatabase(file: string): Promise<Database> {
  // Loaded out of a bundler's sight, or this platform's binary would be baked into the build.
  const Libsql: new (file: string) => Connection = process
    .getBuiltinModule('node:module')
    .createRequire(import.meta.url)('libsql')
  const connection = new Libsql(file)
  connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`)
  await switchToWal(connection)
  connection.exec('PRAGMA synchronous = NORMAL')

  const statements = new Map<string, ReturnType<Connection['prepare']>>()
  const prepared = (sql: string) => {
    const statement = statements.get(sql) ?? connection.prepare(sql)
    statements.set(sql, statement)
    return statement
  }
  const run = (sql: string, ...values: Value[]) => prepared(sql).run(values).changes

  return {
    all: (sql, ...values) => prepared(sql).all(values),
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
    close: () => connection.close(),
  }
}

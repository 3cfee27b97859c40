/** libsql aborts the process on a bound boolean and cuts text at a NUL, so outside text is bound as JSON. */
export type Value = string | number | null

export type Statement = [sql: string, ...values: Value[]]

/** Gives the number of rows changed. */
export type Write = (...statement: Statement) => number

/** All of libsql that is safe to use: its other calls can leave a statement open and hold a lock. */
interface Libsql {
  inTransaction: boolean
  exec(sql: string): void
  prepare(sql: string): { run(values: Value[]): { changes: number }; all<Row>(values: Value[]): Row[] }
  close(): void
}

export interface Connection extends Pick<Libsql, 'exec' | 'close'> {
  /** Rows whose shape the caller knows from its own SQL. */
  all<Row>(...statement: Statement): Row[]
  /** One transaction. */
  write<T>(work: (write: Write) => T): T
}

/** `from` is the URL of a module that can find libsql. A thread runs this from its source, so it names nothing outside itself. */
export function connect(from: string, file: string): Connection {
  // Loaded out of a bundler's sight, or this platform's binary would be baked into the build.
  const Opener: new (file: string) => Libsql = process.getBuiltinModule('node:module').createRequire(from)('libsql')
  const libsql = new Opener(file)
  const statements = new Map<string, ReturnType<Libsql['prepare']>>()
  const prepared = (sql: string) => {
    const statement = statements.get(sql) ?? libsql.prepare(sql)
    statements.set(sql, statement)
    return statement
  }
  return {
    exec: (sql) => libsql.exec(sql),
    close: () => libsql.close(),
    all: (sql, ...values) => prepared(sql).all(values),
    // Outside BEGIN IMMEDIATE, writes that follow one SQLITE_BUSY report success and are never committed.
    write(work) {
      try {
        libsql.exec('BEGIN IMMEDIATE')
        const result = work((sql, ...values) => prepared(sql).run(values).changes)
        libsql.exec('COMMIT')
        return result
      } finally {
        if (libsql.inTransaction) libsql.exec('ROLLBACK')
      }
    },
  }
}

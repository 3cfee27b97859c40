import type * as Sqlite from '@photostructure/sqlite'

/** SQLite's functions stop at a NUL, and UTF-8 cannot hold half an emoji, so outside text is bound as JSON. */
export type Value = string | number | Uint8Array | null

export type Statement = [sql: string, ...values: Value[]]

/** Gives the number of rows changed. */
export type Write = (...statement: Statement) => number

export interface Connection {
  exec(sql: string): void
  /** Rows whose shape the caller knows from its own SQL. */
  all<Row>(...statement: Statement): Row[]
  /** One transaction. */
  write<T>(work: (write: Write) => T): T
  close(): void
}

export function connect(file: string): Connection {
  // Loaded out of a bundler's sight, or this platform's binary would be baked into the build.
  const { DatabaseSync }: typeof Sqlite = process.getBuiltinModule('node:module').createRequire(import.meta.url)(
    '@photostructure/sqlite',
  )
  const sqlite = new DatabaseSync(file)
  const statements = new Map<string, Sqlite.StatementSyncInstance>()
  const prepared = (sql: string) => {
    const statement = statements.get(sql) ?? sqlite.prepare(sql)
    statements.set(sql, statement)
    return statement
  }
  return {
    exec: (sql) => sqlite.exec(sql),
    close: () => sqlite.close(),
    all: (sql, ...values) => prepared(sql).all(...values),
    // A transaction that began as a read could not wait for the lock, and would fail if another process held it.
    write(work) {
      try {
        sqlite.exec('BEGIN IMMEDIATE')
        const result = work((sql, ...values) => Number(prepared(sql).run(...values).changes))
        sqlite.exec('COMMIT')
        return result
      } finally {
        if (sqlite.isTransaction) sqlite.exec('ROLLBACK')
      }
    },
  }
}

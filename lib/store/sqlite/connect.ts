import type * as Sqlite from '@photostructure/sqlite'
import type { Statement, Value } from '../sql/statement'

export interface Connection {
  exec(sql: string): void
  /** Rows whose shape the caller knows from its own SQL. */
  all<Row>(...statement: Statement): Row[]
  /** As `all`, a row at a time. */
  each<Row>(sql: string): Iterable<Row>
  /** Gives the number of rows changed. */
  change(...statement: Statement): number
  /** A transaction that began as a read could not wait for the lock, and would fail if another process held it. */
  begin(): void
  /** Does nothing if the transaction has ended. */
  rollBack(): void
  /** One transaction. */
  write(work: () => void): void
  close(): void
}

const bound = (value: Value) =>
  value === null || typeof value !== 'object' || value instanceof Uint8Array ? value : JSON.stringify(value)

export function connect(file: string): Connection {
  // Loaded out of a bundler's sight, or this platform's binary would be baked into the build.
  const { DatabaseSync }: typeof Sqlite = process.getBuiltinModule('node:module').createRequire(import.meta.url)(
    '@photostructure/sqlite',
  )
  const sqlite = new DatabaseSync(file)
  const statements = new Map<string, Sqlite.StatementSyncInstance>()
  const prepared = (sql: string) => {
    let statement = statements.get(sql)
    if (!statement)
      statements.set(sql, (statement = sqlite.prepare(sql.replaceAll('IN ?', 'IN (SELECT value FROM json_each(?))'))))
    return statement
  }
  const connection: Connection = {
    exec: (sql) => sqlite.exec(sql),
    close: () => sqlite.close(),
    all: (sql, ...values) => prepared(sql).all(...values.map(bound)),
    each: (sql) => prepared(sql).iterate(),
    change: (sql, ...values) => Number(prepared(sql).run(...values.map(bound)).changes),
    begin: () => sqlite.exec('BEGIN IMMEDIATE'),
    rollBack() {
      if (sqlite.isTransaction) sqlite.exec('ROLLBACK')
    },
    write(work) {
      try {
        connection.begin()
        work()
        sqlite.exec('COMMIT')
      } finally {
        connection.rollBack()
      }
    },
  }
  return connection
}

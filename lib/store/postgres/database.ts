import pLimit from 'p-limit'
import { type Database, queriesOf, type Transaction } from '../sql/database'
import type { Statement, Value } from '../sql/statement'
import { serverClock } from './clock'
import { definitionOf, POSTGRES, statementOf } from './dialect'

export interface Result {
  /** Of the shape that the caller knows from its own SQL. */
  rows: never[]
  rowCount: number | null
}

/** One connection. Statements are answered in the order they were sent, and need not wait for each other. */
export type Send = (sql: string, values?: Value[]) => Promise<Result>

/** Lends a connection whose tables are those of `schema`. */
export type WithConnection = <T>(schema: string, work: (send: Send) => Promise<T>) => Promise<T>

const withoutNul = (text: string) => text.replaceAll('\0', '\ufffd')
const isTexts = (value: Value): value is readonly string[] => Array.isArray(value) && typeof value[0] === 'string'
const bound = (value: Value): Value =>
  typeof value === 'string' ? withoutNul(value) : isTexts(value) ? value.map(withoutNul) : value

const sent = (send: Send, [sql, ...values]: Statement) => send(statementOf(sql), values.map(bound))

const queriesOver = (now: () => number, query: (statement: Statement) => Promise<Result>) =>
  queriesOf({
    dialect: POSTGRES,
    now,
    all: async (...statement) => (await query(statement)).rows,
    change: async (...statement) => (await query(statement)).rowCount ?? 0,
  })

/** Waits until no other transaction has the lock of that name. */
export const lockOn = (name: string): Statement => ['SELECT pg_advisory_xact_lock(hashtextextended(?, 0))', name]

async function transact<T>(
  send: Send,
  now: () => number,
  lock: string | undefined,
  work: (tx: Transaction) => T | Promise<T>,
): Promise<T> {
  // After one statement has failed, the rest say only that.
  let failure: unknown
  const query = (statement: Statement) =>
    sent(send, statement).catch((error: unknown) => {
      throw (failure ??= error)
    })
  const run = (...statement: Statement) => void query(statement).catch(() => {})
  run('BEGIN ISOLATION LEVEL READ COMMITTED')
  if (lock) run(...lockOn(lock))
  try {
    const result = await work({ ...queriesOver(now, query), run })
    // It rolls back if a statement failed.
    await query(['COMMIT'])
    if (failure instanceof Error) throw failure
    return result
  } catch (error) {
    await send('ROLLBACK').catch(() => {})
    throw error
  }
}

/** `explain` gives what is thrown in place of a failure. */
export function schemaDatabase(lend: WithConnection, schema: string, explain: (error: unknown) => unknown): Database {
  const clock = serverClock()
  async function connected<T>(work: (send: Send) => Promise<T>): Promise<T> {
    try {
      return await lend(schema, (send) => clock.keep(send).then(() => work(send)))
    } catch (error) {
      throw explain(error)
    }
  }
  // Writes that only waited for the lock would take the connections that reads need.
  const queue = pLimit(1)
  return {
    ...queriesOver(clock.now, (statement) => connected((send) => sent(send, statement))),
    write: (work) => queue(() => connected((send) => transact(send, clock.now, schema, work))),
    writeApart: (statements) =>
      connected((send) =>
        transact(send, clock.now, undefined, (tx) => statements.forEach((statement) => tx.run(...statement))),
      ),
    isLowOnDisk: () => false,
    shrink: async () => false,
    close: () => queue(() => {}),
  }
}

export class NewerSchemaError extends Error {}

/** Makes the schema, or brings it up to date, in one transaction. Of processes that start together, one does. */
export async function migrate(database: Database, schema: string, migrations: readonly string[][]): Promise<void> {
  const versionOf = async (queries: Pick<Database, 'one'>) => {
    const sql = "SELECT 1 FROM pg_tables WHERE schemaname = ? AND tablename = 'schema_version'"
    if (!(await queries.one(sql, schema))) return 0
    const found =
      (await queries.one<{ version: number }>(`SELECT version FROM "${schema}".schema_version`))?.version ?? 0
    if (found > migrations.length) throw new NewerSchemaError('it was written by a newer Turnscope')
    return found
  }
  if ((await versionOf(database)) === migrations.length) return
  await database.write(async (tx) => {
    const version = await versionOf(tx)
    if (version === migrations.length) return
    // Asked first, since whoever may not make schemas may still have been given this one.
    if (!(await tx.one('SELECT 1 FROM pg_namespace WHERE nspname = ?', schema))) tx.run(`CREATE SCHEMA "${schema}"`)
    if (version === 0) tx.run('CREATE TABLE schema_version AS SELECT 0 AS version')
    for (const sql of migrations.slice(version).flat()) tx.run(definitionOf(sql))
    tx.run('UPDATE schema_version SET version = ?', migrations.length)
  })
}

import { chunksOf } from '../../base/chunks-of'
import { pause } from '../../base/pause'
import type { Database, Transaction } from './database'
import type { Statement, Value } from './statement'

/** A statement costs more than a small row does. */
const ROWS_PER_STATEMENT = 32
/** One transaction's worth, and the longest that making its rows may hold the event loop. */
const SLICE = { characters: 2e6, rows: 8000, ms: 60 }
/** Less is written sooner than it is handed to another thread. */
const FEW_CHARACTERS = 50_000

export function insertsOf(into: string, rows: Value[][], onConflict = ''): Statement[] {
  const marks = `(${rows[0]?.map(() => '?').join(', ')})`
  return chunksOf(rows, ROWS_PER_STATEMENT).map((some) => {
    const statement: Statement = [
      `INSERT INTO ${into} VALUES ${marks}${`, ${marks}`.repeat(some.length - 1)} ${onConflict}`,
    ]
    for (const row of some) statement.push(...row)
    return statement
  })
}

/** `into` is a table, with its columns unless the rows have them all. */
export function insertRows(tx: Transaction, into: string, rows: Value[][], onConflict?: string): void {
  for (const statement of insertsOf(into, rows, onConflict)) tx.run(...statement)
}

export function* slicesOf(rows: Iterable<Value[]>): Generator<{ rows: Value[][]; characters: number }> {
  const begin = () => ({ rows: new Array<Value[]>(), characters: 0, end: performance.now() + SLICE.ms })
  let slice = begin()
  for (const row of rows) {
    slice.rows.push(row)
    for (const value of row) if (value !== null && typeof value !== 'number') slice.characters += value.length
    if (slice.characters < SLICE.characters && slice.rows.length < SLICE.rows && performance.now() < slice.end) continue
    yield slice
    slice = begin()
  }
  if (slice.rows.length > 0) yield slice
}

/**
 * Inserts any number of rows in short transactions. Each is written on another thread while the next one's rows are made.
 * Another process can take the lock while one is handed over or checkpointed.
 */
export async function streamRows(database: Database, into: string, all: Iterable<Value[]>): Promise<void> {
  let writing: Promise<void> | undefined
  try {
    for (const { rows, characters } of slicesOf(all)) {
      await writing
      if (characters < FEW_CHARACTERS) await database.write((tx) => insertRows(tx, into, rows))
      else (writing = database.writeApart(insertsOf(into, rows))).catch(() => {})
      // Runs that are put meanwhile then share the next transactions.
      await pause(0)
    }
  } finally {
    await writing
  }
}

import { ConflictError } from '../../base/input-error'
import { indexedTexts, passagesOf } from '../../trace/listing/passages'
import { foldEvents } from '../../trace/fold'
import type { Database, Transaction } from '../sql/database'
import { insertsOf, slicesOf } from '../sql/insert-rows'
import { type EventRow, linesOfRow } from '../sql/runs/event-rows'
import { readEvent } from '../sql/runs/read-event'
import type { Value } from '../sql/statement'
import { connect, type Connection } from '../sqlite/connect'
import { lockOn } from './database'
import { POSTGRES } from './dialect'

/** A SQLite file of the current version, and the schema that takes its rows. */
export interface Move {
  file: string
  schema: string
  /** What the schema holds, for a message. */
  name: string
}

/** A schema is in use if any of these has a row. */
const SIGNS_OF_USE = ['runs', 'conversations', 'experiments', 'documents', 'own_prices', 'people']

type Table = { name: string; columns: string[]; hasIdentity: boolean }

const tablesOf = (tx: Transaction, schema: string) =>
  tx.all<Table>(
    `SELECT table_name AS name, json_agg(column_name) AS columns, bool_or(is_identity = 'YES') AS "hasIdentity"
    FROM information_schema.columns WHERE table_schema = ? AND table_name <> 'schema_version' GROUP BY table_name`,
    schema,
  )

/** SQLite's index keeps no text, so the words are taken from the events again. */
function* searchRows(source: Connection): Generator<Value[]> {
  const indexed = 'SELECT run, indexed_count AS count FROM runs WHERE indexed_count > 0'
  for (const { run, count } of source.each<{ run: number; count: number }>(indexed)) {
    const rows = source.all<EventRow>('SELECT seq, body FROM events WHERE run = ? ORDER BY seq', run)
    const events = rows.flatMap(linesOfRow).slice(0, count).map(readEvent)
    yield* POSTGRES.search.rowsOf(run, 0, [...indexedTexts(passagesOf(foldEvents(events)))])
  }
}

function* tableRows(source: Connection, { name, columns }: Table): Generator<Value[]> {
  for (const row of source.each<Record<string, Value>>(`SELECT * FROM ${name}`)) {
    if (name === 'events' && typeof row.body === 'string') row.body = POSTGRES.eventBody(row.body)
    yield columns.map((column) => row[column] ?? null)
  }
}

async function copyTable(tx: Transaction, source: Connection, table: Table): Promise<void> {
  const { name, columns, hasIdentity } = table
  const [into, rows] =
    name === 'search'
      ? [POSTGRES.search.into, searchRows(source)]
      : [`${name} ("${columns.join('", "')}")`, tableRows(source, table)]
  // A new schema has a few rows of its own, such as its counters.
  tx.run(`DELETE FROM ${name}`)
  for (const slice of slicesOf(rows))
    await Promise.all(insertsOf(into, slice.rows).map((statement) => tx.change(...statement)))
  if (hasIdentity) tx.run(`SELECT setval(pg_get_serial_sequence(?, 'block'), MAX(block)) FROM ${name}`, name)
  tx.run(`ANALYZE ${name}`)
}

/** Gives the number of rows in each table. */
async function moveOne(tx: Transaction, { file, schema, name }: Move): Promise<Map<string, number>> {
  tx.run(...lockOn(schema))
  tx.run(`SET LOCAL search_path = "${schema}"`)
  const tables = await tablesOf(tx, schema)
  for (const table of tables)
    if (SIGNS_OF_USE.includes(table.name) && (await tx.one(`SELECT 1 FROM ${table.name} LIMIT 1`)))
      throw new ConflictError(
        `The database already holds ${name}, so nothing was moved. Name an empty database, or move into a new project with --project NAME.`,
      )
  const source = connect(file)
  try {
    // All that is read is of one moment, whoever writes meanwhile.
    source.exec('BEGIN')
    const counts = new Map<string, number>()
    for (const table of tables) {
      await copyTable(tx, source, table)
      counts.set(
        table.name,
        (await tx.one<{ count: number }>(`SELECT COUNT(*) AS count FROM ${table.name}`))?.count ?? 0,
      )
    }
    return counts
  } finally {
    source.close()
  }
}

/** Copies all of the files or none, and leaves them as they are. Gives the number of rows in each one's tables. */
export const moveFiles = (database: Database, moves: Move[]): Promise<Map<string, number>[]> =>
  database.write(async (tx) => {
    const counts = []
    for (const move of moves) counts.push(await moveOne(tx, move))
    return counts
  })

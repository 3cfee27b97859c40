import { chunksOf } from '../../../../base/chunks-of'
import { pause } from '../../../../base/pause'
import type { RunQuery } from '../../../run-store'
import type { Statement } from '../../statement'
import type { Database } from '../../database'
import { findKeys, KEYS_PER_QUERY } from './find-runs'

/** The statement selects `rows`: one JSON list, which is several times as quick as handing over each row. */
export const jsonRowsOf = async <Row>(database: Database, statement: Statement): Promise<Row[]> =>
  JSON.parse((await database.one<{ rows: string | null }>(...statement))?.rows ?? '[]')

/** Reads the matching runs a chunk at a time, in the order they were stored. `query` is given a chunk's keys. */
export async function rowsOfRuns<Row>(
  database: Database,
  filter: RunQuery,
  query: (keys: number[]) => Statement,
  signal?: AbortSignal,
): Promise<Row[]> {
  const all: Row[] = []
  for (const some of chunksOf((await findKeys(database, filter)).keys, KEYS_PER_QUERY)) {
    await pause()
    if (signal?.aborted) break
    for (const row of await jsonRowsOf<Row>(database, query(some))) all.push(row)
  }
  return all
}

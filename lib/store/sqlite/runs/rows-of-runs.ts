import { chunksOf } from '../../../base/chunks-of'
import { pause } from '../../../base/pause'
import type { RunFilter } from '../../../trace/listing/run-filter'
import type { Statement } from '../connect'
import type { Database } from '../database'
import { findKeys, KEYS_PER_QUERY } from './find-runs'

/**
 * Reads the matching runs a chunk at a time, in the order they were stored. `query` is given a chunk's keys as JSON, and
 * selects `rows`: one JSON list, which is several times as quick as handing over each row.
 */
export async function rowsOfRuns<Row>(
  database: Database,
  filter: RunFilter,
  query: (keys: string) => Statement,
  signal?: AbortSignal,
): Promise<Row[]> {
  const all: Row[] = []
  for (const some of chunksOf(findKeys(database, filter).keys, KEYS_PER_QUERY)) {
    await pause()
    if (signal?.aborted) break
    const rows: Row[] = JSON.parse(database.all<{ rows: string }>(...query(JSON.stringify(some)))[0]?.rows ?? '[]')
    for (const row of rows) all.push(row)
  }
  return all
}

import { chunksOf } from '../../../../base/chunks-of'
import { pause } from '../../../../base/pause'
import type { Periods } from '../../../../cost/stop-trend'
import type { RunListing } from '../../../../trace/listing/listing'
import { COSTLIEST_KEPT, type RollupSum } from '../../../../trace/listing/rollup'
import type { Database } from '../../database'
import type { Statement } from '../../statement'
import { withTool } from '../../sums/summed-runs'
import { KEYS_PER_QUERY } from '../find/find-runs'

const MONEY = 'SUM(tokens) AS tokens, SUM(usd) AS usd, SUM(example_usd) AS "exampleUsd", SUM(unpriced) AS unpriced'

type Sums = { totals: RollupSum['totals'][] } & Pick<RollupSum, 'stops' | 'tools' | 'observations'>

/**
 * Of the runs that a condition picks. Where that is a `largeShare` of all, they are soon met by going down the index of
 * costs. Otherwise that could take to its end, so the order is written in a way that the index does not serve.
 */
export async function costliestOf(
  database: Database,
  [among, ...values]: Statement,
  largeShare = false,
): Promise<RollupSum['observations']> {
  const rows = await database.all<Omit<RollupSum['observations'][number], 'title'> & { listing: string }>(
    `SELECT id, listing, seq, tool, size, sends, tokens, usd, example_usd AS "exampleUsd", unpriced
    FROM (SELECT * FROM run_observations WHERE ${among} ORDER BY ${largeShare ? 'usd' : 'usd + 0'} DESC, tokens DESC, run, seq LIMIT ?) AS costliest
    JOIN runs USING (run) ORDER BY run, seq`,
    ...values,
    COSTLIEST_KEPT,
  )
  return rows.map(({ listing, ...row }) => {
    const { title }: RunListing = JSON.parse(listing)
    return withTool({ ...row, title })
  })
}

async function sumOfSome(database: Database, keys: number[], { start, ms }: Periods): Promise<Sums> {
  return {
    totals: await database.all<RollupSum['totals']>(
      `SELECT SUM(estimated) AS estimated, ${MONEY} FROM run_totals WHERE run IN ? HAVING COUNT(*) > 0`,
      keys,
    ),
    stops: (
      await database.all<RollupSum['stops'][number]>(
        `SELECT (created_at - CAST(? AS BIGINT)) / CAST(? AS BIGINT) AS period, reason, tool, SUM(turns) AS turns
        FROM run_stops WHERE run IN ? GROUP BY period, reason, tool`,
        start,
        ms,
        keys,
      )
    ).map(withTool),
    tools: (
      await database.all<RollupSum['tools'][number]>(
        `SELECT tool, SUM(calls) AS calls, SUM(failures) AS failures, SUM(timed) AS timed, SUM(ms) AS ms,
          SUM(sized) AS sized, SUM(size) AS size, ${MONEY},
          SUM(in_agents_tokens) AS "inAgentsTokens", SUM(in_agents_usd) AS "inAgentsUsd"
        FROM run_tools WHERE run IN ? GROUP BY tool`,
        keys,
      )
    ).map(withTool),
    observations: await costliestOf(database, ['run IN ?', keys]),
  }
}

/** Reads each of the runs, a chunk at a time. */
export async function sumsOfEach(
  database: Database,
  keys: number[],
  periods: Periods,
  signal?: AbortSignal,
): Promise<Sums[]> {
  const sums: Sums[] = []
  for (const some of chunksOf(keys, KEYS_PER_QUERY)) {
    await pause()
    if (!signal?.aborted) sums.push(await sumOfSome(database, some, periods))
  }
  return sums
}

import { chunksOf } from '../../../base/chunks-of'
import { mergeRows } from '../../../base/merge-rows'
import { pause } from '../../../base/pause'
import { type Periods, periodsOf } from '../../../cost/stop-trend'
import type { RunListing } from '../../../trace/listing/listing'
import { COSTLIEST_KEPT, costliestFirst, type RollupSum } from '../../../trace/listing/rollup'
import type { RunStore } from '../../run-store'
import type { Database } from '../database'
import { findKeys, KEYS_PER_QUERY } from './find-runs'

const MONEY = 'SUM(tokens) AS tokens, SUM(usd) AS usd, SUM(example_usd) AS "exampleUsd", SUM(unpriced) AS unpriced'
const NOTHING = { estimated: 0, tokens: 0, usd: 0, exampleUsd: 0, unpriced: 0 }

const withTool = <Row extends { tool: string }>(row: Row): Row => ({ ...row, tool: JSON.parse(row.tool) })

async function sumOfSome(database: Database, keys: number[], { start, ms }: Periods) {
  const costliest = await database.all<Omit<RollupSum['observations'][number], 'title'> & { listing: string }>(
    `SELECT id, listing, seq, tool, size, sends, tokens, usd, example_usd AS "exampleUsd", unpriced
    FROM (SELECT * FROM run_observations WHERE run IN ? ORDER BY usd DESC, tokens DESC, run, seq LIMIT ?) AS costliest
    JOIN runs USING (run) ORDER BY run, seq`,
    keys,
    COSTLIEST_KEPT,
  )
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
    observations: costliest.map(({ listing, ...row }) => {
      const { title }: RunListing = JSON.parse(listing)
      return withTool({ ...row, title })
    }),
  }
}

export const rollupSummer = (database: Database): Pick<RunStore, 'sumRollups'> => ({
  async sumRollups(filter, zoneMs, signal) {
    const { keys, first, last } = await findKeys(database, filter)
    const periods = periodsOf(first ?? Date.now(), last ?? Date.now(), zoneMs)
    const sums: Awaited<ReturnType<typeof sumOfSome>>[] = []
    for (const some of chunksOf(keys, KEYS_PER_QUERY)) {
      await pause()
      if (!signal?.aborted) sums.push(await sumOfSome(database, some, periods))
    }
    const totals = sums.flatMap((sum) => sum.totals)
    const stops = sums.flatMap((sum) => sum.stops)
    const tools = sums.flatMap((sum) => sum.tools)
    const observations = sums.flatMap((sum) => sum.observations)
    return {
      runs: keys.length,
      periods,
      totals: mergeRows(totals, [])[0] ?? NOTHING,
      stops: mergeRows(stops, ['period', 'reason', 'tool']).toSorted((a, b) => a.period - b.period),
      tools: mergeRows(tools, ['tool']).toSorted(costliestFirst),
      observations: observations.toSorted(costliestFirst).slice(0, COSTLIEST_KEPT),
    }
  },
})

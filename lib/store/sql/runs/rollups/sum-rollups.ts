import { compareText } from '../../../../base/compare-text'
import { mergeRows } from '../../../../base/merge-rows'
import { periodsOf, shortestPeriodFor } from '../../../../cost/stop-trend'
import { COSTLIEST_KEPT, costliestFirst } from '../../../../trace/listing/rollup'
import { activeRangeOf, timeRangeOf } from '../../../../trace/listing/run-filter'
import type { RunQuery, RunStore } from '../../../run-store'
import type { Database } from '../../database'
import { experimentsOf, isOnSlots, overlapOf } from '../../sums/read-sums'
import { runSums } from '../../sums/run-sums'
import { findKeys, KEYS_PER_QUERY } from '../find/find-runs'
import { carriedInto, whereOf } from '../find/run-conditions'
import { costliestOf, sumsOfEach } from './sum-each'

const NOTHING = { estimated: 0, tokens: 0, usd: 0, exampleUsd: 0, unpriced: 0 }

const periodsFor = (runs: number, first: number | null, last: number | null, zoneMs: number) =>
  periodsOf(first ?? Date.now(), last ?? Date.now(), zoneMs, { shortest: shortestPeriodFor(runs) })

async function oneByOne(database: Database, filter: RunQuery, zoneMs: number, signal?: AbortSignal) {
  const { keys, first, last } = await findKeys(database, filter)
  const periods = periodsFor(keys.length, first, last, zoneMs)
  return { runs: keys.length, periods, sums: await sumsOfEach(database, keys, periods, signal) }
}

/** Undefined unless the store's sums can answer for the runs that started in the filter's time. */
async function fromSums(database: Database, filter: RunQuery, zoneMs: number, signal?: AbortSignal) {
  const experiments = experimentsOf(filter, ['from', 'to', 'since', 'until'])
  const active = activeRangeOf(filter)
  const started = overlapOf(timeRangeOf(filter), active)
  if (!experiments || !isOnSlots(started)) return undefined
  const [where, ...values] = whereOf(database, filter)
  const counted = await database.one<{ runs: number; first: number | null; last: number | null }>(
    `SELECT COUNT(*) AS runs, MIN(created_at) AS first, MAX(created_at) AS last FROM runs WHERE ${where}`,
    ...values,
  )
  const { runs = 0, first = null, last = null } = counted ?? {}
  const periods = periodsFor(runs, first, last, zoneMs)
  if (!isOnSlots({ from: periods.start, to: periods.start + periods.ms })) return undefined

  const [isSummed, ...bounds] = whereOf(database, { experiments: filter.experiments }, [
    'created_at >= ? AND created_at < ?',
    started.from,
    started.to,
  ])
  const isMany = runs > KEYS_PER_QUERY
  // A count cannot be planned as a join, which for many runs is far slower.
  const among = isMany
    ? `(SELECT COUNT(*) FROM runs WHERE run = run_observations.run AND ${isSummed}) > 0`
    : `run IN (SELECT run FROM runs WHERE ${isSummed})`
  const observations = await costliestOf(database, [among, ...bounds], isMany)
  const kept = { ...(await runSums(database, experiments, started, periods)), observations }
  const carried = (filter.since ?? filter.until) ? (await findKeys(database, filter, carriedInto(active))).keys : []
  return { runs, periods, sums: [kept, ...(await sumsOfEach(database, carried, periods, signal))] }
}

export const rollupSummer = (database: Database): Pick<RunStore, 'sumRollups'> => ({
  async sumRollups(...query) {
    const { runs, periods, sums } = (await fromSums(database, ...query)) ?? (await oneByOne(database, ...query))
    const totals = sums.flatMap((sum) => sum.totals)
    const stops = sums.flatMap((sum) => sum.stops)
    const tools = sums.flatMap((sum) => sum.tools)
    const observations = sums.flatMap((sum) => sum.observations)
    return {
      runs,
      periods,
      totals: mergeRows(totals, [])[0] ?? NOTHING,
      stops: mergeRows(stops, ['period', 'reason', 'tool']).toSorted(
        (a, b) => a.period - b.period || compareText(a.reason, b.reason) || compareText(a.tool, b.tool),
      ),
      tools: mergeRows(tools, ['tool']).toSorted((a, b) => costliestFirst(a, b) || compareText(a.tool, b.tool)),
      observations: observations.toSorted(costliestFirst).slice(0, COSTLIEST_KEPT),
    }
  },
})

import type { Periods } from '../../../cost/stop-trend'
import type { RollupSum } from '../../../trace/listing/rollup'
import type { TimeRange } from '../../../trace/listing/run-filter'
import type { Queries } from '../database'
import { overlapOf, readSums } from './read-sums'
import { type Figure, RUN_SUMS, TOOL_FIGURES, TOTAL_FIGURES } from './sum-tables'

/** The rollups of the runs that started in a range, added up. The range and the periods lie on quarters of an hour. */
export async function runSums(
  database: Queries,
  experiments: number[],
  range: TimeRange,
  { start, ms, count }: Periods,
) {
  const read = <Name extends Figure>(subject: string, figures: readonly Name[], period = range) =>
    readSums(database, RUN_SUMS, figures, { subjects: [subject], experiments, ...overlapOf(range, period) })

  const stops: RollupSum['stops'] = []
  for (let period = 0; period < count; period++)
    for (const { key, turns } of await read('stop', ['turns'], {
      from: start + period * ms,
      to: start + (period + 1) * ms,
    })) {
      const [reason, tool]: [string, string] = JSON.parse(key)
      stops.push({ period, reason, tool, turns })
    }
  return {
    totals: (await read('total', TOTAL_FIGURES)).map(({ subject: _, key: __, ...totals }) => totals),
    tools: (await read('tool', TOOL_FIGURES)).map(({ subject: _, key, ...figures }): RollupSum['tools'][number] => ({
      tool: JSON.parse(key),
      ...figures,
    })),
    stops,
  }
}

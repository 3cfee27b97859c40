import { tidy } from '../../../cost/prices/cost-of'
import { SLOT_MS, UNTIMED } from '../../../trace/listing/rollup'
import { activeRangeOf, type TimeRange } from '../../../trace/listing/run-filter'
import { BY_OWNER, isDimension, NOTHING_PAID, type Paid, paidOf } from '../../../trace/listing/spend'
import type { RunQuery, SpendSums } from '../../run-store'
import type { Database } from '../database'
import { spendRowsNamed } from '../runs/rollups/spend-rows'
import { experimentsOf, isOnSlots, overlapOf, readSums } from './read-sums'
import { ALL, PAID_FIGURES, SPEND_SUMS, UNTIMED_SLOT } from './sum-tables'

const TIMED = { from: UNTIMED_SLOT + SLOT_MS, to: Number.MAX_SAFE_INTEGER }

export function spendSumsOf(database: Database, query: RunQuery, by: string): SpendSums | undefined {
  const experiments = experimentsOf(query, ['since', 'until'])
  const active = activeRangeOf(query)
  const whole = (query.since ?? query.until) ? overlapOf(active, { ...TIMED, from: UNTIMED }) : active
  if (!experiments || !isOnSlots(whole)) return undefined

  const paid: SpendSums['paid'] = async (period: TimeRange = whole, only) => {
    const keys = only && [ALL, ...only.map((key) => JSON.stringify(key))]
    const selection = { subjects: [ALL, by], experiments, keys, ...overlapOf(whole, period) }
    const groups = new Map<string, Paid>()
    let total = NOTHING_PAID
    let labelled = NOTHING_PAID
    for (const row of await readSums(database, SPEND_SUMS, PAID_FIGURES, selection)) {
      const sum = paidOf((figure) => row[figure])
      if (row.subject === ALL) total = sum
      else if (row.key === ALL) labelled = sum
      else groups.set(String(JSON.parse(row.key)), sum)
    }
    if (!isDimension(by) && by !== BY_OWNER && total.runs > labelled.runs)
      groups.set(
        '',
        paidOf((figure) => tidy(total[figure] - labelled[figure])),
      )
    return { total, groups }
  }

  const edge = async (order: 'ASC' | 'DESC'): Promise<number[]> => {
    const { from, to } = overlapOf(whole, TIMED)
    const sql = `SELECT at FROM ${SPEND_SUMS.name} WHERE subject = ? AND experiment = ? AND span = ? AND at >= ? AND at < ?
      ORDER BY at ${order} LIMIT 1`
    const found = experiments.map((experiment) => database.all<{ at: number }>(sql, ALL, experiment, SLOT_MS, from, to))
    return (await Promise.all(found)).flat().map(({ at }) => at)
  }

  return {
    paid,
    untimed: async () => (await paid({ from: UNTIMED_SLOT, to: TIMED.from }, [])).total,
    async slots() {
      const times = [...(await edge('ASC')), ...(await edge('DESC'))]
      return times.length > 0 ? { first: Math.min(...times), last: Math.max(...times) } : undefined
    },
    rowsOf: (keys) => spendRowsNamed(database, query, by, keys),
  }
}

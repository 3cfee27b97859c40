import type { LocalClock } from '../../../base/local-clock'
import { pause } from '../../../base/pause'
import { sumOf } from '../../../base/sum'
import { tidy } from '../../../cost/prices/cost-of'
import type { SpendSums } from '../../../store/run-store'
import { SLOT_MS } from '../../../trace/listing/rollup'
import { CHARTED_GROUPS, isDimension, type Paid, paidOf, type Spend } from '../../../trace/listing/spend'
import { type ChartPeriods, chartPeriodsOf } from './chart-periods'
import { MOST_GROUPS, partOf, rankedGroups, type SpendFigures, totalOf } from './tally'

/** Two hours, the most that a clock is set back by. */
const NEAR = Array.from({ length: 8 }, (_, step) => step * SLOT_MS)

/** Whether each period is one stretch of whole quarter hours. A short one is two where the clock repeats it. */
const areWholeSlots = ({ ms, ranges, periodOf }: ChartPeriods): boolean =>
  ms >= SLOT_MS &&
  ranges.every(
    ({ from }, period) =>
      from % SLOT_MS === 0 &&
      (period === 0 || NEAR.every((near) => periodOf(from - near - 1) < period && periodOf(from + near) >= period)),
  )

async function overTime(sums: SpendSums, ranges: ChartPeriods['ranges'], charted: string[]): Promise<Spend['periods']> {
  const periods: Spend['periods'] = []
  for (const range of ranges) {
    await pause()
    const { total, groups } = await sums.paid(range, charted)
    const parts = charted.map((key) => partOf(groups.get(key)))
    const rest = (figure: keyof (typeof parts)[number]) => tidy(total[figure] - sumOf(parts, (part) => part[figure]))
    const tokens = rest('tokens')
    const usd = Math.max(0, rest('usd'))
    const exampleUsd = Math.max(0, rest('exampleUsd'))
    periods.push({ ...range, ...total, groups: [...parts, { tokens, usd, exampleUsd }] })
  }
  return periods
}

/** A run has one value for a label, but may use many models or tools, and is still to be counted once. */
const together = async (sums: SpendSums, by: string, groups: Spend['groups']): Promise<Paid> =>
  isDimension(by)
    ? totalOf(await sums.rowsOf(groups.map(({ key }) => key)))
    : paidOf((figure) => tidy(sumOf(groups, (group) => group[figure])))

/** Reads the sums that the store keeps, however many runs there are. Undefined where the periods are too fine for those. */
export async function summedSpend(sums: SpendSums, by: string, clock: LocalClock): Promise<SpendFigures | undefined> {
  const { total, groups: paid } = await sums.paid()
  const slots = await sums.slots()
  const chart = slots && chartPeriodsOf(slots.first, slots.last, total.runs, clock)
  if (chart && !areWholeSlots(chart)) return undefined
  const all = rankedGroups(paid)
  const charted = all.slice(0, CHARTED_GROUPS).map(({ key }) => key)
  return {
    total,
    groups: all.slice(0, MOST_GROUPS),
    others: all.length > MOST_GROUPS ? await together(sums, by, all.slice(MOST_GROUPS)) : null,
    periods: await overTime(sums, chart?.ranges ?? [], charted),
    untimed: await sums.untimed(),
  }
}

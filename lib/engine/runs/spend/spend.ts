import { localClock } from '../../../base/local-clock'
import { costShiftOf, type RunCost } from '../../../cost/across-runs/cost-shift'
import type { SpendRow } from '../../../store/run-store'
import { UNTIMED } from '../../../trace/listing/rollup'
import type { RunFilter } from '../../../trace/listing/run-filter'
import { isExampleOnly, type Spend } from '../../../trace/listing/spend'
import type { Engine } from '../../engine'
import { refreshRollups } from '../refresh-rollups'
import { summedSpend } from './summed-spend'
import { talliedSpend } from './tallied-spend'

/** A shift is found in single runs' costs, so only this many are read for it. */
const NEWEST_FOR_SHIFT = 10_000

/** Of the runs whose calls all have this kind of price. */
function runCosts(rows: SpendRow[], kind: SpendRow[3]): RunCost[] {
  const runs: (RunCost & { run: number; isWhole: boolean })[] = []
  for (const [run, at, , price, , , usd] of rows) {
    let own = runs.at(-1)
    if (own?.run !== run) runs.push((own = { run, at, usd: 0, isWhole: true }))
    own.usd += usd
    own.isWhole &&= price === kind
  }
  return runs.filter(({ isWhole }) => isWhole)
}

/** What the matching runs paid, by group and over time. `by` is `model`, `tool` or a label's key. */
export async function spendOf(
  engine: Engine,
  filter: RunFilter,
  { by = 'model', timeZone = 'UTC' }: { by?: string; timeZone?: string } = {},
  signal?: AbortSignal,
): Promise<Spend> {
  const clock = localClock(timeZone)
  const version = await refreshRollups(engine)
  const { store } = engine
  const sums = await store.spendSums(filter, by)
  const summed = sums && (await summedSpend(sums, by, clock))
  const newest = summed && summed.total.runs > NEWEST_FOR_SHIFT ? NEWEST_FOR_SHIFT : undefined
  const rows = await store.spendRows({ ...filter, newest }, summed ? 'model' : by, signal)
  const figures = summed ?? (await talliedSpend(rows, clock))
  const timed = rows.filter(([, at]) => at !== UNTIMED)
  const shift = costShiftOf(runCosts(timed, isExampleOnly(figures.total) ? 'example' : 'real'))
  return { version, by, ...figures, shift, shiftAmong: newest ?? null }
}

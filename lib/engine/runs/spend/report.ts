import { compareText } from '../../../base/compare-text'
import { dayOf } from '../../../base/local-day'
import { UNTIMED } from '../../../trace/listing/rollup'
import type { RunFilter } from '../../../trace/listing/run-filter'
import { groupName, type Paid } from '../../../trace/listing/spend'
import { tidy } from '../../../cost/prices/cost-of'
import type { SpendRow } from '../../../store/run-store'
import type { Store } from '../../../store/store'
import type { Engine } from '../../engine'
import { refreshRollups } from '../refresh-rollups'
import { rankedGroups, tally, totalOf } from './tally'

/** `costUsd` is real money. It is null where none of it has a price, and at least that much where `unpricedRuns` is above 0. */
function figuresOf(paid: Paid) {
  return {
    runs: paid.runs,
    costUsd: paid.realRuns === 0 && paid.unpriced > 0 ? null : paid.usd,
    costPerRunUsd: paid.realRuns > 0 ? tidy(paid.usd / paid.realRuns) : null,
    tokens: paid.tokens,
    exampleUsd: paid.exampleUsd,
    unpricedRuns: paid.unpriced,
    estimatedRuns: paid.estimated,
    costEstimated: paid.realEstimated > 0,
  }
}
export type Figures = ReturnType<typeof figuresOf>

const tallied = async (rows: SpendRow[], keyOf: (row: SpendRow) => string) => ({
  total: await totalOf(rows),
  groups: await tally(rows, keyOf),
})

/** What the matching runs paid, in all and by group. `by` is as for `spendRows`, or `day` on this machine's clock. */
export async function paidByGroup(store: Store, filter: RunFilter, by: string) {
  if (by === 'day')
    return tallied(await store.spendRows(filter, 'model'), ([, at]) => (at === UNTIMED ? '' : dayOf(at)))
  const sums = await store.spendSums(filter, by)
  return sums ? sums.paid() : tallied(await store.spendRows(filter, by), ([, , key]) => key)
}

export async function reportOf(engine: Engine, filter: RunFilter, by: string) {
  await refreshRollups(engine)
  const { total, groups } = await paidByGroup(engine.store, filter, by)
  const ranked = rankedGroups(groups)
  if (by === 'day') ranked.sort((a, b) => compareText(a.key, b.key))
  return {
    by,
    ...figuresOf(total),
    groups: ranked.map(({ key, ...paid }) => ({ key: groupName(key), ...figuresOf(paid) })),
  }
}
export type Report = Awaited<ReturnType<typeof reportOf>>

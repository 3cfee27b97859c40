import { dayOf } from '../../../base/local-day'
import { UNTIMED } from '../../../trace/listing/rollup'
import type { RunFilter } from '../../../trace/listing/run-filter'
import { groupName, type Paid } from '../../../trace/listing/spend'
import { tidy } from '../../../cost/prices/cost-of'
import type { Engine } from '../../engine'
import { refreshRollups } from '../refresh-rollups'
import { groupsOf, totalOf } from './tally'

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

/** What the matching runs paid. `by` is `model`, `tool`, `day` (on this machine's clock) or a label's key. */
export async function reportOf(engine: Engine, filter: RunFilter, by: string) {
  await refreshRollups(engine)
  const rows = await engine.store.spendRows(filter, by === 'day' ? 'model' : by)
  const groups =
    by === 'day'
      ? (await groupsOf(rows, ([, at]) => (at === UNTIMED ? '' : dayOf(at)))).toSorted((a, b) =>
          a.key < b.key ? -1 : 1,
        )
      : await groupsOf(rows)
  return {
    by,
    ...figuresOf(await totalOf(rows)),
    groups: groups.map(({ key, ...paid }) => ({ key: groupName(key), ...figuresOf(paid) })),
  }
}

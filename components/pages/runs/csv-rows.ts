import { iso } from '@/lib/base/local-day'
import { runAddress } from '@/components/state/run/address'
import { tidy } from '@/lib/cost/prices/cost-of'
import type { Overview, WhatIfRuns } from '@/lib/engine/answer-schemas'
import type { Money } from '@/lib/trace/listing/rollup'
import type { Spend } from '@/lib/trace/listing/spend'
import { byWords } from './spend/group-words'

export const meanOrNull = (total: number, count: number): number | null => (count > 0 ? total / count : null)

/** Null, not 0, where none of it has a real price. */
export const realUsd = ({ usd, exampleUsd, unpriced }: Money): number | null =>
  usd > 0 || (exampleUsd === 0 && unpriced === 0) ? tidy(usd) : null

const moneyColumns = (money: Money) => ({
  tokens: money.tokens,
  costUsd: realUsd(money),
  exampleUsd: tidy(money.exampleUsd) || null,
  runsWithNoPrice: money.unpriced,
})

export const totalRows = ({ total }: Spend) => [
  { runs: total.runs, ...moneyColumns(total), runsWithEstimates: total.estimated },
]

/** Each period over all groups, and then each group over all periods. */
export const spendRows = ({ by, periods, groups, others }: Spend, groupName: (key: string) => string) => [
  ...periods.map((period) => ({
    from: iso(period.from),
    to: iso(period.to),
    by: '',
    group: '',
    runs: period.runs,
    ...moneyColumns(period),
  })),
  ...[
    ...groups.map((group) => ({ ...group, key: groupName(group.key) })),
    ...(others ? [{ key: '(all others)', ...others }] : []),
  ].map((group) => ({
    from: '',
    to: '',
    by: byWords(by),
    group: group.key,
    runs: group.runs,
    ...moneyColumns(group),
  })),
]

export const stopRows = ({ stops, periods: { start, ms } }: Overview) =>
  stops.map(({ period, reason, turns, tool }) => ({
    from: iso(start + period * ms),
    to: iso(start + (period + 1) * ms),
    stopReason: reason,
    turns,
    failingTool: tool,
  }))

export const toolRows = ({ tools }: Overview) =>
  tools.map(({ tool, calls, failures, ms, timed, size, sized, ...money }) => ({
    tool,
    calls,
    errors: failures,
    errorRate: meanOrNull(failures, calls),
    meanMs: meanOrNull(ms, timed),
    meanObservationTokens: meanOrNull(size, sized),
    ...moneyColumns(money),
    inSubAgentsTokens: money.inAgentsTokens,
    inSubAgentsUsd: tidy(money.inAgentsUsd),
  }))

export const observationRows = ({ observations }: Overview) =>
  observations.map(({ id, seq, title, tool, size, sends, ...money }) => ({
    run: id,
    step: seq,
    title,
    tool,
    observationTokens: size,
    sends,
    ...moneyColumns(money),
    link: location.origin + runAddress(id, seq),
  }))

export const whatIfRows = ({ rows, counted, matching }: WhatIfRuns) =>
  rows.map(({ price, runs, tokens, usd, newTokens, newUsd, newUnpriced, ...range }) => ({
    price,
    runs,
    tokens,
    costUsd: price === 'none' ? null : tidy(usd),
    whatIfTokens: newTokens,
    whatIfUsd: newUnpriced > 0 ? null : tidy(newUsd),
    runsCounted: counted,
    runsMatching: matching,
    oneFetchTokens: range.oneFetchTokens,
    oneFetchUsd: newUnpriced > 0 ? null : tidy(range.oneFetchUsd),
    allPagesTokens: range.allPagesTokens,
    allPagesUsd: newUnpriced > 0 ? null : tidy(range.allPagesUsd),
  }))

import type { SpendRollup } from './rollup'
import type { RunFilter } from './run-filter'
import type { Paid } from './spend-schema'

// Only the types, so that a page can use this file without loading zod.
export type * from './spend-schema'

/** Grouped by tool, these two hold what is no tool's own. */
export const CATALOG_GROUP = '(tool definitions)'
export const REST_GROUP = '(prompts and replies)'

/** How many groups have a part of their own in each period. */
export const CHARTED_GROUPS = 6

/** Groups spend by who started each run. No label's key begins like this. */
export const BY_OWNER = '@owner'

/** Whether spend is grouped by something of which one run may have several. */
export const isDimension = (by: string): by is SpendRollup['dimension'] => by === 'model' || by === 'tool'

export const paidOf = (valueOf: (figure: keyof Paid) => number): Paid => ({
  runs: valueOf('runs'),
  realRuns: valueOf('realRuns'),
  exampleRuns: valueOf('exampleRuns'),
  unpriced: valueOf('unpriced'),
  estimated: valueOf('estimated'),
  realEstimated: valueOf('realEstimated'),
  tokens: valueOf('tokens'),
  usd: valueOf('usd'),
  exampleUsd: valueOf('exampleUsd'),
})

export const NOTHING_PAID = paidOf(() => 0)

/** What counts the runs that paid at each kind of price. */
export const COUNT_OF_PRICE = { real: 'realRuns', example: 'exampleRuns', none: 'unpriced' } as const

export const groupName = (key: string): string => key || '(none)'

/** Whether all of the money is at the scripted model's example price. Otherwise that price is left out. */
export const isExampleOnly = ({ usd, exampleUsd }: Paid): boolean => usd === 0 && exampleUsd > 0

/** `filter`, narrowed to the runs of one group. Undefined for a group that all runs may share. */
export function groupFilter(filter: RunFilter, by: string, key: string): RunFilter | undefined {
  if (by === 'tool' && [CATALOG_GROUP, REST_GROUP].includes(key)) return undefined
  if (by === BY_OWNER) return key ? { ...filter, owner: key } : undefined
  if (isDimension(by)) return { ...filter, [by]: key }
  const others = filter.label?.split('\n').filter((label) => !label.startsWith(`${by}=`)) ?? []
  return { ...filter, label: [...others, `${by}=${key}`].join('\n') }
}

import type { RunFilter } from './run-filter'
import type { Paid } from './spend-schema'

// Only the types, so that a page can use this file without loading zod.
export type * from './spend-schema'

/** Grouped by tool, these two hold what is no tool's own. */
export const CATALOG_GROUP = '(tool definitions)'
export const REST_GROUP = '(prompts and replies)'

/** How many groups have a part of their own in each period. */
export const CHARTED_GROUPS = 6

export const groupName = (key: string): string => key || '(none)'

/** Whether all of the money is at the scripted model's example price. Otherwise that price is left out. */
export const isExampleOnly = ({ usd, exampleUsd }: Paid): boolean => usd === 0 && exampleUsd > 0

/** `filter`, narrowed to the runs of one group. Undefined for a group that all runs may share. */
export function groupFilter(filter: RunFilter, by: string, key: string): RunFilter | undefined {
  if (by === 'tool' && [CATALOG_GROUP, REST_GROUP].includes(key)) return undefined
  if (by === 'model' || by === 'tool') return { ...filter, [by]: key }
  const others = filter.label?.split('\n').filter((label) => !label.startsWith(`${by}=`)) ?? []
  return { ...filter, label: [...others, `${by}=${key}`].join('\n') }
}

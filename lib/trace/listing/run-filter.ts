import { DAY_MS } from '../../base/utc-day'
import type { RunLabels } from '../labels/labels'
import type { LabelKind, RunFilter } from './run-filter-schema'

// Only the types, so that a short command can use this file without loading zod.
export type * from './run-filter-schema'

/** What a run can be filtered by. A run may have several of a kind. */
export type Label = [kind: LabelKind, value: string]

export const filterLabelsOf = (labels: RunLabels = {}): Label[] =>
  Object.entries(labels).map(([key, value]) => ['label', `${key}=${value}`])

/** In milliseconds, from `from` up to but not including `to`. */
export interface TimeRange {
  from: number
  to: number
}

export const timeRangeOf = ({ from, to }: RunFilter): TimeRange => ({
  from: from ? Date.parse(from) : Number.MIN_SAFE_INTEGER,
  to: to ? Date.parse(to) + (to.includes('T') ? 0 : DAY_MS) : Number.MAX_SAFE_INTEGER,
})

export const activeRangeOf = ({ since, until }: RunFilter) => timeRangeOf({ from: since, to: until })

export const labelConditionsOf = ({ label }: RunFilter): string[] => label?.split('\n').filter(Boolean) ?? []

/** The keys of the `KEY=VALUE` labels among these. */
export const labelKeysOf = (labels: readonly Label[]): string[] => [
  ...new Set(labels.flatMap(([kind, value]) => (kind === 'label' ? value.split('=', 1) : []))),
]
